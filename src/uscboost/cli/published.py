"""Read a reader's copy of the printed Table 3."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from uscboost.bench.metrics import METRICS
from uscboost.bench.study import Study
from uscboost.data.cells import Notation
from uscboost.data.columns import as_numbers
from uscboost.data.dataset import plain_name
from uscboost.data.files import read_file
from uscboost.data.spec import DatasetSpec
from uscboost.errors import InputError

_FORM = "It needs the columns dataset and algorithm, and one or more of accuracy, f1 and gmean."


def read_published(path: Path, study: Study) -> list[dict[str, Any]]:
    """An entry for each number. A name that the study lacks is kept as it was written."""
    try:
        table = read_file(path, DatasetSpec(target="algorithm"))
        return _entries(table.frame.dropna(how="all"), Notation(table.decimal), study)
    except InputError as error:
        error.add_note(f"This is about published={path}, which takes no flags. {_FORM}")
        raise


def _entries(frame: pd.DataFrame, notation: Notation, study: Study) -> list[dict[str, Any]]:
    metrics = {plain_name(name): key for key, title in METRICS.items() for name in (key, title)}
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
