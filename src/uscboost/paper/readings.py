"""How the paper's claims fare under every reading of what our copy leaves open."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from uscboost.analysis.scores import Scores
from uscboost.analysis.sweeps import settings_of
from uscboost.arrays import Array
from uscboost.bench.results import Results
from uscboost.paper.datasets import ALTERNATIVES, NAMED, STAND_INS, TEN, keys_in, papers_part
from uscboost.paper.statements import BASELINES, wins, wins_needed

CHOICES = ("selection", "normalize", "majority_cost", "error_on", "step")
CLAIM_OF = {"f1": "c1", "gmean": "c2"}


@dataclass(frozen=True)
class Setting:
    """The datasets on which, and the baselines against which, the readings are judged."""

    title: str
    datasets: Sequence[str]
    baselines: Sequence[str]

    def needed(self, metric: str) -> int:
        return wins_needed(metric, len(self.datasets))

    def swapping(self, title: str, old: str, new: str) -> "Setting":
        datasets, baselines = (
            [new if key == old else key for key in keys] for keys in (self.datasets, self.baselines)
        )
        return Setting(title, datasets, baselines)


@dataclass(frozen=True, eq=False)
class Readings:
    results: Results
    choices: pd.DataFrame  # a row for each reading, the default first
    main: Setting

    @classmethod
    def of(cls, results: Results) -> Self | None:
        """None unless the run sweeps USCBoost's readings beside a baseline, without failures."""
        if not keys_in(results):
            return None
        results = papers_part(results)
        choices = settings_of(results.algorithms, "uscboost")
        datasets = [key for key in TEN if key in results.datasets.index]
        baselines = [key for key in BASELINES if key in results.algorithms.index]
        swept = len(choices) > 1 and set(choices) <= set(CHOICES)
        if not (swept and datasets and baselines and results.failures.empty):
            return None
        title = (
            "The ten datasets" if len(datasets) == 10 else f"{len(datasets)} of the ten datasets"
        )
        return cls(results, choices.astype(str), Setting(title, datasets, baselines))

    @cached_property
    def scores(self) -> dict[str, Scores]:
        return {metric: Scores.of(self.results, metric) for metric in CLAIM_OF}

    @cached_property
    def table(self) -> pd.DataFrame:
        """readings.csv: a row for each reading."""
        table = self.choices.assign(default=self.choices.index == "uscboost")
        for suffix, setting in {"": self.main, **self._parts()}.items():
            for metric, claim in CLAIM_OF.items():
                overall, singles = self._wins(setting, metric)
                table[f"{metric}{suffix}"] = self.means(metric, setting.datasets, table.index)
                table[f"{metric}_wins{suffix}"] = overall
                table[f"{claim}_holds{suffix}"] = overall >= setting.needed(metric)
                table[f"{claim}_single_runs{suffix}"] = (singles >= setting.needed(metric)).mean(
                    axis=1
                )
        return table.rename_axis("algorithm")

    def means(self, metric: str, datasets: Sequence[str], algorithms: Sequence[str]) -> pd.Series:
        return self.scores[metric].means.loc[list(datasets), list(algorithms)].mean()

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """A row for each setting and claim: how often the claim's count is reached."""
        rows: list[dict[str, Any]] = []
        for setting in (self.main, *self._parts().values(), *self._alternatives()):
            for metric, claim in CLAIM_OF.items():
                (overall, singles), needed = self._wins(setting, metric), setting.needed(metric)
                rows.append(
                    {
                        "setting": setting.title,
                        "claim": claim.upper(),
                        "needed": needed,
                        "datasets": len(setting.datasets),
                        "default_wins": overall[0],
                        "most_wins": overall.max(),
                        "readings": (overall >= needed).sum(),
                        "share_of_readings": (overall >= needed).mean(),
                        "share_of_single_runs": (singles >= needed).mean(),
                    }
                )
        return pd.DataFrame(rows)

    def effects(self) -> pd.DataFrame:
        """For each value of each choice, its mean; and the choice's share of the variance."""
        blocks = []
        for choice in self.choices:
            groups = self.table.groupby(choice, sort=False)[list(CLAIM_OF)]
            explained = groups.transform("mean").var() / self.table[list(CLAIM_OF)].var()
            block = groups.mean().rename_axis("value").reset_index().assign(choice=choice)
            blocks.append(block.assign(**explained.add_suffix("_variance")))
        return pd.concat(blocks, ignore_index=True)

    def _wins(self, setting: Setting, metric: str) -> tuple[Array, Array]:
        """Each reading's wins over all repeats, and in each repeat by itself."""
        ours, theirs = (
            self.scores[metric].select(setting.datasets, keys).by_repeat
            for keys in (self.choices.index, setting.baselines)
        )
        return wins(np.mean(ours, axis=2), np.mean(theirs, axis=2)), wins(ours, theirs)

    def _parts(self) -> dict[str, Setting]:
        parts = {
            "_named": ("The named datasets alone", NAMED),
            "_stand_ins": ("The stand-ins alone", STAND_INS),
        }
        return {
            suffix: replace(self.main, title=title, datasets=present)
            for suffix, (title, keys) in parts.items()
            if (present := [key for key in keys if key in self.main.datasets])
        }

    def _alternatives(self) -> Iterator[Setting]:
        """Another reading of one baseline, or of one dataset's positive class."""
        for key, entry in self.results.algorithms.iterrows():
            replaces = "rusboost" if key == "rusboost_cart" else entry["base"]
            if key != replaces and replaces in self.main.baselines:
                yield self.main.swapping(f"Against {entry['title']}", replaces, key)
        titles = self.results.datasets["title"]
        for key, replaces in ALTERNATIVES.items():
            if key in titles and replaces in self.main.datasets:
                yield self.main.swapping(f"With {titles[key]}", replaces, key)
