# Every event finds one of 100,000 products.
inputs: [events, products]
sorted: false
