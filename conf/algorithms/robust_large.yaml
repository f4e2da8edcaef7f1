# Robust USCBoost with 100 deeper trees.
robust_large:
  _target_: uscboost.RobustUSCBoostClassifier
  title: Large Robust USCBoost (ours)
  budget: 100 trees of depth 10
  tuned_on: KEEL's development families (abalone, cleveland, ecoli, glass, iris, kr-vs-k, lymphography,
    page-blocks, poker, shuttle, vowel, wisconsin and zoo)
  estimator:
    _target_: uscboost.CARTClassifier
    max_depth: 10
    max_features: 0.3
  n_estimators: 100
  smoothing: 5.0
