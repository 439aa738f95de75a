# Windows of 10 s over 100 keys.
inputs: [events]
sorted: false
groups: [windows]
