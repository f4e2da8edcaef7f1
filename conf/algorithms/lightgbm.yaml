# LightGBM with its defaults. It needs the extra `boosters`.
lightgbm:
  _target_: lightgbm.LGBMClassifier
  title: LightGBM
  budget: library defaults
  n_estimators: 100
  verbose: -1
