# The README's word count, with its regular expression and its sort, over the orders' comments.
inputs: [orders]
sorted: true
