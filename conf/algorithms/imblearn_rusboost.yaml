# imbalanced-learn's own RUSBoost: up to 50 stumps.
imblearn_rusboost:
  _target_: imblearn.ensemble.RUSBoostClassifier
  title: RUSBoost (imblearn)
  budget: library defaults
  n_estimators: 50
