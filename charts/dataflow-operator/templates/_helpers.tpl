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
{{ $settings := pick .Values "maxRunningPods" "dataInStatus" -}}
{{ $_ := set $settings "claimName" .Values.volume.claimName -}}
{{ $_ := set $settings "runner" (merge (deepCopy (.Values.runner | default dict)) $image) -}}
{{ $_ := set $settings "namespaces" (.Values.namespaces | default list) -}}
{{ $_ := set $settings "apiCallsPerSecond" .Values.operator.apiCallsPerSecond -}}
{{ if gt (int .Values.operator.replicas) 1 -}}
{{ $_ := set $settings "lease" (dict "namespace" .Release.Namespace "name" (include "dataflow.name" .)) -}}
{{ end -}}
{{ toJson $settings }}
{{- end }}

{{/* A role and its binding to the operator. Takes the root context, a suffix for their name, a namespace (empty for
the whole cluster) and the rules. */}}
{{- define "dataflow.grant" -}}
{{ $root := index . 0 -}}
{{ $namespace := index . 2 -}}
{{ $kind := ternary "ClusterRole" "Role" (empty $namespace) -}}
{{ $metadata := dict "name" (print (include "dataflow.name" $root) (index . 1)) "labels" (include "dataflow.labels" $root | fromYaml) -}}
{{ if $namespace }}{{ $_ := set $metadata "namespace" $namespace }}{{ end -}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{ toJson $metadata }}
rules:
{{ index . 3 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{ toJson $metadata }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $metadata.name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "dataflow.name" $root }}
    namespace: {{ $root.Release.Namespace }}
{{- end }}
