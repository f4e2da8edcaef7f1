# @package _global_
# What `compare --goal` runs: the paper's four beside strong baselines, and their blend.
defaults:
  - override /algorithms:
      [adaboost, adacost, rusboost, uscboost, logistic, extra_trees, gradient_boosting, robust_large]
experiment: goal
goal: f1
cv:
  repeats: 1
