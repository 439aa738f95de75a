# What a job costs before it does any work.
inputs: []
sorted: false
