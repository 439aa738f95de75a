# Shows every layer of a plan: try `dataflow explain`. It is the worked picture in docs/architecture.md.
apiVersion: dataflow.dev/v1alpha1
kind: DataflowJob
metadata:
  name: graph
spec:
  pipeline:
    - {name: source1, generate: {rows: 100}, parallelism: 1}
    - {name: map1, extend: id + 1 AS a, parallelism: 2}
    - {name: map2, map: a, parallelism: 2}
    - {name: source2, generate: {rows: 100}, parallelism: 2}
    - {name: map3, map: id AS a, parallelism: 1}
    - union: [map2, map3]
    - keyBy: a
    - {name: map4, extend: a * 2 AS b, parallelism: 2}
    - {name: sink, write: {path: out}, parallelism: 2}
