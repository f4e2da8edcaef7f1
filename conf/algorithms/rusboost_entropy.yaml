# RUSBoost as imbalanced-learn runs it, on scikit-learn's nearest tree to C4.5.
rusboost_entropy:
  _target_: uscboost.RUSBoostClassifier
  title: RUSBoost (entropy tree)
  budget: equal budget (${n_estimators} trees of depth ${max_depth})
  estimator:
    _target_: uscboost.CARTClassifier
    max_depth: ${max_depth}
    criterion: entropy
  n_estimators: ${n_estimators}
  sampling_strategy: 1.0
  algorithm: SAMME  # or SAMME.R, its default in 2020, or our soft
