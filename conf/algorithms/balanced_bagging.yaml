# imbalanced-learn's bag of 10 full trees on balanced samples.
balanced_bagging:
  _target_: imblearn.ensemble.BalancedBaggingClassifier
  title: BalancedBagging
  budget: library defaults
  n_estimators: 10
