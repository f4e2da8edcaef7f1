# scikit-learn's forest of 100 full trees.
random_forest:
  _target_: sklearn.ensemble.RandomForestClassifier
  title: Random forest
  budget: library defaults
  n_estimators: 100
  max_class_rows: 25000
