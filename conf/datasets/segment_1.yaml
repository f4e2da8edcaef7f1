# Image regions: brick face against the other six.
segment_1:
  title: segment_1
  bundled: segment
  positive: [brickface]
  status: stand-in
  openml: 36
