# Joins the Parquet files of nightly-load.yaml with a CSV as a spreadsheet saved it.
apiVersion: dataflow.dev/v1alpha1
kind: DataflowJob
metadata:
  name: shop-targets
spec:
  pipeline:
    - {name: shops, read: {path: shop/shops.csv}}
    - read: {path: out/sales}
    - keyBy: shop
    - aggregate: sum(amount) AS sold
    - join: {with: shops, using: shop, type: right}
    - map: city, coalesce(sold, 0) AS sold, target
    - sort: city
    - take: 10
