# Balanced trees on ever harder majority rows.
self_paced:
  _target_: uscboost.SelfPacedEnsembleClassifier
  title: Self-paced Ensemble
  budget: equal budget (${n_estimators} trees of depth ${max_depth})
  estimator:
    _target_: uscboost.CARTClassifier
    max_depth: ${max_depth}
  n_estimators: ${n_estimators}
  n_bins: 5
