defaults:
- _self_
- backend: local
seed: 0
n_estimators: 10
max_depth: 5
metric: f1
threshold: default
goal: null
scorers: {}
scores: false
sweep: {}
noise:
- 0.0
- 0.2
rows: []
unshuffled: false
may_fail: []
with: null
focus: null
focus_by: family
sections:
- robust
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
    part: test
    only: []
algorithms:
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
  balanced_random_forest:
    _target_: imblearn.ensemble.BalancedRandomForestClassifier
    title: BalancedRandomForest
    budget: library defaults
    n_estimators: 100
  robust_balanced:
    _target_: uscboost.RobustUSCBoostClassifier
    budget: Robust USCBoost with one part changed
    estimator: ${algorithms.robust_uscboost.estimator}
    n_estimators: ${n_estimators}
    title: Robust (1:1 samples)
    sampling_strategy: 1.0
  robust_unfocused:
    _target_: uscboost.RobustUSCBoostClassifier
    budget: Robust USCBoost with one part changed
    estimator: ${algorithms.robust_uscboost.estimator}
    n_estimators: ${n_estimators}
    title: Robust (uniform draws)
    focus: 0
  robust_steady:
    _target_: uscboost.RobustUSCBoostClassifier
    budget: Robust USCBoost with one part changed
    estimator: ${algorithms.robust_uscboost.estimator}
    n_estimators: ${n_estimators}
    title: Robust (no jitter)
    jitter: false
  robust_unsmoothed:
    _target_: uscboost.RobustUSCBoostClassifier
    budget: Robust USCBoost with one part changed
    estimator: ${algorithms.robust_uscboost.estimator}
    n_estimators: ${n_estimators}
    title: Robust (no smoothing)
    smoothing: null
  robust_even:
    _target_: uscboost.RobustUSCBoostClassifier
    budget: Robust USCBoost with one part changed
    estimator: ${algorithms.robust_uscboost.estimator}
    n_estimators: ${n_estimators}
    title: Robust (threshold 0.5)
    threshold: 0.5
  robust_all_features:
    _target_: uscboost.RobustUSCBoostClassifier
    budget: Robust USCBoost with one part changed
    estimator: ${algorithms.uscboost.estimator}
    n_estimators: ${n_estimators}
    title: Robust (all features)
cv:
  folds: 5
  repeats: 3
experiment: robust
