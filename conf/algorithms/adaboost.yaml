# Discrete AdaBoost on CART.
adaboost:
  _target_: uscboost.AdaBoostClassifier
  title: AdaBoost
  estimator:
    _target_: uscboost.CARTClassifier
    max_depth: ${max_depth}
  n_estimators: ${n_estimators}
