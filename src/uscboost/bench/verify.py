"""Compare a fresh run with a stored one."""

import numpy as np
import pandas as pd

from uscboost.bench.results import CELL, FIT, Results

_ROUNDING = 1e-9


def differing_cells(stored: Results, fresh: Results) -> list[str]:
    """A line for each dataset and algorithm whose fits are not the same in both."""
    both = stored.folds.merge(fresh.folds, "outer", FIT, suffixes=("", " now"), indicator=True)
    differs = pd.DataFrame({"presence": both["_merge"] != "both"})
    for name in stored.folds.columns.intersection(fresh.folds.columns).difference(FIT, sort=False):
        old, new = both[name], both[f"{name} now"]
        if old.dtype.kind in "if" and new.dtype.kind in "if":
            differs[name] = ~np.isclose(old.astype(float), new.astype(float), 0, _ROUNDING, True)
        else:
            differs[name] = old.fillna("") != new.fillna("")
    lines = []
    for (dataset, algorithm), rows in both[differs.any(axis=1)].groupby(CELL):
        first, name = rows.iloc[0], differs.loc[rows.index[0]].idxmax()
        if name == "presence":
            change = (
                "is only in the " + ("stored" if first["_merge"] == "left_only" else "new") + " run"
            )
        else:
            change = f"has {name} {first[name]} stored and {first[f'{name} now']} now"
        lines.append(
            f"{dataset} / {algorithm}: {len(rows)} of its fits differ; "
            f"repeat {first['repeat']}, fold {first['fold']} {change}"
        )
    return lines


def differing_inputs(stored: Results, fresh: Results) -> list[str]:
    """A line for each library version and dataset that is not the same in both."""
    old, new = (
        results.run["versions"]
        | {f"data of {key}": text[:12] for key, text in results.datasets["checksum"].items()}
        for results in (stored, fresh)
    )
    return [
        f"{name}: {old.get(name, 'none')} stored, {new.get(name, 'none')} now"
        for name in sorted(old.keys() | new.keys())
        if old.get(name) != new.get(name)
    ]
