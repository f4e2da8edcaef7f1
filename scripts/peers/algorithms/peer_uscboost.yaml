# Neither library has USCBoost: our loop on scikit-learn's tree.
peer_uscboost:
  _target_: uscboost.USCBoostClassifier
  estimator:
    _target_: sklearn.tree.DecisionTreeClassifier
    max_depth: ${max_depth}
  n_estimators: ${n_estimators}
