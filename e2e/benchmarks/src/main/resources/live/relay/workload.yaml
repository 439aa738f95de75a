# Passes every row on, so that the way of each file can be timed.
inputs: [events]
sorted: false
