# Glass: headlamps against the other five kinds.
glass_7:
  title: glass_7
  bundled: glass
  positive: [headlamps]
  status: stand-in
  openml: 41
