# Balanced trees on the majority rows that bagging is least sure of.
margin_ensemble:
  _target_: uscboost.MarginEnsembleClassifier
  title: Margin ensemble
  budget: equal budget (${n_estimators} trees of depth ${max_depth})
  estimator:
    _target_: uscboost.CARTClassifier
    max_depth: ${max_depth}
  n_estimators: ${n_estimators}
