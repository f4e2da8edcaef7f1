"""The fits that are compared with the libraries'. scripts/record_boosters.py records their side."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

FIXTURE = Path(__file__).parent / "fixtures/boosters.npz"
MINORITIES = {"pima": "tested_positive", "glass": "headlamps"}


class Case(NamedTuple):
    method: str
    algorithm: str
    table: str
    criterion: str
    depth: int

    def __str__(self):
        return "-".join(map(str, self))


CASES = [
    Case(*booster, table, *tree)
    for booster in [("adaboost", "SAMME.R"), ("rusboost", "SAMME.R"), ("rusboost", "SAMME")]
    for table in MINORITIES
    for tree in [("gini", 2), ("entropy", 2), ("entropy", 5)]
]


def load_table(name):
    """Return X and y, with the minority as True. No row repeats, so its values identify it."""
    table = pd.read_csv(Path(__file__).parent.parent / f"datasets/{name}.csv").drop_duplicates()
    y = table.pop("class") == MINORITIES[name]
    return table.to_numpy(np.float32), y.to_numpy()
