# @package _global_
# Other datasets in place of our six stand-ins (C1, C2).
defaults:
  - override /datasets: [anneal_1_2, vowel_3, ecoli_5, letter_2, keel]
  - override /algorithms: [adaboost, adacost, rusboost, rusboost_entropy, uscboost]
experiment: stand_ins
sections: [stand_ins]
scores: false
cv:
  repeats: 20
datasets:
  keel: &pool
    ratio: [1.8, 24]
    skip: [anneal, vowel, ecoli, letter]
  cuts:
    <<: *pool
    suite: cuts
sweep:
  uscboost:
    selection: [heaviest, proportional]
  adaboost:
    algorithm: [SAMME, SAMME.R]
  adacost:
    step: [error, fan]
  rusboost_entropy:
    algorithm: [SAMME, SAMME.R]
