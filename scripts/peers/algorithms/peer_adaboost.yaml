# scikit-learn's AdaBoost.
peer_adaboost:
  _target_: sklearn.ensemble.AdaBoostClassifier
  estimator:
    _target_: sklearn.tree.DecisionTreeClassifier
    max_depth: ${max_depth}
  n_estimators: ${n_estimators}
