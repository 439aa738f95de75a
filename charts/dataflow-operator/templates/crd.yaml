{{- /* A template and not in crds/, since Helm never upgrades what is there. */}}
{{- if .Values.crd.install }}
{{- $crd := .Files.Get "files/dataflowjobs.yaml" | fromYaml }}
{{- $_ := set $crd.metadata "labels" (include "dataflow.labels" . | fromYaml) }}
{{- $_ := set $crd.metadata "annotations" (dict "helm.sh/resource-policy" "keep") }}
{{ toYaml $crd }}
{{- end }}
