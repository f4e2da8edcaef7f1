"""What several test files share."""

import os
import shutil
import signal
import subprocess
import sys
import time
from itertools import product

import numpy as np
import pandas as pd
import pytest
import yaml
from pypdf import PdfReader
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.naive_bayes import GaussianNB

import uscboost
from uscboost.bench.algorithm import Algorithm
from uscboost.bench.backends import LocalBackend
from uscboost.bench.builder import build_study
from uscboost.bench.cache import Cache
from uscboost.bench.metrics import METRICS
from uscboost.bench.results import COLUMNS, FIT, Results
from uscboost.bench.runner import run_study
from uscboost.bench.splits import CrossValidation
from uscboost.bench.study import Study
from uscboost.data.dataset import Dataset
from uscboost.paper.datasets import CONTENTS

TREES = [uscboost.CARTClassifier, uscboost.C45Classifier]
ESTIMATORS = [getattr(uscboost, name) for name in uscboost.__all__ if name.endswith("Classifier")]
ENSEMBLES = [estimator for estimator in ESTIMATORS if estimator not in TREES]

# Ten rows for calculations on paper. A row's one feature is its number; rows 0-2 are the minority.
ROWS = np.arange(10.0)[:, None]
Y = np.array([1] * 3 + [0] * 7)


def says(*positive_rows):
    return [int(row in positive_rows) for row in range(10)]


class Scripted(ClassifierMixin, BaseEstimator):
    """Records its rows and their shares of the weight, and answers with each round's script."""

    def __init__(self, script):
        self.script = script
        self.log = []

    def __sklearn_clone__(self):
        copy = Scripted(self.script)
        copy.log = self.log
        return copy

    def fit(self, X, y, sample_weight=None):
        self.classes_ = np.unique(y)
        self.answers_ = np.array(self.script[len(self.log)], float)
        self.log.append((X[:, 0].tolist(), np.array(sample_weight) / len(y)))
        return self

    def predict_proba(self, X):
        p = self.answers_[X[:, 0].astype(int)]
        return np.column_stack([1 - p, p])

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class Signed(GaussianNB):
    """Records where it was fitted. It is here so that workers can import it."""

    def fit(self, X, y):
        self.process_, self.rows_ = os.getpid(), len(y)
        return super().fit(X, y)


class Unsendable(Signed):
    def fit(self, X, y):
        self.hook_ = lambda: None
        return super().fit(X, y)


def fitted_on(learner):
    """For each round, the row numbers and weights that the learner was given."""
    return [([int(x) if x.is_integer() else x for x in rows], w) for rows, w in learner.log]


def toy_dataset(key="toy", rows=60, seed=0):
    rng = np.random.default_rng(seed)
    labels = (np.arange(rows) % 4 == 0).astype(int)
    features = pd.DataFrame({"a": rng.normal(labels, 1.0), "b": rng.normal(size=rows)})
    return Dataset(key, key, features, labels, ("no", "yes"))


def toy_study(datasets=None, folds=3, repeats=2, **estimators):
    estimators = estimators or {"usc": uscboost.USCBoostClassifier(n_estimators=3)}
    algorithms = [Algorithm(key, key, estimator) for key, estimator in estimators.items()]
    return Study(datasets or [toy_dataset()], algorithms, CrossValidation(folds, repeats))


def goal_study(dataset, goal, estimators, folds=3, repeats=1):
    chosen = {key: {"_object_": each} for key, each in estimators.items()}
    config = {"algorithms": chosen, "goal": goal, "cv": {"folds": folds, "repeats": repeats}}
    return build_study(config, [dataset])


def run_here(study, cache=None):
    return run_study(study, LocalBackend(1), cache and Cache(cache, study))


def invented_results(datasets, algorithms, repeats=10, folds=5, **scores):
    """Results in which each named column of a fit is its score(dataset, algorithm).

    The other columns are NaN. A key such as pima[noise=0.2] is a variant, and a dataset with the
    name of one of the paper's has its content.
    """

    def entry(key):
        base, _, changes = key.rstrip("]").partition("[")
        settings = yaml.safe_load("{" + changes.replace("=", ": ").replace(";", ", ") + "}")
        return {"key": key, "title": key, "base": base, "family": base, "settings": settings}

    fits = pd.DataFrame(product(datasets, algorithms, range(repeats), range(folds)), columns=FIT)
    columns = dict.fromkeys([*METRICS, "fit_seconds", "rows_fitted"], np.nan)
    for name, score in scores.items():
        columns[name] = list(map(score, fits["dataset"], fits["algorithm"]))
    checksums = {key: content.checksum for key, content in CONTENTS.items()}
    run = {
        "protocol": {"folds": folds, "repeats": repeats, "seed": 0},
        "metric": "f1",
        "metrics": {name: metric.describe() for name, metric in METRICS.items()},
        "datasets": [
            entry(key)
            | {
                "checksum": checksums.get(key, "0"),
                "mirrored": False,
                "test_to_train": 1 / (folds - 1),
            }
            | {"status": "", "grouped": False, "classes": ["no", "yes"]}
            | {"counts": [entry(key)["settings"].get("rows", 1000) - 10, 10]}
            for key in datasets
        ],
        "algorithms": [entry(key) | {"numbers": entry(key)["settings"]} for key in algorithms],
    }
    fits = fits.assign(**columns)
    empty = [pd.DataFrame(columns=COLUMNS[name]) for name in ("messages", "confusion", "curves")]
    return Results(run, fits[[*FIT, *METRICS]], fits.drop(columns=list(METRICS)), *empty)


# A user's method that logs each fit. The environment tells it when to misbehave.
WITNESS = """
import os, pathlib, signal, time
from sklearn.naive_bayes import GaussianNB

class Witness(GaussianNB):
    def fit(self, X, y):
        log = pathlib.Path(os.environ["WITNESS_LOG"])
        with log.open("a") as stream:
            stream.write(f"{os.getpid()}\\n")
        if len(log.read_text().split()) >= int(os.environ.get("WITNESS_DIES_AT", 10**9)):
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(float(os.environ.get("WITNESS_SLEEPS", 0)))
        return super().fit(X, y)
"""


def write_method(folder, name, code, target):
    (folder / "algorithms").mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.py").write_text(code)
    (folder / f"algorithms/{name}.yaml").write_text(f"{name}:\n  _target_: {name}.{target}\n")


def start_command(*arguments, cwd, **environment):
    """`uscboost` as a process of its own."""
    return subprocess.Popen(
        [sys.executable, "-m", "uscboost", *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell that started the tests in the background has told them to ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def wait_until(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.02)


def typeset(latex, folder):
    """The text of each page that these tables make in an article. Nothing may overflow."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    preamble = r"\documentclass[a4paper]{article}\usepackage{booktabs,longtable,graphicx}"
    source = rf"{preamble}\begin{{document}}" + f"\n{latex}" + r"\end{document}"
    (folder / "paper.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
    assert "Float too large" not in done.stdout
    return [page.extract_text() for page in PdfReader(folder / "paper.pdf").pages]
