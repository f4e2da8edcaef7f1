"""Speed and memory beside peer libraries, in one run.

Usage: python scripts/benchmark.py [PART ...]     (default: all; see PARTS)
Every figure is from a warm compile cache. docs/speed.md explains the method.
"""

import os
import platform
import subprocess
import sys
import tempfile
import time
import tracemalloc
import warnings
from contextlib import suppress
from pathlib import Path

import imblearn.ensemble
import numpy as np
import pandas as pd
import psutil
import sklearn.ensemble
from lightgbm import LGBMClassifier
from scipy.stats import gmean
from sklearn.datasets import make_classification
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict, train_test_split
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import uscboost
from uscboost.cli.compose import Composer, to_values
from uscboost.cli.settings import read_settings

PEERS = Path(__file__).resolve().parent / "peers"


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


def seconds(work, *arguments, budget=0.5):
    """The best of as many runs as fit in the budget: other load only ever adds time."""
    times = []
    while sum(times) < budget:
        started = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - started)
    return min(times)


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


def synthetic(rows, minority=0.02):
    X, y = make_classification(
        rows, 30, n_informative=15, weights=[1 - minority], flip_y=0, random_state=0
    )
    return np.ascontiguousarray(X, np.float32), y


def show(title, frame, digits=2):
    print(f"{title}\n{frame.round(digits).to_string()}\n", flush=True)


def command(*arguments):
    """The wall time of one of our commands, and the peak memory (MB) of it and its workers."""
    started, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([sys.executable, "-m", "uscboost", *map(str, arguments)], **quiet)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children()]))
            process.wait(0.1)
    if process.returncode:
        raise SystemExit(f"uscboost {' '.join(map(str, arguments))} failed")
    return time.perf_counter() - started, peak / 2**20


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


def reproduce():
    """The paper's experiment, whole, against the same fits on scikit-learn's trees."""
    peers = ["-cd", PEERS, "algorithms=[peer_adaboost,peer_adacost,peer_rusboost,peer_uscboost]"]
    with tempfile.TemporaryDirectory() as folder:
        ours = command("run", f"out={folder}/ours", f"cache={folder}/cache")[0]
        theirs = command("run", *peers, f"out={folder}/peers", "cache=null")[0]
        cached = command("run", f"out={folder}/ours", f"cache={folder}/cache")[0]
        redrawn = command("report", f"{folder}/ours")[0]
        peer_fits = pd.read_csv(f"{folder}/peers/timings.csv")[["fit_seconds", "predict_seconds"]]
    times = {
        "ours": ours,
        "peers": theirs,
        "peers/ours": theirs / ours,
        "peers' fit and predict alone, per core": peer_fits.sum(axis=None) / os.cpu_count(),
        "fully cached": cached,
        "start-up and drawing (report)": redrawn,
        "cached less that": cached - redrawn,
        "--help": command("--help")[0],
    }
    show("Seconds", pd.Series(times))


def overhead():
    """100,000 fits of a classifier that does nothing, cached as they finish."""
    with tempfile.TemporaryDirectory() as folder:
        plan = ["run", "-cd", PEERS, "datasets=[haberman]", "algorithms=[idle]", "cv.repeats=200"]
        plan += [
            f"+sweep.idle.variant={list(range(100))}",
            f"out={folder}/out",
            f"cache={folder}/cache",
        ]
        elapsed, memory = command(*plan, "n_jobs=1")
        two_workers = command(*plan, "n_jobs=2", "seed=1")[0]
    figures = {
        "ms a fit, one process": elapsed / 100,
        "MB": memory,
        "ms a fit, two workers": two_workers / 100,
    }
    show("Everything included", pd.Series(figures))


def csv():
    """From a CSV of 285,000 x 30 with 0.17% positives to a report, on all cores."""
    X, y = synthetic(285_000, minority=0.0017)
    table = pd.DataFrame(X.astype(float).round(6)).add_prefix("v").assign(fraud=y)
    shops = np.random.default_rng(0).integers(50_000, size=len(y))
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(f"{folder}/plain.csv", index=False)
        table.assign(shop=[f"s{n}" for n in shops]).to_csv(f"{folder}/shops.csv", index=False)
        started = time.perf_counter()
        read = pd.read_csv(f"{folder}/plain.csv")
        labels = read.pop("fraud")
        cross_val_predict(LGBMClassifier(n_estimators=100, verbose=-1), read, labels, cv=5)
        peer = time.perf_counter() - started
        rows = {}
        for name, flags in {"plain": [], "shops": ["--keep", "shop"]}.items():
            arguments = [f"{folder}/{name}.csv", "--target", "fraud", "--out", f"{folder}/{name}"]
            elapsed, memory = command("compare", *arguments, *flags, "cv.repeats=1", "cache=null")
            rows[name] = {
                "s": elapsed,
                "pandas + LightGBM s": peer,
                "ratio": elapsed / peer,
                "MB": memory,
            }
    show("Without, and with, a column of 50,000 categories", pd.DataFrame(rows).T)


PARTS = {part.__name__: part for part in (small, large, scale, reproduce, overhead, csv)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        raise SystemExit(f"Unknown part {unknown.pop()}. Choose from: {', '.join(PARTS)}.")
    warnings.simplefilter("ignore")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    for model in contenders(threads=2).values():  # compile, or load what was compiled
        model.fit(*synthetic(10_000)).predict(synthetic(100)[0])
    for name in sys.argv[1:] or PARTS:
        print(f"== {name}: {PARTS[name].__doc__}\n")
        PARTS[name]()
