# imbalanced-learn's forest of 100 full trees on balanced samples.
balanced_random_forest:
  _target_: imblearn.ensemble.BalancedRandomForestClassifier
  title: BalancedRandomForest
  budget: library defaults
  n_estimators: 100
