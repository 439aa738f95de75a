apiVersion: dataflow.dev/v1alpha1
kind: DataflowJob
metadata:
  name: tiny
spec:
  pipeline:
    - generate: {rows: 1000}
    - keyBy: id % 10 AS digit
    - aggregate: count(*) AS total, max(id) AS largest
    - write: {path: out, format: parquet}
