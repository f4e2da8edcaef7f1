# scikit-learn's histogram gradient boosting, with small trees and a slow rate.
gradient_boosting:
  _target_: uscboost.baselines.boosting.RoundedBoosting
  title: Gradient boosting
  budget: 150 trees of 8 leaves
  tuned_on: KEEL's development families (abalone, cleveland, ecoli, glass, iris, kr-vs-k, lymphography,
    page-blocks, poker, shuttle, vowel, wisconsin and zoo), and for its category rates 11 tables of Rdatasets
  category_rates: true
  max_iter: 150
  learning_rate: 0.05
  max_leaf_nodes: 8
  max_features: 0.3
  min_samples_leaf: 5
  l2_regularization: 1.0
