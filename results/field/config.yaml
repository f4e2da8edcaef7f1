defaults:
- _self_
- backend: local
seed: 0
n_estimators: 10
max_depth: 5
metric: f1
sweep: {}
noise: []
rows: []
source: bundled
published: null
out: null
cache: .uscboost_cache
n_jobs: -1
datasets:
  keel:
    suite: keel
    part: all
    only: []
algorithms:
  adaboost:
    _target_: uscboost.AdaBoostClassifier
    title: AdaBoost
    budget: equal budget (${n_estimators} trees of depth ${max_depth})
    estimator:
      _target_: uscboost.CARTClassifier
      max_depth: ${max_depth}
    n_estimators: ${n_estimators}
  adacost:
    _target_: uscboost.AdaCostClassifier
    title: AdaCost
    budget: equal budget (${n_estimators} trees of depth ${max_depth})
    estimator:
      _target_: uscboost.CARTClassifier
      max_depth: ${max_depth}
    n_estimators: ${n_estimators}
    minority_cost: 1.0
    majority_cost: 0.5
    step: error
  rusboost:
    _target_: uscboost.RUSBoostClassifier
    title: RUSBoost
    budget: equal budget (${n_estimators} trees of depth ${max_depth})
    estimator:
      _target_: uscboost.C45Classifier
      max_depth: ${max_depth}
    n_estimators: ${n_estimators}
    sampling_strategy: 1.0
  uscboost:
    _target_: uscboost.USCBoostClassifier
    title: USCBoost
    budget: equal budget (${n_estimators} trees of depth ${max_depth})
    estimator:
      _target_: uscboost.CARTClassifier
      max_depth: ${max_depth}
    n_estimators: ${n_estimators}
    sampling_strategy: 1.0
    minority_oversampling: 0.0
    selection: heaviest
    normalize: joint
    minority_cost: 1.0
    majority_cost: 0.5
    step: error
    error_on: all
  robust_uscboost:
    _target_: uscboost.RobustUSCBoostClassifier
    title: Robust USCBoost (ours)
    budget: equal budget (${n_estimators} trees of depth ${max_depth})
    estimator:
      _target_: uscboost.CARTClassifier
      max_depth: ${max_depth}
      max_features: 0.7
    n_estimators: ${n_estimators}
    sampling_strategy: 0.33
    focus: 1.5
    jitter: true
    smoothing: 1.0
    threshold: auto
  smoteboost:
    _target_: uscboost.SMOTEBoostClassifier
    title: SMOTEBoost
    budget: equal budget (${n_estimators} trees of depth ${max_depth})
    estimator:
      _target_: uscboost.CARTClassifier
      max_depth: ${max_depth}
    n_estimators: ${n_estimators}
    sampling_strategy: 1.0
    k_neighbors: 5
  hard_smoteboost:
    _target_: uscboost.HardSMOTEBoostClassifier
    title: SMOTE on hard rows
    budget: equal budget (${n_estimators} trees of depth ${max_depth})
    estimator:
      _target_: uscboost.CARTClassifier
      max_depth: ${max_depth}
    n_estimators: ${n_estimators}
    sampling_strategy: 1.0
    k_neighbors: 5
  cusboost:
    _target_: uscboost.CUSBoostClassifier
    title: CUSBoost
    budget: equal budget (${n_estimators} trees of depth ${max_depth})
    estimator:
      _target_: uscboost.CARTClassifier
      max_depth: ${max_depth}
    n_estimators: ${n_estimators}
    n_clusters: 23
    cluster_share: 0.5
  cusboost_balanced:
    _target_: uscboost.CUSBoostClassifier
    title: CUSBoost (balanced)
    budget: equal budget (${n_estimators} trees of depth ${max_depth})
    estimator:
      _target_: uscboost.CARTClassifier
      max_depth: ${max_depth}
    n_estimators: ${n_estimators}
    n_clusters: 23
    cluster_share: balance
  margin_ensemble:
    _target_: uscboost.MarginEnsembleClassifier
    title: Margin ensemble
    budget: equal budget (${n_estimators} trees of depth ${max_depth})
    estimator:
      _target_: uscboost.CARTClassifier
      max_depth: ${max_depth}
    n_estimators: ${n_estimators}
  self_paced:
    _target_: uscboost.SelfPacedEnsembleClassifier
    title: Self-paced Ensemble
    budget: equal budget (${n_estimators} trees of depth ${max_depth})
    estimator:
      _target_: uscboost.CARTClassifier
      max_depth: ${max_depth}
    n_estimators: ${n_estimators}
    n_bins: 5
  cart:
    _target_: uscboost.CARTClassifier
    title: CART
    budget: library defaults
    max_depth: null
  c45:
    _target_: uscboost.C45Classifier
    title: C4.5
    budget: library defaults
    max_depth: null
  easy_ensemble:
    _target_: imblearn.ensemble.EasyEnsembleClassifier
    title: EasyEnsemble
    budget: library defaults
    n_estimators: 10
  balanced_random_forest:
    _target_: imblearn.ensemble.BalancedRandomForestClassifier
    title: BalancedRandomForest
    budget: library defaults
    n_estimators: 100
  balanced_bagging:
    _target_: imblearn.ensemble.BalancedBaggingClassifier
    title: BalancedBagging
    budget: library defaults
    n_estimators: 10
  imblearn_rusboost:
    _target_: imblearn.ensemble.RUSBoostClassifier
    title: RUSBoost (imblearn)
    budget: library defaults
    n_estimators: 50
  hgb_weighted:
    _target_: sklearn.ensemble.HistGradientBoostingClassifier
    title: HGB (class weights)
    budget: library defaults
    class_weight: balanced
  hgb_threshold:
    _target_: sklearn.model_selection.TunedThresholdClassifierCV
    title: HGB (tuned threshold)
    budget: library defaults
    estimator:
      _target_: sklearn.ensemble.HistGradientBoostingClassifier
    scoring: balanced_accuracy
    cv: 3
cv:
  folds: 5
  repeats: 1
experiment: field
