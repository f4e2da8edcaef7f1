# One five-fold run, as in the paper.
folds: 5
repeats: 1
