# Surgery: deaths within five years against survivals.
haberman:
  title: haberman
  bundled: haberman
  positive: [died]
  status: stand-in
  openml: 43
  openml_changes:
    labels: {'1': survived, '2': died}
    numeric: [Patients_year_of_operation]
