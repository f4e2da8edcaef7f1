# One CART tree, fully grown.
cart:
  _target_: uscboost.CARTClassifier
  title: CART
  budget: library defaults
  max_depth: null
