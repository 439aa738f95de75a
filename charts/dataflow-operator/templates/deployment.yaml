apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "dataflow.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "dataflow.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.operator.replicas }}
  # Never two versions at once. Tasks go on while the operator is away, and its ledgers let it carry on where it was.
  strategy:
    type: Recreate
  selector:
    matchLabels: {{- include "dataflow.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "dataflow.labels" . | nindent 8 }}
    spec:
      serviceAccountName: {{ include "dataflow.name" . }}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.operator.nodeSelector }}
      tolerations: {{ toJson .Values.operator.tolerations }}
      affinity: {{ toJson .Values.operator.affinity }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "dataflow.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: operator
          image: {{ include "dataflow.image" (list . "dataflow-operator") | quote }}
          imagePullPolicy: {{ .Values.imagePullPolicy }}
          env:
            - name: DATAFLOW_SETTINGS
              {{- /* Doubled, or the kubelet would expand $(NAME). */}}
              value: {{ include "dataflow.settings" . | replace "$" "$$" | quote }}
          ports:
            - name: probes
              containerPort: 8080
          startupProbe:
            httpGet: {path: /healthz, port: probes}
            periodSeconds: 1
            failureThreshold: 180
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
            timeoutSeconds: 5
          resources: {{ toJson .Values.operator.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
