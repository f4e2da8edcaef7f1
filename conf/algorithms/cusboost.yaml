# Boosting on half of each majority cluster, as in its authors' code.
cusboost:
  _target_: uscboost.CUSBoostClassifier
  title: CUSBoost
  budget: equal budget (${n_estimators} trees of depth ${max_depth})
  estimator:
    _target_: uscboost.CARTClassifier
    max_depth: ${max_depth}
  n_estimators: ${n_estimators}
  n_clusters: 23
  cluster_share: 0.5
