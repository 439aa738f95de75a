apiVersion: dataflow.dev/v1alpha1
kind: DataflowJob
metadata:
  name: tumbling-few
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
    - keyBy: shop
    - window: {time: ts, size: 10s}
    - aggregate: count(*) AS purchases, sum(amount) AS total
    - write: {path: out, format: parquet}
