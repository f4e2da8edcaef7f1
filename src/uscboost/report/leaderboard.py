"""The one leaderboard, and the numbers from which the page works it out for other choices."""

from typing import Any, NamedTuple

import pandas as pd

from uscboost.analysis.pooled import pooled
from uscboost.analysis.scores import Scores
from uscboost.analysis.standing import HEADLINE_METRICS, leaderboard, resamples
from uscboost.analysis.statistics import LEVEL
from uscboost.bench.metrics import METRICS
from uscboost.bench.results import Results
from uscboost.bench.threshold import BOTH_WAYS_METRICS
from uscboost.report.document import Cell, Explorer, Table, capitalized, cell, mean_cell
from uscboost.report.facts import (
    has_families,
    is_single,
    left_out,
    marked_titles,
    name_of_splits,
    protocol_text,
    reuse_note,
    tuning_note,
)
from uscboost.report.looks import look, places
from uscboost.report.tables import table2_frame, why_pooled, zero_cells

_WORTH_GROUPING = 7  # algorithms
_BY_FAMILY = "Datasets cut from one table are a family, and count once in means and ranks."


class _Column(NamedTuple):
    title: str
    digits: int = 3
    scale: int = 1


def leaderboard_table(results: Results, grouped: bool = True) -> Table:
    """Best first. An algorithm that failed too often to be ranked comes last, without numbers."""
    metric, board, columns = results.run["metric"], leaderboard(results), _columns(results)
    scores, titles = Scores.main(results, metric), results.algorithms["title"]
    board = board.reindex([*board.index, *scores.algorithms.drop(board.index)])
    shown = [("Algorithm", [Cell(titles[key]) for key in board.index])]
    if not is_single(results):
        shown.append((_rank_title(results), [cell(rank, ".2f") for rank in board["mean_rank"]]))
    for name, (title, digits, scale) in columns.items():
        if name == metric and is_single(results):
            cells = list(map(mean_cell, board[name], scores.spread.iloc[0][board.index]))
        else:
            cells = [cell(scale * mean, f",.{digits}f") for mean in board[name]]
        shown.append((title, cells))
        if name == metric and is_single(results) and len(results.detail("resample")):
            shown.append(("95% interval", _intervals(results, board[name])))
    if grouped and (groups := _groups(results, scores.algorithms)):
        shown.append(("Group", [Cell(groups[key]) for key in board.index]))
    header, cells_by_column = zip(*shown, strict=True)
    note = " ".join(filter(None, [_what_is_shown(results), left_out(results), _remarks(results)]))
    return Table("", header, list(zip(*cells_by_column, strict=True)), note=note)


def explorer(results: Results) -> Explorer:
    scores, columns = Scores.main(results, results.run["metric"]), _columns(results)
    counted, place = pooled(results), places(results)
    measures = {}
    for name, column in (_metric_columns(results) | columns).items():
        if name in results.metric_titles or name == "fit_seconds":
            means = Scores.main(results, name).means
        else:
            means = counted[name.removeprefix("pooled_")].loc[scores.datasets, scores.algorithms]
        values = (column.scale * means).round(10).astype(object).where(means.notna(), None)
        measures[name] = column._asdict() | {"values": values.to_numpy().tolist()}
    datasets = table2_frame(results).assign(title=marked_titles(results)[scores.datasets].array)
    groups, titles = _groups(results, scores.algorithms), results.algorithms["title"]
    data: dict[str, Any] = {
        "metric": results.run["metric"],
        "metrics": results.run["metrics"],
        "measures": measures,
        "columns": list(columns),
        "rankTitle": _rank_title(results),
        "note": " ".join(filter(None, [_BY_FAMILY * has_families(results), _remarks(results)])),
        "datasets": datasets[["title", "family", "imbalance_ratio"]].to_dict("records"),
        "algorithms": [
            {"title": titles[key], "group": groups.get(key, "")} | look(place[key])._asdict()
            for key in scores.algorithms
        ],
    }
    return Explorer(leaderboard_table(results), data)


def _intervals(results: Results, values: pd.Series) -> list[Cell]:
    """From the bootstrap of a lone test set."""
    ends = resamples(results, results.datasets.index[0]).quantile([LEVEL / 2, 1 - LEVEL / 2])
    shown = ends.reindex(columns=values.index).map(lambda end: cell(end).text)
    return [Cell(" to ".join(shown[key])) for key in values.index]


def _metric_columns(results: Results) -> dict[str, _Column]:
    return {name: _Column(capitalized(title)) for name, title in results.metric_titles.items()}


def _columns(results: Results) -> dict[str, _Column]:
    every = _metric_columns(results)
    metric, is_tuned = results.run["metric"], results.has_tuned_thresholds
    headline = [*BOTH_WAYS_METRICS, "average_precision", "brier"] if is_tuned else HEADLINE_METRICS
    names = [metric, *headline, *(name for name in every if name not in METRICS)]
    columns = {name: every[name] for name in names if name != f"{metric}_tuned"}
    if is_tuned:
        columns[metric] = _Column(f"{every[metric].title} (tuned)")
    elif len(zero_cells(results)):
        columns |= {f"pooled_{m}": _Column(f"Pooled {every[m].title}") for m in ("f1", "gmean")}
    return columns | {"fit_seconds": _Column("Fit (ms)", digits=1, scale=1000)}


def _rank_title(results: Results) -> str:
    return "Mean rank over families" if has_families(results) else "Mean rank"


def _groups(results: Results, keys: pd.Index) -> dict[str, str]:
    """Each algorithm's budget, or nothing where that would tell a reader nothing."""
    entries = results.algorithms.loc[keys]
    budgets = list(map(_budget, entries["budget"], entries["numbers"]))
    overridden = budgets != list(entries["budget"])
    if not overridden and (len(set(budgets)) < 2 or len(keys) < _WORTH_GROUPING):
        return {}
    return {key: capitalized(budget or "other") for key, budget in zip(keys, budgets, strict=True)}


def _budget(stated: str, numbers: dict[str, float]) -> str:
    """A config states the run's size of ensemble, which one algorithm may have overridden."""
    if "trees of depth" not in stated or "n_estimators" not in numbers:
        return stated
    depth = numbers.get("estimator__max_depth", numbers.get("max_depth"))
    size = f"{numbers['n_estimators']} trees of depth {depth}"
    if f"({size})" in stated or size == stated:
        return stated
    return size if depth else f"{numbers['n_estimators']} trees of any depth"


def _what_is_shown(results: Results) -> str:
    metric = results.run["metrics"][results.run["metric"]]
    title = metric["title"] + ", where lower is better" * (not metric["higher_is_better"])
    if is_single(results):
        repeated = results.run["protocol"]["repeats"] > 1
        spread = " ± is the standard deviation over the repeats." * repeated
        shown = "Means" if name_of_splits(results) else "Scores"
        return f"{shown} from {protocol_text(results)}, best first on {title}.{spread}"
    by_family = f" {_BY_FAMILY}" * has_families(results)
    return f"Means over the datasets. Ranks are on {title}.{by_family}"


def _remarks(results: Results) -> str:
    remarks = [why_pooled(results)] if "pooled_f1" in _columns(results) else []
    if results.has_tuned_thresholds:
        remarks = ["Each tuned metric has its own threshold, and times include the tuning."]
    remarks += filter(None, [tuning_note(results) * (not is_single(results)), reuse_note(results)])
    if cached := int(results.timings["cached"].sum()):
        remarks.append(f"{cached:,} of the times come from the cache, as an earlier run measured.")
    return " ".join(remarks)
