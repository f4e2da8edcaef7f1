# Steel annealing: classes 1 and 2 against the rest.
anneal_1_2:
  title: anneal_1_2
  bundled: anneal
  positive: ['1', '2']
  status: named
  openml: 2
  openml_changes:
    missing_as: not_applicable
