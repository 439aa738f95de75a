# A customer's visit ends after half an hour without an event.
apiVersion: dataflow.dev/v1alpha1
kind: DataflowJob
metadata:
  name: sessions
spec:
  pipeline:
    - read: {path: shop/events.jsonl}
    - keyBy: customer
    - window: {time: time, gap: 30m}
    - aggregate: count(DISTINCT event) AS events
    - sort: customer, window_start
    - take: 10
