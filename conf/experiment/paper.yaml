# @package _global_
# The paper's Table 2, Table 3 and Figs 1-2.
experiment: paper
claims: [C1, C2, C3, C4, C5, C6, C7, C8, C9]
