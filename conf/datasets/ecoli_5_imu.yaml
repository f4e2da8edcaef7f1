# Ecoli_5 read as imU, the fifth class in the data file.
ecoli_5_imu:
  title: Ecoli_5 (imU)
  bundled: ecoli
  positive: [imU]
  status: alternative
  openml: 39
