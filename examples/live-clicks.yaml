# Counts clicks for each page and five seconds, until it is stopped. It makes its own input.
apiVersion: dataflow.dev/v1alpha1
kind: DataflowJob
metadata:
  name: live-clicks
spec:
  checkpoint: {interval: 1s}
  pipeline:
    - generate: {rowsPerSecond: 1000, eventTime: now()}
    - map: "now() AS time, ['home', 'search', 'cart'][(hash(id) % 3)::INT + 1] AS page"
    - keyBy: page
    - window: {time: time, size: 5s}
    - aggregate: count(*) AS clicks
    - write: {path: out/clicks, format: csv, mode: append}
