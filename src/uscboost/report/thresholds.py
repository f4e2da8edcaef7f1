"""A run with tuned thresholds, beside the same fits at their default ones."""

from pathlib import Path

import pandas as pd

from uscboost.analysis.scores import Scores, by_family, is_best
from uscboost.bench.metrics import METRICS
from uscboost.bench.results import Results
from uscboost.bench.threshold import BOTH_WAYS
from uscboost.csv_text import write_csv
from uscboost.report.document import Cell, Part, Section, Table, cell, frame_table
from uscboost.report.facts import is_single, marked_titles, marks_note, mean_of
from uscboost.report.figures import is_crowded

_WAYS = ("default", "tuned")


def thresholds_section(results: Results, folder: Path) -> Section | None:
    if not results.has_tuned_thresholds:
        return None
    means = threshold_means(results)
    if means.empty:
        return None
    write_csv(means.reset_index(), folder / "thresholds.csv", digits=6)
    columns = {"title": ("Algorithm", "")}
    for metric in BOTH_WAYS:
        title = METRICS[metric].title
        columns |= {f"{metric}_{way}": (f"{title}, {way}", ".3f") for way in _WAYS}
    note = (
        "Both are the same fitted models. Each metric has its own tuned threshold, chosen on inner "
        "folds of the training fold."
    )
    parts: list[Part] = [frame_table("", means.join(results.algorithms["title"]), columns, note)]
    if is_crowded(results):
        parts = []  # the leaderboard has these columns
    elif not is_single(results):
        parts += [_side_by_side(results, metric) for metric in ("f1", "gmean")]
    return Section("Default and tuned thresholds", parts, _finding(results, means))


def threshold_means(results: Results) -> pd.DataFrame:
    """A row for each ranked algorithm, with means over the families and wins over the datasets."""
    columns: dict[str, pd.Series] = {}
    for name in (f"{metric}_{way}" for metric in BOTH_WAYS for way in _WAYS):
        means = Scores.main(results, name).complete().means
        columns |= {name: by_family(means, results).mean(), f"{name}_wins": is_best(means).sum()}
    return pd.DataFrame(columns).rename_axis("algorithm")


def _finding(results: Results, means: pd.DataFrame) -> str:
    sentences, titles = [], results.algorithms["title"]
    for metric in ("f1", "gmean"):
        default, tuned = (_range(means[f"{metric}_{way}"], titles) for way in _WAYS)
        sentences.append(
            f"{mean_of(results, METRICS[metric].title)} is {default} at the default thresholds, "
            f"and {tuned} at tuned ones."
        )
    return " ".join(sentences)


def _range(means: pd.Series, titles: pd.Series) -> str:
    if len(means) == 1:
        return f"{means.max():.3f}"
    return f"{means.min():.3f} to {means.max():.3f} ({titles[means.idxmax()]})"


def _side_by_side(results: Results, metric: str) -> Table:
    halves = [Scores.main(results, f"{metric}_{way}").means for way in _WAYS]
    means, best = pd.concat(halves, axis=1), pd.concat(map(is_best, halves), axis=1)
    titles = results.algorithms.loc[halves[0].columns, "title"]
    rows = [
        [Cell(name), *(cell(mean, bold=bold) for mean, bold in zip(*row, strict=True))]
        for name, *row in zip(
            marked_titles(results)[means.index], means.to_numpy(), best.to_numpy(), strict=True
        )
    ]
    footer = [[Cell(f"Wins, of {len(means)}"), *(cell(count, "d") for count in best.sum())]]
    header = ["Dataset", *titles, *(f"{title}, tuned" for title in titles)]
    note = f"The best of each half is in bold. {marks_note(results)}"
    title = f"{METRICS[metric].title}, at the default threshold and tuned"
    return Table(title, header, rows, footer, note)
