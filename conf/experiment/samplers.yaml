# @package _global_
# An example of a sweep over objects: imbalanced-learn's samplers before three classifiers.
defaults:
  - override /algorithms: [uscboost]
  - override /cv: single
experiment: samplers
algorithms:
  sampled:
    _target_: imblearn.pipeline.Pipeline
    title: Pipeline
    steps:
      - [scale, {_target_: sklearn.preprocessing.StandardScaler}]
      - [sampler, passthrough]
      - [model, {_target_: sklearn.linear_model.LogisticRegression}]
sweep:
  sampled:
    sampler:
      - passthrough
      - _target_: imblearn.over_sampling.SMOTE
      - _target_: imblearn.over_sampling.RandomOverSampler
      - _target_: imblearn.under_sampling.RandomUnderSampler
    model:
      - _target_: sklearn.linear_model.LogisticRegression
      - _target_: sklearn.naive_bayes.GaussianNB
      - {_target_: sklearn.tree.DecisionTreeClassifier, max_depth: 5}
