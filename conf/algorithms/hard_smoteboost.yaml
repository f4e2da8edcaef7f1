# SMOTEBoost that starts from the minority rows last got wrong.
hard_smoteboost:
  _target_: uscboost.HardSMOTEBoostClassifier
  title: SMOTE on hard rows
  budget: equal budget (${n_estimators} trees of depth ${max_depth})
  estimator:
    _target_: uscboost.CARTClassifier
    max_depth: ${max_depth}
  n_estimators: ${n_estimators}
  sampling_strategy: 1.0
  k_neighbors: 5
