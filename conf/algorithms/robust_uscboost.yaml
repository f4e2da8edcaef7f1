# Our own variant of USCBoost, which stands up to wrong labels. It is not the paper's.
robust_uscboost:
  _target_: uscboost.RobustUSCBoostClassifier
  title: Robust USCBoost (ours)
  budget: equal budget (${n_estimators} trees of depth ${max_depth})
  tuned_on: KEEL's development families (abalone, cleveland, ecoli, glass, iris, kr-vs-k, lymphography,
    page-blocks, poker, shuttle, vowel, wisconsin and zoo)
  estimator:
    _target_: uscboost.CARTClassifier
    max_depth: ${max_depth}
    max_features: 0.7
  n_estimators: ${n_estimators}
  sampling_strategy: 0.33
  focus: 1.5
  jitter: true
  smoothing: 1.0
  threshold: auto
