# AdaBoost on CART.
adaboost:
  _target_: uscboost.AdaBoostClassifier
  title: AdaBoost
  budget: equal budget (${n_estimators} trees of depth ${max_depth})
  estimator:
    _target_: uscboost.CARTClassifier
    max_depth: ${max_depth}
  n_estimators: ${n_estimators}
  algorithm: SAMME  # or SAMME.R
