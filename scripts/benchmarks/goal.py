"""`compare --goal` beside CatBoost with its defaults."""

import tempfile
import time

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier
from sklearn.metrics import average_precision_score
from sklearn.model_selection import cross_val_predict, train_test_split

import uscboost
from benchmarks.tools import command, show, synthetic
from uscboost.analysis.statistics import t_interval
from uscboost.data.keel import load_keel


def catboost():
    return CatBoostClassifier(verbose=False, allow_writing_files=False)


def held_out(dataset, seed):
    X, y = dataset.features, dataset.labels
    train, test = train_test_split(np.arange(len(y)), test_size=0.4, stratify=y, random_state=seed)
    options = {"goal": "f1", "positive": 1, "folds": min(5, int(y[train].sum())), "n_jobs": -1}
    model = uscboost.compare(X.iloc[train], y[train], **options).model
    # The classes are 0 and 1, so the second column is the positive one's.
    ours, nominal = model.predict_proba(X.iloc[test])[:, 1], list(X.select_dtypes("category"))
    peer = catboost().fit(X.iloc[train], y[train], cat_features=nominal)
    theirs = peer.predict_proba(X.iloc[test])[:, 1]
    return {
        "ours": average_precision_score(y[test], ours),
        "CatBoost": average_precision_score(y[test], theirs),
        "probability/rate": ours.mean() / y[test].mean(),
    }


def quality():
    """Average precision on three 40% hold-outs of each set in KEEL's test families."""
    means = {
        (data.family, data.key): pd.DataFrame(held_out(data, seed) for seed in range(3)).mean()
        for data in load_keel("test")
    }
    sets = pd.DataFrame(means).T
    show("The model of goal=f1", sets, 3)
    table = sets.groupby(level=0).mean()
    gain = t_interval((table["ours"] - table["CatBoost"]).to_numpy())
    table.loc["mean"] = table.mean()
    show("By family", table, 3)
    print("Ours less CatBoost's: {:+.4f} (95% interval {:+.4f} to {:+.4f})".format(*gain))
    # No interval, since the sets of a family share their rows.
    print(f"As a mean over sets: {(sets['ours'] - sets['CatBoost']).mean():+.4f}\n")


def goal():
    """From a CSV to a report and a model, on all cores."""
    rows = {}
    for size, columns, minority in [(7000, 20, 0.06), (285_000, 30, 0.0017)]:
        X, y = synthetic(size, minority)
        table = pd.DataFrame(X[:, :columns].astype(float).round(6)).add_prefix("v")
        with tempfile.TemporaryDirectory() as folder:
            table.assign(fraud=y).to_csv(f"{folder}/t.csv", index=False)
            flags = ["--target", "fraud", "--goal", "cost:20", "--out", f"{folder}/out"]
            flags += ["--save-model", f"{folder}/model", "cache=null"]
            elapsed, memory = command("compare", f"{folder}/t.csv", *flags)
        rows[size] = {"s": elapsed, "MB": memory}
        if size < 10_000:
            started = time.perf_counter()
            cross_val_predict(catboost(), table, y, cv=5)
            rows[size]["over five folds of CatBoost"] = elapsed / (time.perf_counter() - started)
    show("By rows", pd.DataFrame(rows).T)
