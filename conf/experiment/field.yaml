# @package _global_
# Every method on the KEEL suite, in one five-fold run, at default and at tuned thresholds.
defaults:
  - override /datasets: [keel]
  - override /algorithms:
      [adaboost, adacost, rusboost, uscboost, robust_uscboost, smoteboost, hard_smoteboost, cusboost,
       cusboost_balanced, margin_ensemble, self_paced, cart, c45, easy_ensemble, balanced_random_forest,
       balanced_bagging, imblearn_rusboost, hgb_weighted, logistic, random_forest, extra_trees,
       lightgbm, xgboost, robust_large]
  - override /cv: single
experiment: field
sections: [field]
threshold: tuned
may_fail: [imblearn_rusboost]  # it raises where its first stump is no better than chance
