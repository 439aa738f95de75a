# Windows of 60 s, one every 10 s, over a million keys.
inputs: [events]
sorted: false
groups: [windows]
