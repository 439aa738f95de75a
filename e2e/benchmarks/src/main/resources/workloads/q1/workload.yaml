# TPC-H Q1: a scan with decimal arithmetic into four groups.
inputs: [lineitem]
sorted: true
