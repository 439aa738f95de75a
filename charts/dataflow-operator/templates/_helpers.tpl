{{- define "dataflow.name" -}}
{{ printf "%s-operator" (.Release.Name | trimSuffix "-operator" | trunc 54 | trimSuffix "-") }}
{{- end }}

{{- define "dataflow.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "dataflow.labels" -}}
{{ include "dataflow.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes the root context and an image's name. */}}
{{- define "dataflow.image" -}}
{{ $root := first . -}}
{{ $root.Values.imagePrefix }}{{ last . }}:{{ $root.Values.imageTag | default $root.Chart.AppVersion }}
{{- end }}

{{/* The operator's settings, as JSON. */}}
{{- define "dataflow.settings" -}}
{{ $image := dict "image" (include "dataflow.image" (list . "dataflow-runner")) "imagePullPolicy" .Values.imagePullPolicy -}}
{{ dict "claimName" .Values.volume.claimName "maxRunningPods" .Values.maxRunningPods "dataInStatus" .Values.dataInStatus "runner" (merge (deepCopy (.Values.runner | default dict)) $image) | toJson }}
{{- end }}
