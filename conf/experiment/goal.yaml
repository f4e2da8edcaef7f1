# @package _global_
# What `compare --goal` runs: the paper's four beside strong baselines, and a blend of the baselines.
defaults:
  - override /algorithms:
      [adaboost, adacost, rusboost, uscboost, logistic, additive, extra_trees, gradient_boosting,
       deep_boosting, robust_rotated, kernel_ridge, svm]
experiment: goal
goal: f1
unblended: [adaboost, adacost, rusboost, uscboost]  # on small tables they win weight by luck
cv:
  repeats: 1
