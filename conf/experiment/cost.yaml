# @package _global_
# Rows fitted and fit time against the size of the data (C8).
experiment: cost
claims: [C8]
scores: false
rows: [1250, 2500, 5000, 10000]
# The times are the result here: measure them afresh, one at a time.
cache: null
n_jobs: 1
