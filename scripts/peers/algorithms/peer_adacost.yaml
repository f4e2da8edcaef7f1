# Neither library has AdaCost: our loop on scikit-learn's tree.
peer_adacost:
  _target_: uscboost.AdaCostClassifier
  estimator:
    _target_: sklearn.tree.DecisionTreeClassifier
    max_depth: ${max_depth}
  n_estimators: ${n_estimators}
