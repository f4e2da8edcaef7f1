# @package _global_
# Swapped labels in the training folds (C9).
experiment: noise
claims: [C9]
scores: false
noise: [0.0, 0.1, 0.2, 0.3]
