# XGBoost with its defaults, and its own handling of categories. It needs the extra `boosters`.
xgboost:
  _target_: xgboost.XGBClassifier
  title: XGBoost
  budget: library defaults
  coded_input: true
  enable_categorical: true
  n_estimators: 100
