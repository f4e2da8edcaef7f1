# imbalanced-learn's bag of AdaBoost ensembles on balanced samples.
easy_ensemble:
  _target_: imblearn.ensemble.EasyEnsembleClassifier
  title: EasyEnsemble
  budget: library defaults
  n_estimators: 10
