apiVersion: dataflow.dev/v1alpha1
kind: DataflowJob
metadata:
  name: filter
spec:
  checkpoint: {interval: 1s}
  pipeline:
    - read:
        path: events
        format: json
        schema: id BIGINT, ts TIMESTAMP, shop VARCHAR, customer BIGINT, product BIGINT, amount BIGINT
        watch: 100ms
        eventTime: ts
        maxDelay: 5s
    - filter: amount > 900
    - write: {path: out, format: parquet}
