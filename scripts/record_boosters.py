"""Record AdaBoost and RUSBoost as the libraries ran them while they still had SAMME.R.

Usage: python scripts/record_boosters.py
Run it in an environment of its own, made with:
    pip install scikit-learn==1.5.2 imbalanced-learn==0.12.4 "pandas<3" "numpy<2.2" "scipy<1.15"
"""

import sys
import warnings
from pathlib import Path

import numpy as np
from imblearn.ensemble import RUSBoostClassifier
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from booster_cases import CASES, FIXTURE, load_table

METHODS = {"adaboost": AdaBoostClassifier, "rusboost": RUSBoostClassifier}


class WatchedTree(DecisionTreeClassifier):
    """Notes what every tree said of all rows, also one that the booster goes on to drop."""

    def fit(self, X, y, sample_weight):
        super().fit(X, y, sample_weight)
        self.rounds.append((X, sample_weight.copy(), self.predict_proba(self.table)))
        return self


def record(case):
    X, y = load_table(case.table)
    WatchedTree.table, WatchedTree.rounds = X, []
    tree = WatchedTree(max_depth=case.depth, criterion=case.criterion)
    model = METHODS[case.method](tree, n_estimators=10, algorithm=case.algorithm, random_state=0)
    model.fit(X, y)
    row_numbers = {row.tobytes(): number for number, row in enumerate(X)}
    samples, weights, said = zip(*WatchedTree.rounds, strict=True)
    return {
        "rows": np.array([[row_numbers[row.tobytes()] for row in rows] for rows in samples], "u2"),
        "last_weights": weights[-1],
        "said": np.array(said),
        "alphas": model.estimator_weights_[: len(model.estimators_)],
        "proba": model.predict_proba(X)[:, 1],
        "flagged": model.predict(X),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore", FutureWarning)  # that SAMME.R will be removed
    arrays = {f"{case}/{name}": array for case in CASES for name, array in record(case).items()}
    np.savez_compressed(FIXTURE, **arrays)
