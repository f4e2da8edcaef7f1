# Credit: bad risks against good.
german:
  title: german
  bundled: german
  positive: [bad]
  status: stand-in
  openml: 31
