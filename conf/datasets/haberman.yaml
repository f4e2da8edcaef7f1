# Surgery: deaths within five years against survivals.
haberman:
  title: haberman
  bundled: haberman
  positive: [died]
  status: stand-in
