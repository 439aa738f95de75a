# Publishes only data that passes its checks. This one fails, since event 2 came twice.
apiVersion: dataflow.dev/v1alpha1
kind: DataflowJob
metadata:
  name: quality-gate
spec:
  pipeline:
    - read: {path: shop/events.jsonl}
    - {name: positive-amounts, assert: amount > 0}
    - {name: unique-events, assert: count(*) OVER (PARTITION BY event) = 1}
    - write: {path: out/checked, mode: overwrite}
