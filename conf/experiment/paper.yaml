# @package _global_
# The paper's Table 2, Table 3 and Figs 1-2.
experiment: paper
