# scikit-learn's 100 extremely randomised trees.
extra_trees:
  _target_: sklearn.ensemble.ExtraTreesClassifier
  title: Extra trees
  budget: library defaults
  n_estimators: 100
  min_samples_leaf: 1
  max_class_rows: 25000
