# The words of the orders' comments, most frequent first.
inputs: [orders]
sorted: true
