apiVersion: v2
name: dataflow-operator
description: Runs DataflowJobs, data pipelines computed in DuckDB with one pod for each task
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.29.0-0"
