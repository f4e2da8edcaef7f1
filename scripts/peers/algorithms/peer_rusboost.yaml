# imbalanced-learn's RUSBoost, on the nearest tree to C4.5.
peer_rusboost:
  _target_: imblearn.ensemble.RUSBoostClassifier
  estimator:
    _target_: sklearn.tree.DecisionTreeClassifier
    max_depth: ${max_depth}
    criterion: entropy
  n_estimators: ${n_estimators}
