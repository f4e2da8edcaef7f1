# Silhouettes: vans against the other three vehicles.
vehicle_van:
  title: vehicle_van
  bundled: vehicle
  positive: [van]
  status: stand-in
  openml: 54
