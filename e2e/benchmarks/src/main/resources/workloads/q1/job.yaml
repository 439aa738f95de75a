apiVersion: dataflow.dev/v1alpha1
kind: DataflowJob
metadata:
  name: q1
spec:
  parallelism: 4
  pipeline:
    - read: {path: lineitem, format: parquet}
    - filter: l_shipdate <= DATE '1998-09-02'
    - keyBy: l_returnflag, l_linestatus
    - aggregate: >-
        sum(l_quantity) AS sum_qty,
        sum(l_extendedprice) AS sum_base_price,
        sum(l_extendedprice * (1 - l_discount)) AS sum_disc_price,
        sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) AS sum_charge,
        avg(l_quantity) AS avg_qty,
        avg(l_extendedprice) AS avg_price,
        avg(l_discount) AS avg_disc,
        count(*) AS count_order
    - sort: l_returnflag, l_linestatus
    - write: {path: out, format: parquet}
