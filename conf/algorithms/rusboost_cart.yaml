# RUSBoost on the same tree as the other three.
rusboost_cart:
  _target_: uscboost.RUSBoostClassifier
  title: RUSBoost (CART)
  budget: equal budget (${n_estimators} trees of depth ${max_depth})
  estimator:
    _target_: uscboost.CARTClassifier
    max_depth: ${max_depth}
  n_estimators: ${n_estimators}
  sampling_strategy: 1.0
  algorithm: soft  # or imbalanced-learn's SAMME or SAMME.R
