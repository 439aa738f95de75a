# A pod that mounts the shared volume at /data, for `kubectl cp` and `kubectl exec`.
apiVersion: v1
kind: Pod
metadata:
  name: volume-shell
  # With a ReadWriteOnce claim, this keeps jobs' pods on the node where this one is.
  labels: {dataflow.dev/claim: dataflow-data}
spec:
  terminationGracePeriodSeconds: 1
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    fsGroup: 65532
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: shell
      # Any image with tar will do; put your imagePrefix before this one.
      image: dataflow-runner:0.1.0
      command: [sleep, "86400"]
      volumeMounts: [{name: data, mountPath: /data}]
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: dataflow-data}}
