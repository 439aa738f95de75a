apiVersion: dataflow.dev/v1alpha1
kind: DataflowJob
metadata:
  name: wordcount
spec:
  parallelism: 4
  pipeline:
    - read: {path: orders, format: parquet}
    - flatMap: unnest(string_split(o_comment, ' ')) AS word
    - keyBy: word
    - aggregate: count(*) AS total
    - write: {path: out, format: parquet}
