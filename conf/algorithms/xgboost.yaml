# XGBoost with its defaults. It needs the extra `boosters`.
xgboost:
  _target_: xgboost.XGBClassifier
  title: XGBoost
  budget: library defaults
  n_estimators: 100
