# CatBoost with its defaults. It needs the extra `boosters`.
catboost:
  _target_: catboost.CatBoostClassifier
  title: CatBoost
  budget: library defaults
  iterations: 1000
  random_state: 0  # it hides arguments that are None, so the run cannot seed it
  thread_count: 1
  verbose: false
  allow_writing_files: false
