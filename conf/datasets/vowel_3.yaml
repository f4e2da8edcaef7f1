# Speech: the third vowel against the other ten.
vowel_3:
  title: vowel_3
  bundled: vowel
  positive: [hEd]
  status: named
  openml: 307
  openml_changes:
    drop: [Speaker_Number, Sex]
