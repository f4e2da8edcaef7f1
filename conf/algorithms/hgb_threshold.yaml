# scikit-learn's histogram gradient boosting, with a threshold tuned for balanced accuracy.
hgb_threshold:
  _target_: sklearn.model_selection.TunedThresholdClassifierCV
  title: HGB (tuned threshold)
  budget: library defaults
  estimator:
    _target_: sklearn.ensemble.HistGradientBoostingClassifier
  scoring: balanced_accuracy
  cv: 3  # the default of 5 is too many for KEEL's smallest classes
