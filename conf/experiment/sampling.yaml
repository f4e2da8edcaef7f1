# @package _global_
# USCBoost with more majority rows, and with an oversampled minority (C7).
experiment: sampling
sections: [sampling]
claims: [C7]
scores: false
sweep:
  uscboost:
    sampling_strategy: [1.0, 0.5, 0.25, 0.125, 0.0625]
    minority_oversampling: [0.0, 1.0, 3.0]
