defaults:
- _self_
- backend: local
seed: 0
n_estimators: 10
max_depth: 5
metric: f1
threshold: default
goal: null
unblended: []
scorers: {}
scores: false
sweep: {}
noise: []
rows:
- 1250
- 2500
- 5000
- 10000
unshuffled: false
may_fail: []
with: null
focus: null
focus_by: family
sections: []
claims:
- C8
source: bundled
published: null
config_dir: null
out: null
cache: .uscboost_cache
n_jobs: -1
datasets:
  pima:
    title: pima
    bundled: pima
    positive:
    - tested_positive
    status: stand-in
    openml: 37
  german:
    title: german
    bundled: german
    positive:
    - bad
    status: stand-in
    openml: 31
  haberman:
    title: haberman
    bundled: haberman
    positive:
    - died
    status: stand-in
    openml: 43
    openml_changes:
      labels:
        '1': survived
        '2': died
      numeric:
      - Patients_year_of_operation
  vehicle_van:
    title: vehicle_van
    bundled: vehicle
    positive:
    - van
    status: stand-in
    openml: 54
  segment_1:
    title: segment_1
    bundled: segment
    positive:
    - brickface
    status: stand-in
    openml: 36
  glass_7:
    title: glass_7
    bundled: glass
    positive:
    - headlamps
    status: stand-in
    openml: 41
  anneal_1_2:
    title: anneal_1_2
    bundled: anneal
    positive:
    - '1'
    - '2'
    status: named
    openml: 2
    openml_changes:
      missing_as: not_applicable
  vowel_3:
    title: vowel_3
    bundled: vowel
    positive:
    - hEd
    status: named
    openml: 307
    openml_changes:
      drop:
      - Speaker_Number
      - Sex
  ecoli_5:
    title: Ecoli_5
    bundled: ecoli
    positive:
    - om
    status: named
    openml: 39
  letter_2:
    title: Letter_2
    bundled: letter
    positive:
    - B
    status: named
    openml: 6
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
cv:
  folds: 5
  repeats: 10
experiment: cost
