# Boosting with random undersampling, on C4.5.
rusboost:
  _target_: uscboost.RUSBoostClassifier
  title: RUSBoost
  budget: equal budget (${n_estimators} trees of depth ${max_depth})
  estimator:
    _target_: uscboost.C45Classifier
    max_depth: ${max_depth}
  n_estimators: ${n_estimators}
  sampling_strategy: 1.0
  algorithm: soft  # or imbalanced-learn's SAMME or SAMME.R
