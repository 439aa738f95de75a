# What stands before both images' names, with its trailing slash, such as registry.example.com/team/
imagePrefix: ""
# Of both images. Empty: the chart's appVersion.
imageTag: ""
imagePullPolicy: IfNotPresent
# For the operator's pod. Runners pull with runner.imagePullSecrets, from each job's namespace.
imagePullSecrets: []

# The namespaces whose jobs are run. The operator then has rights in these only. Empty: all.
namespaces: []

operator:
  # With 2, they elect a leader, and the other takes over within about 20 seconds of its loss.
  replicas: 1
  # The most calls to the API server, over all jobs. A task takes two, and its share of the ledger and the status.
  apiCallsPerSecond: 200
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 512Mi}
  nodeSelector: {}
  # Without these, an operator on a lost node would be replaced only after five minutes.
  tolerations:
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 5}
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 5}
  affinity: {}

volume:
  # The claim of a job that names none. It is looked for in the job's namespace.
  claimName: dataflow-data
  # Make it in the release's namespace, unless it is there already. `helm uninstall` keeps it.
  create: true
  # With ReadWriteOnce, all pods that use the claim are kept on one node. ReadWriteMany lets them spread.
  accessMode: ReadWriteOnce
  size: 20Gi
  # Empty: the cluster's default.
  storageClassName: ""

# How many pods a job runs at once, unless it says so itself.
maxRunningPods: 100

# false keeps the rows of take steps, and error messages that may quote data, out of statuses and Events.
dataInStatus: true

# The default for each field of a job's spec.runner: see `kubectl explain dataflowjob.spec.runner`.
runner:
  resources:
    requests: {cpu: 250m, memory: 2Gi}
    limits: {memory: 2Gi}
  runAsUser: 65532
  fsGroup: 65532

crd:
  # Install and upgrade the CRD with the release. `helm uninstall` keeps it, and so all jobs.
  install: true
