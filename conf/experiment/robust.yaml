# @package _global_
# Robust USCBoost on the KEEL families that it was not tuned on, with and without each part.
defaults:
  - override /datasets: [keel]
  - override /algorithms: [uscboost, robust_uscboost, balanced_random_forest]

experiment: robust
sections: [robust]
scores: false
noise: [0.0, 0.2]
cv:
  repeats: 3
datasets:
  keel:
    part: test
algorithms:
  robust_balanced:
    <<: &whole
      _target_: uscboost.RobustUSCBoostClassifier
      budget: Robust USCBoost with one part changed
      estimator: ${algorithms.robust_uscboost.estimator}
      n_estimators: ${n_estimators}
    title: Robust (1:1 samples)
    sampling_strategy: 1.0
  robust_unfocused:
    <<: *whole
    title: Robust (uniform draws)
    focus: 0
  robust_steady:
    <<: *whole
    title: Robust (no jitter)
    jitter: false
  robust_unsmoothed:
    <<: *whole
    title: Robust (no smoothing)
    smoothing: null
  robust_even:
    <<: *whole
    title: Robust (threshold 0.5)
    threshold: 0.5
  robust_all_features:
    <<: *whole
    title: Robust (all features)
    estimator: ${algorithms.uscboost.estimator}
