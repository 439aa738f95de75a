apiVersion: dataflow.dev/v1alpha1
kind: DataflowJob
metadata:
  name: join
spec:
  checkpoint: {interval: 1s}
  pipeline:
    - name: products
      read: {path: products, format: json}
    - read:
        path: events
        format: json
        schema: id BIGINT, ts TIMESTAMP, shop VARCHAR, customer BIGINT, product BIGINT, amount BIGINT
        watch: 100ms
        eventTime: ts
        maxDelay: 5s
    - join: {with: products, using: product}
    - map: id, ts, category, amount * price AS revenue
    - write: {path: out, format: parquet}
