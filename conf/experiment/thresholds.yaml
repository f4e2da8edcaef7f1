# @package _global_
# The paper's experiment, with each method's threshold tuned on inner folds.
experiment: thresholds
scores: false
threshold: tuned
