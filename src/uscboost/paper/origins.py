"""Count USCBoost's wins for every combination of its readings with those of the baselines."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np
import pandas as pd

from uscboost.analysis.scores import DIGITS, Scores
from uscboost.analysis.sweeps import settings_of
from uscboost.arrays import Array
from uscboost.bench.results import Results
from uscboost.paper.baselines import SELECTIONS, SETS
from uscboost.paper.datasets import TEN, keys_in, papers_part
from uscboost.paper.statements import (
    BASELINES,
    F1_GAPS,
    WINS_CLAIMED,
    resampled,
    wins,
    wins_needed,
)

ROLES = ("uscboost", *BASELINES)
WEAKEST = "The weakest of each"
_RUSBOOST_TREES = {"rusboost": "C4.5", "rusboost_entropy": "entropy", "rusboost_cart": "Gini"}
_SUFFIXES = {"shuffled": "", "unshuffled": "[shuffle=False]"}  # of a dataset's key


@dataclass(frozen=True, eq=False)
class Origins:
    results: Results
    datasets: list[str]
    readings: dict[str, pd.DataFrame]  # for each role, a row for each variant, with its choices

    @classmethod
    def of(cls, results: Results) -> Self | None:
        """None unless all four algorithms ran on some of the ten datasets, without failures."""
        datasets = [key for key in TEN if key in keys_in(results)]
        if not (datasets and set(ROLES) <= set(results.algorithms.index)) or len(results.failures):
            return None
        entries = results.algorithms
        readings = {role: settings_of(entries, role) for role in ROLES}
        trees = [
            settings_of(entries, key).assign(tree=tree) for key, tree in _RUSBOOST_TREES.items()
        ]
        readings["rusboost"] = pd.concat(tree for tree in trees if len(tree))
        for role in BASELINES:
            readings[role] = readings[role].add_prefix(f"{role}_")
        return cls(papers_part(results), datasets, readings)

    @cached_property
    def keys(self) -> pd.DataFrame:
        """A row for each combination: its kind of folds, and the variant in each role."""
        present = self.results.datasets.index
        kinds = [kind for kind, end in _SUFFIXES.items() if self.datasets[0] + end in present]
        combinations = product(kinds, *(self.readings[role].index for role in ROLES))
        return pd.DataFrame(combinations, columns=["folds", *ROLES])

    @cached_property
    def choices(self) -> pd.DataFrame:
        chosen = [self.readings[role].loc[self.keys[role]].reset_index(drop=True) for role in ROLES]
        return pd.concat([self.keys[["folds"]], *chosen], axis=1).astype(str)

    @cached_property
    def overall(self) -> dict[str, Array]:
        """Each combination's wins and claims, from the means over all repeats."""
        return self._judged(lambda metric, role: self._runs(metric, role).mean(axis=-1))

    @cached_property
    def singles(self) -> dict[str, Array]:
        """The same with a column for each repeat, judged by itself as the paper's one run was."""
        return self._judged(self._runs)

    @property
    def table(self) -> pd.DataFrame:
        """origins.csv."""
        shares = {f"{c}_single_runs": self.singles[c].mean(axis=1) for c in ("c1", "c2", "both")}
        whole = {name: values.astype(int) for name, values in self.overall.items()}
        return self.choices.assign(**whole, **shares)

    def effects(self) -> pd.DataFrame:
        """A row for each value of each choice. The choice that moves the counts most is first."""
        table, blocks = self.table, []
        for choice in self.choices.columns[self.choices.nunique() > 1]:
            groups = table.groupby(choice, sort=False)
            block = groups[["f1_wins", "gmean_wins"]].mean()
            moves = (block.max() - block.min()).mean()
            block = block.assign(matches=groups["both"].sum(), choice=choice, moves=moves)
            blocks.append(block.rename_axis("value").reset_index())
        blocks.sort(key=lambda block: -block["moves"].iloc[0])
        return pd.concat(blocks, ignore_index=True) if blocks else pd.DataFrame()

    @cached_property
    def baselines(self) -> pd.DataFrame:
        """A row for each baseline's variant: its means, how far below ours, and its matches."""
        blocks = []
        for role in BASELINES:
            block = pd.DataFrame({"role": role}, self.readings[role].index)
            for metric in WINS_CLAIMED:
                means = Scores.of(self.results, metric).means.loc[self.datasets].mean()
                block[metric], block[f"{metric}_change"] = means, means - means[role]
            matching = self.keys.loc[self.overall["both"], role].value_counts()
            blocks.append(block.assign(matches=matching.reindex(block.index, fill_value=0)))
        return pd.concat(blocks).rename_axis("algorithm")

    def ladder(self) -> pd.DataFrame:
        """The wins against each named set of baselines, on shuffled folds."""
        strength = self.baselines["f1"] + self.baselines["gmean"]
        weakest = tuple(strength.groupby(self.baselines["role"], sort=False).idxmin())
        known, rows = set(self.results.algorithms.index), []
        for (name, rivals), (selection, key), metric in product(
            (SETS | {WEAKEST: weakest}).items(), SELECTIONS.items(), WINS_CLAIMED
        ):
            if {key, *rivals} <= known:
                scores = Scores.of(self.results, metric).select(self.datasets, [key, *rivals])
                count = resampled(scores.by_repeat, lambda m: wins(m[:, :1], m[:, 1:])[0])
                against = (self.keys[["folds", *BASELINES]] == ["shuffled", *rivals]).all(axis=1)
                of_readings = self.overall[f"{metric}_wins"][against]
                row = {"baselines": name, "selection": selection, "metric": metric}
                row |= {"wins": count.value, "low": count.low, "high": count.high}
                rows.append(row | {"fewest": of_readings.min(), "most": of_readings.max()})
        return pd.DataFrame(rows)

    def _runs(self, metric: str, role: str) -> Array:
        """Datasets by combinations by repeats."""
        scores, ends = Scores.of(self.results, metric), self.keys["folds"].map(_SUFFIXES)
        rows = np.array([scores.datasets.get_indexer(key + ends) for key in self.datasets])
        return np.asarray(scores.by_repeat[rows, scores.algorithms.get_indexer(self.keys[role])])

    def _judged(self, value: Callable[[str, str], Array]) -> dict[str, Array]:
        """By the rules of claims.py, on the means alone: a paper prints no interval."""
        found, n = {}, len(self.datasets)
        for metric in WINS_CLAIMED:
            ours, *theirs = (value(metric, role) for role in ROLES)
            found[f"{metric}_wins"] = wins(ours[:, None], np.stack(theirs, axis=1))[0]
        found["c1"], found["c2"] = (found[f"{m}_wins"] >= wins_needed(m, n) for m in WINS_CLAIMED)
        found["both"] = found["c1"] & found["c2"]
        gaps = (value("accuracy", "uscboost") - value("accuracy", "adaboost")).round(DIGITS)
        found["c3"] = (2 * (gaps <= 0).sum(axis=0) > n) & (gaps < 0).any(axis=0)
        for claim, (datasets, rival, low, high) in F1_GAPS.items():
            if set(datasets) <= set(self.datasets):
                rows = [self.datasets.index(key) for key in datasets]
                gaps = (value("f1", "uscboost") - value("f1", rival))[rows].round(DIGITS)
                found[claim.lower()] = ((low < gaps) & (gaps < high)).all(axis=0)
        return found
