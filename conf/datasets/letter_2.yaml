# Letters: B, the second, against the rest.
letter_2:
  title: Letter_2
  bundled: letter
  positive: [B]
  status: named
  openml: 6
