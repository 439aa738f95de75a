# The three items of each shop that sold for the most.
apiVersion: dataflow.dev/v1alpha1
kind: DataflowJob
metadata:
  name: top-items
spec:
  pipeline:
    - {name: events, read: {path: shop/events.jsonl}}
    - sql: |
        SELECT shop, item, sum(amount) AS sold
        FROM events
        GROUP BY shop, item
        QUALIFY row_number() OVER (PARTITION BY shop ORDER BY sold DESC) <= 3
        ORDER BY shop, sold DESC
    - take: 10
