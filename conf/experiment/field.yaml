# @package _global_
# Every method on the KEEL suite, in one five-fold run.
defaults:
  - override /datasets: [keel]
  - override /algorithms:
      [adaboost, adacost, rusboost, uscboost, robust_uscboost, smoteboost, hard_smoteboost, cusboost,
       cusboost_balanced, margin_ensemble, self_paced, cart, c45, easy_ensemble, balanced_random_forest,
       balanced_bagging, imblearn_rusboost, hgb_weighted, hgb_threshold]
  - override /cv: single

experiment: field
sections: [field]
may_fail: [imblearn_rusboost, hgb_threshold]  # the libraries raise on some of the sets
