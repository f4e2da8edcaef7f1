# One C4.5 tree, pruned as J48 prunes.
c45:
  _target_: uscboost.C45Classifier
  title: C4.5
  budget: library defaults
  max_depth: null
