{{- define "dataflow.jobRules" }}
  # patch is for the finalizer, and delete for ttlSecondsAfterFinished.
  - apiGroups: [dataflow.dev]
    resources: [dataflowjobs]
    verbs: [get, list, watch, patch, delete]
  - apiGroups: [dataflow.dev]
    resources: [dataflowjobs/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, create, delete]
  # A task's report is in its log when it is too long for a termination message, and so is a stream's progress.
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  # Each job's ledger, which is deleted with the job, and the list of scratch folders that are still to be removed.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create, update]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [dataflow-leftovers]
    verbs: [delete]
  # To learn whether a claim can be mounted on several nodes.
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [get]
  # list is to learn why a pod's volumes cannot be mounted.
  - apiGroups: [""]
    resources: [events]
    verbs: [create, list]
{{- end }}

{{- define "dataflow.leaseRules" }}
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update, patch]
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "dataflow.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "dataflow.labels" . | nindent 4 }}
{{- range .Values.namespaces | default (list "") }}
{{ include "dataflow.grant" (list $ "" . (include "dataflow.jobRules" $)) }}
{{- end }}
{{- if gt (int .Values.operator.replicas) 1 }}
{{ include "dataflow.grant" (list . "-leader" .Release.Namespace (include "dataflow.leaseRules" .)) }}
{{- end }}
{{- if not .Values.namespaces }}
---
# Whoever may view or edit a namespace's pods may do the same with its jobs.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "dataflow.name" . }}-view
  labels: {{- include "dataflow.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [dataflow.dev]
    resources: [dataflowjobs]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "dataflow.name" . }}-edit
  labels: {{- include "dataflow.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [dataflow.dev]
    resources: [dataflowjobs]
    verbs: [create, update, patch, delete, deletecollection]
{{- end }}
