# Proteins: om, the fifth class in UCI's description, against the rest.
ecoli_5:
  title: Ecoli_5
  bundled: ecoli
  positive: [om]
  status: named
  openml: 39
