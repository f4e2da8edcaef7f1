defaults:
- _self_
- backend: local
seed: 0
n_estimators: 10
max_depth: 5
metric: f1
threshold: tuned
goal: null
unblended: []
scorers: {}
scores: true
sweep: {}
noise: []
rows: []
unshuffled: false
may_fail:
- imblearn_rusboost
with: null
focus: null
focus_by: family
sections:
- field
claims: []
source: bundled
published: null
config_dir: null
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
    algorithm: SAMME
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
    algorithm: soft
  uscboost:
    _target_: uscboost.USCBoostClassifier
    title: USCBoost
    budget: equal budget (${n_estimators} trees of depth ${max_depth})
    tuned_on: the ten datasets of the paper's experiment, in a pilot that chose its
      reading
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
    tuned_on: KEEL's development families (abalone, cleveland, ecoli, glass, iris,
      kr-vs-k, lymphography, page-blocks, poker, shuttle, vowel, wisconsin and zoo)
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
  logistic:
    _target_: sklearn.pipeline.Pipeline
    title: Logistic regression
    budget: library defaults
    steps:
    - - scale
      - _target_: sklearn.preprocessing.StandardScaler
    - - model
      - _target_: sklearn.linear_model.LogisticRegression
        C: 1.0
        max_iter: 1000
  random_forest:
    _target_: sklearn.ensemble.RandomForestClassifier
    title: Random forest
    budget: library defaults
    n_estimators: 100
    max_class_rows: 25000
  extra_trees:
    _target_: sklearn.ensemble.ExtraTreesClassifier
    title: Extra trees
    budget: library defaults
    n_estimators: 100
    min_samples_leaf: 1
    max_class_rows: 25000
  lightgbm:
    _target_: lightgbm.LGBMClassifier
    title: LightGBM
    budget: library defaults
    coded_input: true
    n_estimators: 100
    verbose: -1
  xgboost:
    _target_: xgboost.XGBClassifier
    title: XGBoost
    budget: library defaults
    coded_input: true
    enable_categorical: true
    n_estimators: 100
  robust_large:
    _target_: uscboost.RobustUSCBoostClassifier
    title: Large Robust USCBoost (ours)
    budget: 100 trees of depth 10
    tuned_on: KEEL's development families (abalone, cleveland, ecoli, glass, iris,
      kr-vs-k, lymphography, page-blocks, poker, shuttle, vowel, wisconsin and zoo)
    estimator:
      _target_: uscboost.CARTClassifier
      max_depth: 10
      max_features: 0.3
    n_estimators: 100
    smoothing: 5.0
cv:
  folds: 5
  repeats: 1
experiment: field
