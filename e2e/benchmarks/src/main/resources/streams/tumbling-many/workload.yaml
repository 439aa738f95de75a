# Windows of 10 s over a million keys.
inputs: [events]
sorted: false
groups: [windows]
