# Windows of 60 s, one every 10 s, over 100 keys.
inputs: [events]
sorted: false
groups: [windows]
