# Diabetes: positive tests against negative.
pima:
  title: pima
  bundled: pima
  positive: [tested_positive]
  status: stand-in
  openml: 37
