# KEEL's 100 two-class imbalanced sets, from 25 families.
keel:
  suite: keel
  part: all  # or development or test: the halves on which Robust USCBoost was tuned and is judged
  only: []  # sets or families, such as [yeast4, glass]
