# CUSBoost with balanced classes, as the USCBoost paper describes it.
cusboost_balanced:
  _target_: uscboost.CUSBoostClassifier
  title: CUSBoost (balanced)
  budget: equal budget (${n_estimators} trees of depth ${max_depth})
  estimator:
    _target_: uscboost.CARTClassifier
    max_depth: ${max_depth}
  n_estimators: ${n_estimators}
  n_clusters: 23
  cluster_share: balance
