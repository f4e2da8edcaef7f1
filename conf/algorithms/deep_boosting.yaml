# scikit-learn's histogram gradient boosting, whose default trees are large enough to learn a numeric code.
deep_boosting:
  _target_: uscboost.baselines.boosting.RoundedBoosting
  title: Deep boosting
  budget: 100 trees of 31 leaves
  l2_regularization: 1.0  # without it, leaves overshoot where positives are very rare
  max_class_rows: 25000
