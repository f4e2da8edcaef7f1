# The paper's five-fold cross-validation, ten times over.
folds: 5
repeats: 10
