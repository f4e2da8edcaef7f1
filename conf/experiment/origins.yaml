# @package _global_
# Every reading of USCBoost against every reading of all three baselines (C1, C2).
defaults:
  - override /algorithms: [adaboost, adacost, rusboost, rusboost_entropy, uscboost]
experiment: origins
sections: [origins]
scores: false
unshuffled: true
cv:
  repeats: 20
sweep:
  uscboost:
    selection: [heaviest, proportional]
    normalize: [joint, unit, class_mass, balanced]
    majority_cost: [0.5, 0.25, 0.75, inverse]
    error_on: [all, sample]
    step: [error, fan]
  adaboost:
    algorithm: [SAMME, SAMME.R]
  adacost:
    majority_cost: [0.5, 0.25, 0.75, inverse]
    step: [error, fan]
  rusboost:
    algorithm: [soft, SAMME, SAMME.R]
  rusboost_entropy:
    algorithm: [soft, SAMME, SAMME.R]
