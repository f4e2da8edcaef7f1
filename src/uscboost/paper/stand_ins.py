"""USCBoost's wins if other datasets took the place of our six stand-ins."""

from itertools import product
from math import comb
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from uscboost.analysis.scores import Scores, originals
from uscboost.arrays import Array
from uscboost.bench.metrics import METRICS
from uscboost.bench.results import Results
from uscboost.csv_text import write_csv
from uscboost.paper.baselines import LIBRARY, OF_2020, OURS, SELECTIONS, SETS
from uscboost.paper.datasets import NAMED, STAND_INS, TEN, keys_in
from uscboost.paper.statements import ONLY_POSSIBLE, WINS_CLAIMED, wins
from uscboost.report.document import Part, Section, Table, frame_table

RIVALS = {OURS: "our baselines", LIBRARY: "the libraries' baselines", OF_2020: "those of 2020"}
_DRAWN = len(STAND_INS)
_SETTING = {"baselines": ("Against", ""), "selection": ("USCBoost's selection", "")}


def stand_ins_section(results: Results, folder: Path) -> Section | None:
    named = [key for name, key in keys_in(results).items() if name in NAMED]
    families = results.datasets.loc[originals(results.datasets), "family"]
    pool = families[~families.isin(families[named])]
    if len(named) < len(NAMED) or pool.nunique() < _DRAWN or len(results.failures):
        return None
    rows = [
        {"baselines": RIVALS[name], "selection": selection}
        | _summary(_won(results, [key, *SETS[name]]), named, pool)
        for name, (selection, key) in product(RIVALS, SELECTIONS.items())
        if {key, *SETS[name]} <= set(results.algorithms.index)
    ]
    if not rows:
        return None
    frame = pd.DataFrame(rows)
    write_csv(frame, folder / "stand_ins.csv", digits=6)
    method = (
        f"The four named datasets stay. Six are drawn from {len(pool)} others in {pool.nunique()} "
        "other families: six families at random, and one set of each. Shares are exact, over all "
        "such draws. The libraries' baselines are scikit-learn's AdaBoost, Fan's AdaCost and "
        "imbalanced-learn's RUSBoost; in 2020 the libraries boosted by SAMME.R. USCBoost keeps the "
        "heaviest majority rows, as the paper says, or draws them in proportion to their weight."
    )
    parts: list[Part] = [method, _overview(frame), *(_spread(frame, m) for m in WINS_CLAIMED)]
    title, found = "Other datasets in place of the stand-ins", _finding(frame)
    return Section(title, parts, found, page=[Section(title, [found, *parts])])


def chances(won: pd.DataFrame, families: pd.Series, drawn: int) -> Array:
    """The chance of i wins on one metric and j on the other, among sets of `drawn` families."""
    ways = np.zeros((drawn + 1,) * 3)  # by the families taken so far, and the two counts
    ways[0, 0, 0] = 1.0
    for _, sets in won.groupby(families):
        before = ways.copy()
        for i, j in sets.to_numpy(int):
            ways[1:, i:, j:] += before[:-1, : drawn + 1 - i, : drawn + 1 - j] / len(sets)
    return np.asarray(ways[drawn] / comb(families.nunique(), drawn))


def _won(results: Results, algorithms: list[str]) -> pd.DataFrame:
    """Datasets by metrics: is the first algorithm at least as good as the others?"""
    won = {}
    for metric in WINS_CLAIMED:
        means = Scores.of(results, metric).means[algorithms].to_numpy().T[None]
        won[metric] = wins(means[:, :1], means[:, 1:])[0]
    return pd.DataFrame(won, results.datasets.index)


def _summary(won: pd.DataFrame, named: list[str], pool: pd.Series) -> dict[str, Any]:
    joint, (i, j) = np.zeros((len(TEN) + 1,) * 2), won.loc[named].sum()
    joint[i : i + _DRAWN + 1, j : j + _DRAWN + 1] = chances(won.loc[pool.index], pool, _DRAWN)
    row = {"both": joint[WINS_CLAIMED["f1"] :, WINS_CLAIMED["gmean"] :].sum()}
    for other, (metric, claimed) in zip((1, 0), WINS_CLAIMED.items(), strict=True):
        shares = joint.sum(axis=other)
        row[f"{metric}_named"] = won.loc[named, metric].sum()
        row[f"{metric}_mean"] = shares @ np.arange(len(shares))
        row[f"{metric}_best"] = np.flatnonzero(shares).max()
        row[f"{metric}_reached"] = shares[claimed:].sum()
        row |= {f"{metric}_{count}": share for count, share in enumerate(shares)}
    return row


def _finding(frame: pd.DataFrame) -> str:
    sentences = ["We kept the four named datasets, and drew six others from other families."]
    for row in frame[frame["selection"] == "heaviest"].itertuples():
        sentences.append(
            f"Against {row.baselines}, USCBoost wins {row.f1_mean:.1f} on F1 and "
            f"{row.gmean_mean:.1f} on G-mean on average, and {row.f1_best} and {row.gmean_best} at "
            f"best; {row.both:.1%} of draws reach the paper's 6 and 9."
        )
    return " ".join([*sentences, ONLY_POSSIBLE])


def _overview(frame: pd.DataFrame) -> Table:
    columns = dict(_SETTING)
    for metric, claimed in WINS_CLAIMED.items():
        title = METRICS[metric].title
        columns |= {
            f"{metric}_named": (f"{title}: wins on the named", "d"),
            f"{metric}_mean": ("Mean wins", ".1f"),
            f"{metric}_best": ("Best choice", "d"),
            f"{metric}_reached": (f"Draws that reach {claimed}", ".1%"),
        }
    note = "The best choice is picked on the test folds, for each metric by itself."
    return frame_table("Wins, of ten", frame, columns | {"both": ("Both", ".1%")}, note)


def _spread(frame: pd.DataFrame, metric: str) -> Table:
    counts = {f"{metric}_{count}": (str(count), ".0%") for count in range(len(TEN) + 1)}
    title = f"Share of draws with each number of wins on {METRICS[metric].title}"
    return frame_table(title, frame, _SETTING | counts)
