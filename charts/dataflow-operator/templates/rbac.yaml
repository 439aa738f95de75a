apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "dataflow.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "dataflow.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "dataflow.name" . }}
  labels: {{- include "dataflow.labels" . | nindent 4 }}
rules:
  # patch is for the finalizer.
  - apiGroups: [dataflow.dev]
    resources: [dataflowjobs]
    verbs: [get, list, watch, patch]
  - apiGroups: [dataflow.dev]
    resources: [dataflowjobs/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, create, delete]
  # A task's report is in its log when it is too long for a termination message.
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  # Each job's ledger, which is deleted with the job.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create, update]
  # To learn whether a claim can be mounted on several nodes.
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [get]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "dataflow.name" . }}
  labels: {{- include "dataflow.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "dataflow.name" . }}
subjects:
  - kind: ServiceAccount
    name: {{ include "dataflow.name" . }}
    namespace: {{ .Release.Namespace }}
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
