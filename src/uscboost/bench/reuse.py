"""Add a stored run's algorithms to a new run, without fitting them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from uscboost.bench.results import CELL, COLUMNS, Results
from uscboost.bench.study import Study
from uscboost.errors import InputError

REUSED = "§"  # after the titles of such algorithms


def reusable(folder: Path, study: Study) -> Results:
    """The stored results on the study's datasets, of the algorithms that it lacks."""
    stored = Results.read(folder)
    if difference := _difference(stored, study):
        raise InputError(f"The results in {folder} cannot be reused: {difference}")
    fresh, taken = {a.key for a in study.algorithms}, {a.title for a in study.algorithms}
    entries = [
        entry | {"title": f"{entry['title'].removesuffix(f' {REUSED}')} {REUSED}", "reused": True}
        for entry in stored.run["algorithms"]
        if entry["base"] not in fresh and entry["title"] not in taken
    ]
    wanted = {"dataset": [d.key for d in study.datasets], "algorithm": [e["key"] for e in entries]}
    frames = {name: getattr(stored, name) for name in [*COLUMNS, "details"]}
    frames = {name: frame[frame[CELL].isin(wanted).all(axis=1)] for name, frame in frames.items()}
    return replace(stored, run=stored.run | {"algorithms": entries}, **frames)


def joined(fresh: Results, stored: Results) -> Results:
    """Stored times are left out, since another machine may have measured them."""
    fresh = replace(fresh, folds=fresh.folds.assign(reused=False))
    stored = replace(stored, folds=stored.folds.assign(reused=True))
    frames = {}
    for name in ("folds", "messages", "confusion", "curves", "details"):
        new, old = getattr(fresh, name), getattr(stored, name)
        both = pd.concat([new, old.reindex(columns=new.columns)]) if len(old) else new
        frames[name] = both.sort_values(CELL, kind="stable", ignore_index=True)
    run = fresh.run | {"reused_versions": stored.run["versions"]}
    run["algorithms"] = [*fresh.run["algorithms"], *stored.run["algorithms"]]
    return replace(fresh, run=run, **frames)


def _difference(stored: Results, study: Study) -> str:
    if study.goal or stored.run.get("goal"):
        return "a run with a goal blends its own fits."
    old: dict[str, Any] = {"threshold": "default"} | stored.run["protocol"]
    new = study.cv.describe() | {"threshold": study.threshold}
    if study.threshold == "tuned" or "tuned" in stored.folds or study.is_one_split:
        old["metric"], new["metric"] = stored.run["metric"], study.metric
    for key in dict.fromkeys([*old, *new]):
        if old.get(key) != new.get(key):
            name = f"cv.{key}" if key in ("folds", "repeats", "splitter") else key
            return f"they have {name}={old.get(key)}, and this run has {new.get(key)}."
    if study.metric not in stored.run["metrics"]:
        return f"they did not measure {study.metric}."
    entries = {entry["key"]: entry for entry in stored.run["datasets"]}
    for entry in study.described_datasets():
        if not (earlier := entries.get(entry["key"])):
            return f"they lack the dataset {entry['key']}."
        if earlier["checksum"] != entry["checksum"]:
            return f"their {entry['key']} has other content."
        if earlier.get("splits", entry["splits"]) != entry["splits"]:  # format 1 has no digest
            return f"their {entry['key']} was cut into other folds."
    return ""
