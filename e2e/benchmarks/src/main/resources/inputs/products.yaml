from: []
query: >-
  SELECT product, 'category-' || product % 50 AS category, product % 997 + 1 AS price
  FROM range(100000) AS numbers(product)
format: json
options: PER_THREAD_OUTPUT
