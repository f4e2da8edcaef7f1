# @package _global_
# All 128 readings of USCBoost, and other readings of the baselines and the classes (C1, C2).
defaults:
  - override /datasets:
      [pima, german, haberman, vehicle_van, segment_1, glass_7, anneal_1_2, vowel_3, ecoli_5, letter_2,
       ecoli_5_imu, letter_2_a, letter_2_d]
  - override /algorithms: [adaboost, adacost, rusboost, rusboost_cart, uscboost]

experiment: readings
sections: [readings]
claims: [C1, C2, C3, C4, C5, C6]
scores: false
sweep:
  uscboost:
    selection: [heaviest, proportional]
    normalize: [joint, unit, class_mass, balanced]
    majority_cost: [0.5, 0.25, 0.75, inverse]
    error_on: [all, sample]
    step: [error, fan]
  adacost:
    majority_cost: [0.5, inverse]
    step: [error, fan]
