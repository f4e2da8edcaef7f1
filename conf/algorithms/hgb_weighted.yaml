# scikit-learn's histogram gradient boosting with balanced class weights.
hgb_weighted:
  _target_: uscboost.baselines.boosting.Boosting
  title: HGB (class weights)
  budget: library defaults
  class_weight: balanced
