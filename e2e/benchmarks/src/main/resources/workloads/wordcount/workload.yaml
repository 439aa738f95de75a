# The words of the orders' comments, split at spaces.
inputs: [orders]
sorted: false
