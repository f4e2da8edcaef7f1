# AdaBoost with a higher cost for the minority.
adacost:
  _target_: uscboost.AdaCostClassifier
  title: AdaCost
  budget: equal budget (${n_estimators} trees of depth ${max_depth})
  estimator:
    _target_: uscboost.CARTClassifier
    max_depth: ${max_depth}
  n_estimators: ${n_estimators}
  minority_cost: 1.0  # the paper gives no costs; these are ours
  majority_cost: 0.5  # or inverse, for 1/IR
  step: error  # or fan
