# LightGBM with its defaults, and its own handling of categories. It needs the extra `boosters`.
lightgbm:
  _target_: lightgbm.LGBMClassifier
  title: LightGBM
  budget: library defaults
  coded_input: true
  n_estimators: 100
  verbose: -1
