apiVersion: dataflow.dev/v1alpha1
kind: DataflowJob
metadata:
  name: wordcount
spec:
  parallelism: 4
  pipeline:
    - read: {path: books/*.txt}
    - flatMap: unnest(regexp_extract_all(lower(line), '\w+')) AS word
    - keyBy: word
    - aggregate: count(*) AS total
    - {name: ranked, sort: "total DESC, word"}
    - write: {path: out/words, format: csv, mode: overwrite}
    - {name: top, from: ranked, take: 10}
