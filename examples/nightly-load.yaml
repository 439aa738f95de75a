# Loads one day's events without duplicates. Running it again replaces only that day: try --param day=2026-03-02.
apiVersion: dataflow.dev/v1alpha1
kind: DataflowJob
metadata:
  name: nightly-load
spec:
  params: {day: "2026-03-01"}
  pipeline:
    - read: {path: shop/events.jsonl}
    - extend: time::DATE AS day
    - filter: day = $day
    - keyBy: event
    - distinct: {firstBy: received DESC}
    - write: {path: out/sales, partitionBy: day, mode: overwritePartitions}
