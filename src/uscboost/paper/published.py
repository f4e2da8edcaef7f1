"""A reader's copy of the printed Table 3, shown beside ours."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from uscboost.analysis.scores import Scores
from uscboost.bench.metrics import METRICS
from uscboost.bench.results import Results
from uscboost.bench.study import Study
from uscboost.data.cells import Notation
from uscboost.data.columns import as_numbers
from uscboost.data.dataset import plain_name
from uscboost.data.files import read_file
from uscboost.data.spec import DatasetSpec
from uscboost.errors import InputError
from uscboost.report.document import Cell, Section, Table, cell
from uscboost.report.facts import marked_titles, marks_note

_FORM = "It needs the columns dataset and algorithm, and one or more of accuracy, f1 and gmean."


def read_published(path: Path, study: Study) -> list[dict[str, Any]]:
    """An entry for each number. A name that the study lacks is kept as it was written."""
    try:
        table = read_file(path, DatasetSpec(target="algorithm"))
        return _entries(table.frame.dropna(how="all"), Notation(table.decimal), study)
    except InputError as error:
        error.add_note(f"This is about published={path}, which takes no flags. {_FORM}")
        raise


def published_section(results: Results, folder: Path) -> Section | None:
    if not results.run.get("published"):
        return None
    entries, titles = results.run["published"], marked_titles(results)
    means = {metric: Scores.of(results, metric).means for metric in {e["metric"] for e in entries}}
    rows = []
    for entry in entries:
        dataset, algorithm, value = entry["dataset"], entry["algorithm"], entry["value"]
        ours = means[entry["metric"]].get(algorithm, {}).get(dataset, float("nan"))
        names = titles.get(dataset, dataset), results.algorithms["title"].get(algorithm, algorithm)
        labels = map(Cell, [*names, METRICS[entry["metric"]].title])
        rows.append([*labels, cell(value), cell(ours), cell(ours - value, "+.3f")])
    note = (
        "The published numbers are from your file, and we have not checked them. A dash marks a "
        f"dataset or algorithm that this run lacks. {marks_note(results)}"
    )
    header = ["Dataset", "Algorithm", "Metric", "Published", "Ours", "Ours less published"]
    return Section("The printed Table 3 beside ours", [Table("", header, rows, note=note)])


def _entries(frame: pd.DataFrame, notation: Notation, study: Study) -> list[dict[str, Any]]:
    metrics = {plain_name(name): key for key, m in METRICS.items() for name in (key, m.title)}
    frame = frame.rename(columns=lambda name: metrics.get(plain_name(name), plain_name(name)))
    measured = [name for name in frame if name in METRICS]
    if "dataset" not in frame or not measured or frame.columns.has_duplicates:
        raise InputError(f"The table has the columns {', '.join(frame)}.")
    names = {"dataset": _keys(study.datasets), "algorithm": _keys(study.algorithms)}
    rows = pd.DataFrame({name: as_numbers(frame[name], notation) for name in measured})
    for kind, keys in names.items():
        written = notation.texts(frame[kind]).astype(object)
        rows[kind] = [keys.get(plain_name(name), name) for name in written]
    entries = rows.melt(list(names), var_name="metric").dropna(subset="value")
    if entries.empty or entries.isna().any(axis=None):
        raise InputError("Each row must have a dataset, an algorithm and a number.")
    if len(outside := entries[~entries["value"].between(0, 1)]):
        raise InputError(
            f"{outside['value'].iloc[0]:g} is not in [0, 1]. Divide percentages by 100."
        )
    return list(entries.to_dict("records"))


def _keys(entries: Sequence[Any]) -> Mapping[str, str]:
    return {plain_name(name): entry.key for entry in entries for name in (entry.title, entry.key)}
