# CatBoost with its defaults, and its own handling of categories. It needs the extra `boosters`.
catboost:
  _target_: uscboost.baselines.catboost.CatBoost
  title: CatBoost
  budget: library defaults
  coded_input: true
  iterations: 1000
  # It hides arguments that are None, so the run cannot seed it.
  random_state: 0
  thread_count: 1
  verbose: false
  allow_writing_files: false
