{{- $existing := lookup "v1" "PersistentVolumeClaim" .Release.Namespace .Values.volume.claimName }}
{{- $ours := eq (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $existing) .Release.Name }}
{{- if and .Values.volume.create (or (not $existing) $ours) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Values.volume.claimName | quote }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "dataflow.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [{{ .Values.volume.accessMode }}]
  {{- with .Values.volume.storageClassName }}
  storageClassName: {{ . | quote }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.volume.size | quote }}
{{- end }}
