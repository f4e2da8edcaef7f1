defaults:
  - _self_
  - datasets: [pima, german, haberman, vehicle_van, segment_1, glass_7, anneal_1_2, vowel_3, ecoli_5, letter_2]
  - algorithms: [adaboost, adacost, rusboost, uscboost]
  - cv: repeated
  - backend: local
  - experiment: paper

seed: 0
n_estimators: 10  # trees in each of our ensembles
max_depth: 5
metric: f1  # names the leader, and tunes grids
threshold: default  # or tuned: chosen for the metric, on inner folds of each training fold
goal: null  # such as cost:20: calibrate each model, choose its threshold, and add their blend
unblended: []  # algorithms that stay out of that blend
scorers: {}  # name: a scikit-learn scorer adds a column
scores: true  # keep each test row's score

sweep: {}  # algorithm: {argument: [values]} adds a variant for each combination
noise: []  # shares of the minority whose training labels are swapped
rows: []  # smaller sizes at which to run each dataset too
unshuffled: false  # run each dataset with folds in the order of its rows too
may_fail: []  # algorithms whose failed fits leave the exit status at 0

with: null  # a results folder, whose algorithms join this run without being fitted
focus: null  # an algorithm to test against each of the others
focus_by: family  # or dataset
sections: []  # of the report, beyond those that every run has
claims: []  # of the paper, to be judged

source: bundled  # or openml, to fetch the same datasets from there
published: null  # a CSV of the printed Table 3, to show beside ours

config_dir: null  # --config-dir, which a stored run remembers
out: null  # a new folder under results/runs/
cache: .uscboost_cache  # null turns it off
n_jobs: -1  # all cores
