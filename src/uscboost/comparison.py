"""What `uscboost.compare` returns."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import pandas as pd
from sklearn.pipeline import Pipeline

from uscboost.analysis.standing import leaderboard, standing
from uscboost.bench.results import Results
from uscboost.bench.study import Study
from uscboost.bench.training import Training
from uscboost.saved_model import best_key, decide, refit


@dataclass(frozen=True, eq=False)
class Comparison:
    """What `compare` measured. A notebook shows the report, and with a goal `print` the answer.

    Attributes
    ----------
    leader : str or None
        The best algorithm on the metric. None if every algorithm had a fit that failed.
    alike : list of str
        The algorithms that do not differ significantly from the leader.
    leaderboard : DataFrame
        Each algorithm's means over the folds, and its pooled F1 and G-mean, best first.
    folds : DataFrame
        A row for each fit, as in `folds.csv`.
    confusion : DataFrame
        Test rows by true and predicted class, summed over each algorithm's fits.
    messages : DataFrame
        The errors and warnings of fits.
    notes : tuple of str
        What was understood of the data.
    scores : DataFrame
        The score of each test row in each fit, as in `scores.parquet`.
    model : Pipeline
        The model to use, fitted on all rows. It takes X as `compare` did, and predicts your labels.
    """

    leader: str | None
    alike: list[str]
    leaderboard: pd.DataFrame
    folds: pd.DataFrame
    confusion: pd.DataFrame
    messages: pd.DataFrame
    notes: tuple[str, ...]
    scores: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    _run: tuple[Study, Results] | None = field(default=None, repr=False)

    @classmethod
    def _of(cls, study: Study, results: Results, final: Training) -> Self:
        state = standing(results, study.metric)
        made = cls(
            state.leader if state else None,
            state.alike if state else [],
            leaderboard(results),
            # Copies, so that a user's edits reach neither the report nor the choice of a model.
            results.folds.copy(),
            results.confusion.copy(),
            results.messages.copy(),
            study.datasets[0].notes,
            results.row_scores.frame() if results.row_scores else pd.DataFrame(),
            (study, results),
        )
        if (model := decide(study, results, final)) is not None:
            vars(made)["model"] = model
        return made

    @cached_property
    def model(self) -> Pipeline:
        """The leader or, with a goal, the blend unless another is better beyond chance."""
        study, results = self._fitted()
        if (key := best_key(study, results)) is None:
            raise ValueError("No algorithm finished every fold, so there is no model.")
        return refit(study, key)

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write the results folder, as `uscboost compare --out` does.

        Parameters
        ----------
        folder : str or path
            Made if it does not exist. Earlier results in it are replaced.

        Returns
        -------
        Path
            The report's page.
        """
        from uscboost.report.build import write_results

        return (
            write_results(self._fitted()[1], Path(folder).expanduser(), None, {})[0] / "report.html"
        )

    def __str__(self) -> str:
        """With a goal, the answer: `leader` alone would not say which model to use, or whether."""
        from uscboost.report.finding import finding

        if self._run is None or not self._run[0].goal:
            return repr(self)
        results = self._run[1]
        with TemporaryDirectory() as folder:
            results.write_frames(Path(folder))
            return "\n\n".join(finding(replace(results, folder=Path(folder)), []))

    def _repr_html_(self) -> str | None:
        """In a frame, so that the page's style and the notebook's leave each other alone."""
        if self._run is None:
            return None
        with TemporaryDirectory() as folder:
            page = self.save(folder).read_text(encoding="utf-8")
        return f'<iframe srcdoc="{escape(page)}" style="width:100%;height:40em;border:0"></iframe>'

    def __getstate__(self) -> dict[str, Any]:
        """The run holds the user's data and an open file."""
        return vars(self) | {"_run": None}

    def _fitted(self) -> tuple[Study, Results]:
        if self._run is None:
            raise ValueError(
                "A copy or a pickle keeps only the tables, and a model already asked for."
            )
        return self._run
