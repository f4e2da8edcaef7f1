# Letter_2 read as D, whose IR of 23.8 is nearest the paper's 24.
letter_2_d:
  title: Letter_2 (D)
  bundled: letter
  positive: [D]
  status: alternative
  openml: 6
