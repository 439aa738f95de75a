# Needs no input, so it is the first job to try on a cluster.
apiVersion: dataflow.dev/v1alpha1
kind: DataflowJob
metadata:
  name: squares
spec:
  parallelism: 2
  pipeline:
    - generate: {rows: 1000000}
    - keyBy: id * id % 10 AS last_digit
    - aggregate: count(*) AS squares
    - {name: sorted, sort: last_digit}
    - write: {path: out/squares, format: csv, mode: overwrite}
    - {name: digits, from: sorted, take: 10}
