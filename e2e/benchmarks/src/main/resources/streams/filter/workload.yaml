# No state: a tenth of the events pass.
inputs: [events]
sorted: false
