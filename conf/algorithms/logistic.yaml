# Logistic regression on scaled columns.
logistic:
  _target_: sklearn.pipeline.Pipeline
  title: Logistic regression
  budget: library defaults
  steps:
    - [scale, {_target_: sklearn.preprocessing.StandardScaler}]
    - [model, {_target_: sklearn.linear_model.LogisticRegression, C: 1.0, max_iter: 1000}]
