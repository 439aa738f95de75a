apiVersion: dataflow.dev/v1alpha1
kind: DataflowJob
metadata:
  name: wordcount-regex
spec:
  parallelism: 4
  pipeline:
    - read: {path: orders, format: parquet}
    - flatMap: unnest(regexp_extract_all(lower(o_comment), '\w+')) AS word
    - keyBy: word
    - aggregate: count(*) AS total
    - sort: total DESC, word
    - write: {path: out, format: parquet}
