# The paper's method, in our default reading.
uscboost:
  _target_: uscboost.USCBoostClassifier
  title: USCBoost
  budget: equal budget (${n_estimators} trees of depth ${max_depth})
  tuned_on: the ten datasets of the paper's experiment, in a pilot that chose its reading
  estimator:
    _target_: uscboost.CARTClassifier
    max_depth: ${max_depth}
  n_estimators: ${n_estimators}
  sampling_strategy: 1.0
  minority_oversampling: 0.0  # SMOTE rows for each minority row
  selection: heaviest  # or proportional
  normalize: joint  # or unit, class_mass, balanced
  minority_cost: 1.0  # the paper gives no costs; these are ours
  majority_cost: 0.5  # or inverse, for 1/IR
  step: error  # or fan
  error_on: all  # or sample
