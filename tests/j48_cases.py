"""The tables on which C4.5 is compared with J48. scripts/record_j48.py records J48's side."""

from importlib.resources import files

import numpy as np
import pandas as pd

WHOLE = "pima german haberman vehicle segment glass anneal vowel ecoli".split()
CASES = [
    *WHOLE,
    "anneal-missing",
    *(f"{name}-holes" for name in ["pima", "german", "vehicle", "glass", "ecoli"]),
    *(f"{name}-weights" for name in ["pima", "german", "glass"]),
    "german-holes-weights",
    "german-declared",
    "german-identifier",
    "german-unpruned",
]


def load_case(case):
    """Return X, y and weights. Nominal columns are Categoricals, so their order is fixed."""
    name, *changes = case.split("-")
    X = pd.read_csv(files("uscboost.datasets") / f"{name}.csv", dtype={"class": str})
    y = X.pop("class")
    rng = np.random.RandomState(0)  # the legacy generator's stream is frozen
    X = X.astype(dict.fromkeys(X.select_dtypes("str"), "category"))
    weights = np.ones(len(X))
    if "missing" in changes:  # anneal's own gaps, read as J48's users read them
        for column in X.select_dtypes("category"):
            if len(real := X[column].cat.categories.drop("not_applicable", errors="ignore")):
                X[column] = X[column].cat.set_categories(real)
    if "holes" in changes:
        X = X.mask(rng.rand(*X.shape) < 0.12)
    if "weights" in changes:
        weights = rng.lognormal(size=len(X))
        weights *= len(X) / weights.sum()
    if "declared" in changes:  # the description lists two values that no row holds
        X["purpose"] = X["purpose"].cat.add_categories("A47")
        X["personal_status"] = X["personal_status"].cat.add_categories("A95")
    if "identifier" in changes:
        X["id"] = pd.Categorical([f"id{row % 400}" for row in range(len(X))])
    return X, y, weights
