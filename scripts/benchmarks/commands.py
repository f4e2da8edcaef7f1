"""Whole commands, from their start to their report."""

import compileall
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from sklearn.model_selection import cross_val_predict

from benchmarks.tools import command, show, synthetic

SCRIPTS = Path(__file__).resolve().parent.parent
PEERS, RELEASE = SCRIPTS / "peers", "fd13088"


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


def release():
    """Short runs, against the release that RELEASE names."""
    tiny = "run datasets=[haberman] cv.repeats=1 cache=null".split()
    with tempfile.TemporaryDirectory() as name:
        old = Path(name, "uscboost")
        old.mkdir()
        for tree, place in {"src/uscboost": "", "conf": "conf/", "datasets": "datasets/"}.items():
            archive = ["git", "archive", f"--prefix={place}", f"{RELEASE}:{tree}"]
            files = subprocess.run(archive, cwd=SCRIPTS.parent, capture_output=True, check=True)
            subprocess.run(["tar", "-x", "-C", old], input=files.stdout, check=True)
        compileall.compile_dir(old, quiet=1)
        times = {}
        for side, path in {"release": name, "now": ""}.items():
            own = {"PYTHONPATH": path, "NUMBA_CACHE_DIR": f"{name}/{side}-compiled"}
            out, paper = f"out={name}/{side}", ["run", f"cache={name}/{side}-cache"]
            first, *warm = (command(*tiny, out, **own)[0] for _ in range(4))
            _, *cached = (command(*paper, out, **own)[0] for _ in range(3))
            times[side] = {"20 tiny fits": min(warm), "the paper, cached": min(cached)}
            times[side]["the first compile"] = first - min(warm)
    table = pd.DataFrame(times)
    show("Seconds", table.assign(ratio=table["now"] / table["release"]))
