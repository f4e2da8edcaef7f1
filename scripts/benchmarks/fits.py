"""Our estimators beside the libraries', and on shapes of data that could slow them."""

import tracemalloc

import imblearn.ensemble
import numpy as np
import pandas as pd
import sklearn.ensemble
from lightgbm import LGBMClassifier
from scipy.stats import gmean
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import uscboost
from benchmarks.tools import seconds, show, synthetic
from uscboost.cli.compose import Composer, to_values
from uscboost.cli.settings import read_settings


def contenders(threads=1):
    """All with 10 rounds of depth 5."""
    ours = uscboost.CARTClassifier(5, n_jobs=threads)
    theirs = DecisionTreeClassifier(max_depth=5)
    common = {"n_estimators": 10, "random_state": 0}
    return {
        "AdaBoost": uscboost.AdaBoostClassifier(ours, **common),
        "USCBoost": uscboost.USCBoostClassifier(ours, **common),
        "RUSBoost": uscboost.RUSBoostClassifier(**common),
        "sklearn": sklearn.ensemble.AdaBoostClassifier(theirs, **common),
        "imblearn": imblearn.ensemble.RUSBoostClassifier(theirs, **common),
        "LightGBM": LGBMClassifier(
            max_depth=5, num_leaves=32, n_jobs=threads, verbose=-1, **common
        ),
    }


def measure(X, y, budget):
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=0.2, stratify=y, random_state=0
    )
    rows = {}
    with threadpool_limits(1):
        for name, model in contenders().items():
            rows[name] = {
                "fit ms": 1000 * seconds(model.fit, X_train, y_train, budget=budget),
                "predict ms": 1000 * seconds(model.predict, X_test, budget=budget / 4),
                "rounds": len(getattr(model, "estimators_", range(10))),
                "F1": f1_score(y_test, model.predict(X_test)),
            }
        # imbalanced-learn's RUSBoost often gives up early, after one tree more than it keeps.
        rounds = min(10, rows["imblearn"]["rounds"] + 1)
        for name in ("USCBoost", "RUSBoost"):
            model = contenders()[name].set_params(n_estimators=rounds)
            rows[name]["fit ms, its rounds"] = 1000 * seconds(
                model.fit, X_train, y_train, budget=budget
            )
    return pd.DataFrame(rows).T


def ratios(times):
    fit, predict = times["fit ms"], times["predict ms"]
    return {
        "sklearn/AdaBoost": fit["sklearn"] / fit["AdaBoost"],
        "imblearn/USCBoost": fit["imblearn"] / fit["USCBoost"],
        "imblearn/RUSBoost": fit["imblearn"] / fit["RUSBoost"],
        "(same rounds) USCBoost": fit["imblearn"] / times.loc["USCBoost", "fit ms, its rounds"],
        "(same rounds) RUSBoost": fit["imblearn"] / times.loc["RUSBoost", "fit ms, its rounds"],
        "LightGBM/AdaBoost": fit["LightGBM"] / fit["AdaBoost"],
        "predict sklearn/AdaBoost": predict["sklearn"] / predict["AdaBoost"],
    }


def small():
    """The ten datasets, one thread."""
    times = {}
    for dataset in read_settings(to_values(Composer().compose([]))).study.datasets:
        X = pd.get_dummies(dataset.features).to_numpy(np.float32)
        times[dataset.key] = measure(np.ascontiguousarray(X), dataset.labels, 0.4)
    for column in ("fit ms", "F1", "rounds"):
        show(column, pd.DataFrame({key: frame[column] for key, frame in times.items()}).T)
    table = pd.DataFrame({key: ratios(frame) for key, frame in times.items()}).T
    table.loc["geometric mean"] = gmean(table)
    show("Ratios of time", table, 1)


def large():
    """200,000 training rows of 30 columns, 2% minority."""
    X, y = synthetic(250_000)
    times = measure(X, y, 3)
    show("One thread", times)
    show("Ratios of time", pd.Series(ratios(times)), 1)
    models = contenders(threads=2)
    two = {
        n: seconds(models[n].fit, X[:200_000], y[:200_000], budget=2)
        for n in ("AdaBoost", "LightGBM")
    }
    show("Two threads, fit ms", 1000 * pd.Series(two), 0)


def scale():
    """From 100,000 rows to 1,000,000."""
    X, y = synthetic(1_000_000)
    rows = {}
    for name in ("AdaBoost", "USCBoost", "RUSBoost"):
        model = contenders()[name]
        short, long = (seconds(model.fit, X[:n], y[:n], budget=4) for n in (100_000, 1_000_000))
        tracemalloc.start()  # numpy and numba both report their arrays to it
        model.fit(X, y)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        rows[name] = {
            "100k s": short,
            "1M s": long,
            "ratio": long / short,
            "memory/input": peak / X.nbytes,
        }
    show("Time and extra peak memory", pd.DataFrame(rows).T)


def with_gaps(rows, categories):
    rng = np.random.default_rng(0)
    X, codes = pd.DataFrame(rng.normal(size=(rows, 5))), rng.integers(categories, size=rows)
    y = X[0] + rng.normal(size=categories)[codes] + rng.normal(size=rows) > 2.2
    X = X.add_prefix("v").assign(kind=pd.Categorical(codes))
    return X.mask(rng.random(X.shape) < 0.2), y


def shapes():
    """Each case against an easier one."""
    rng, rus = np.random.default_rng(0), contenders()["RUSBoost"]
    stripes = [(np.arange(n)[:, None], np.arange(n) // 50 % 2) for n in (10_000, 40_000)]
    numbers, few = pd.DataFrame(rng.integers(3, size=(100, 600))), np.arange(100) % 4 == 0
    X, y = with_gaps(4500, 8)
    mixed = X.fillna({"kind": 0}).fillna(0).assign(other=pd.Categorical(rng.integers(5, size=4500)))
    cases = {
        "C4.5 on stripes, 10,000 and 40,000 rows": [
            (uscboost.C45Classifier().fit, *data) for data in stripes
        ],
        "RUSBoost with gaps, 5,000 x 200 categories and 50,000 x 2,000": [
            (rus.fit, *with_gaps(*size)) for size in [(5000, 200), (50_000, 2000)]
        ],
        "compare on 100 x 600, numbers and text": [
            (uscboost.compare, table, few) for table in (numbers, numbers.map("abc".__getitem__))
        ],
        "4,500 rows with nominal columns, AdaBoost and SMOTEBoost": [
            (model.fit, mixed, y)
            for model in (contenders()["AdaBoost"], uscboost.SMOTEBoostClassifier(random_state=0))
        ],
    }
    with threadpool_limits(1):
        times = {name: [seconds(*work, budget=2) for work in pair] for name, pair in cases.items()}
    table = pd.DataFrame(times, ["easier s", "harder s"]).T
    show("One thread", table.assign(ratio=table["harder s"] / table["easier s"]), 3)
