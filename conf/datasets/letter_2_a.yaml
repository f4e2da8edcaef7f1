# Letter_2 read as A, whose IR of 24.3 is nearer the paper's 24.
letter_2_a:
  title: Letter_2 (A)
  bundled: letter
  positive: [A]
  status: alternative
  openml: 6
