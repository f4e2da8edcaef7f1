"""From a table as it was read to a dataset, with a note of everything that was done to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd
from sklearn.utils import _safe_indexing

from uscboost.arrays import Array
from uscboost.data.cells import (
    Notation,
    categories_of,
    counts_of,
    is_nested,
    merge_spellings,
    read_numbers,
    spread,
)
from uscboost.data.columns import flag, typed
from uscboost.data.dataset import Dataset, as_text, find_name, number_classes
from uscboost.data.header import UNNAMED, RawTable, column_names, no_target
from uscboost.data.limits import check_limit, check_shape
from uscboost.data.screening import (
    gives_label_away,
    names_a_date,
    names_an_identifier,
    unfit_for_learning,
)
from uscboost.data.spec import DatasetSpec
from uscboost.errors import InputError

_SHOWN = 8  # names in one note


def prepare(key: str, table: RawTable, spec: DatasetSpec) -> Dataset:
    """Only rules of form are applied here. Whatever a model learns is learned in its folds."""
    check_shape(*table.frame.shape)
    frame = table.frame.set_axis(column_names(table.frame.columns, spec.target), axis=1)
    if not (spec.target or table.target):
        raise no_target(list(frame))
    cleaner = _Cleaner(frame, spec, Notation(spec.decimal or table.decimal, spec.missing))
    labels, classes = number_classes(
        cleaner.take_target(spec.target or table.target), spec.positive
    )
    groups = cleaner.take_groups() if spec.group else None
    features = cleaner.features()
    if table.given is None:
        given = as_text(pd.DataFrame(cleaner.typed, copy=False).reset_index(drop=True))
    else:
        given = _safe_indexing(table.given, cleaner.frame.index.to_numpy())
    return Dataset(
        key,
        spec.title or key,
        features,
        labels,
        classes,
        groups,
        spec.status,
        spec.family,
        (*table.notes, *cleaner.notes, *_cautions(features, labels, groups is not None)),
        notation=cleaner.notation,
        given=given,
    )


def summarised(dataset: Dataset) -> Dataset:
    """With its size, column types and classes at the head of its notes."""
    nominal = dataset.features.dtypes == "category"
    kinds = {"numeric": nominal.index[~nominal], "nominal": nominal.index[nominal]}
    types = [
        f"{len(names):,} {kind} ({_few(names)})" for kind, names in kinds.items() if len(names)
    ]
    counts = dataset.counts
    sizes = [f"'{name}' ({count:,})" for name, count in zip(dataset.classes, counts, strict=True)]
    classes = (
        f"The positive class is {sizes[1]}, against {sizes[0]}"
        if len(sizes) == 2
        else f"All {len(sizes)} classes are evaluated: {_few(sizes)}"
    )
    ratio = counts[0] / counts[1] if len(sizes) == 2 else counts.max() / counts.min()
    lines = [
        f"{counts.sum():,} rows. Features: {' and '.join(types)}.",
        f"{classes}. IR {ratio:.2f}.",
    ]
    if gaps := int(dataset.features.isna().to_numpy().sum()):
        lines.append(f"Missing values: {gaps:,}.")
    if dataset.groups is not None:
        lines.append(f"The rows of each of {dataset.groups.max() + 1:,} groups stay in one fold.")
    return replace(dataset, notes=(*lines, *dataset.notes))


class _Cleaner:
    """Takes the target, the groups and the features out of a frame, in that order."""

    def __init__(self, frame: pd.DataFrame, spec: DatasetSpec, notation: Notation) -> None:
        self.frame, self.spec, self.notation = frame, spec, notation
        self.names: list[str] = list(frame)
        self.notes: list[str] = []
        self.typed: dict[str, pd.Series] = {}  # the columns, before any is left out as unfit

    def take_target(self, wanted: str) -> pd.Series:
        (name,) = self._find([wanted])
        if name in self._find([*self.spec.drop, *filter(None, [self.spec.group])]):
            raise InputError(f"'{name}' is the target, so it cannot be dropped or be the group.")
        column = self.frame.pop(name)
        if self.frame.columns.empty:
            raise InputError(f"The table has no column but the target '{name}'.")
        texts = self._one_spelling(self.notation.texts(column), column)
        if not texts.count():
            raise InputError(f"The table has no row with a label in the column '{name}'.")
        unlabelled, lone = texts.isna(), texts.isin(categories_of(texts)[counts_of(texts) == 1])
        if count := int(self._hold_values(unlabelled).sum()):
            self.notes.append(f"Rows left out for having no label: {count:,}.")
        remarks = (~self._hold_values(lone)).reindex(texts.index, fill_value=False)
        if remarks.any():  # a footnote below a table whose first column is the target
            self.notes.append(f"Rows left out for holding one cell: {_few(list(texts[remarks]))}.")
        if (left_out := unlabelled | remarks).any():
            self.frame, texts = self.frame[~left_out], texts[~left_out]
            texts = texts.cat.remove_unused_categories()
        return _as_labels(texts, self.notation.decimal or ".")

    def take_groups(self) -> Array:
        (name,) = self._find([self.spec.group])
        column = self.frame.pop(name)
        texts = self._one_spelling(self.notation.texts(column), column)
        if texts.hasnans:
            raise InputError(
                f"The group column '{name}' is empty in data row {texts.isna().idxmax() + 1:,} "
                f"(such rows: {texts.isna().sum():,}). Give every row a group."
            )
        return np.asarray(pd.factorize(texts)[0], np.int64)

    def features(self) -> pd.DataFrame:
        nominal, dropped = set(self._find(self.spec.nominal)), self._find(self.spec.drop)
        kept = nominal.union(self._find(self.spec.keep))
        left_out = {"as asked": dropped}
        columns = {}
        for name, raw in self.frame.drop(columns=dropped, errors="ignore").items():
            if is_nested(raw):
                left_out.setdefault("as lists or records", []).append(name)
                continue
            column = self.notation.texts(raw) if name in nominal else typed(raw, self.notation)
            self.typed[name] = raw.astype(float) if raw.dtype == bool else column
            if not column.count():
                if not name.startswith(UNNAMED):
                    left_out.setdefault("as empty", []).append(name)
            elif name not in kept and (kind := unfit_for_learning(column)):
                left_out.setdefault(f"as {kind} (--keep COLUMN keeps one)", []).append(name)
            elif column.dtype == "category":
                check_limit(f"Column '{name}'", len(column.cat.categories), "categories")
                columns[name] = self._one_spelling(column, raw)
            else:
                columns[name] = column
        reasons = [f"Dropped {why}: {_few(names)}." for why, names in left_out.items() if names]
        if not columns:
            raise InputError(" ".join(["No column is left to learn from.", *reasons]))
        self.notes += reasons
        return pd.DataFrame(columns).reset_index(drop=True)

    def _hold_values(self, chosen: pd.Series) -> pd.Series:
        """For each chosen row, whether any of its cells is not blank."""
        rows = self.frame[chosen]
        filled = rows.select_dtypes("number").notna().any(axis=1)
        for _, column in rows[~filled].dropna(axis=1, how="all").items():
            filled[column.index] |= column.notna() & (column.astype("str").str.strip() != "")
        return filled

    def _find(self, wanted: Sequence[str]) -> list[str]:
        return [self.names[find_name("column", name, self.names)] for name in wanted]

    def _one_spelling(self, texts: pd.Series, raw: pd.Series) -> pd.Series:
        if self.spec.keep_spelling or raw.dtype == "category":  # declared ones differ on purpose
            return texts
        merged, replaced = merge_spellings(texts)
        if replaced:
            pairs = _few([f"'{old}' as '{new}'" for old, new in replaced.items()])
            self.notes.append(
                f"In '{texts.name}', read {pairs}. If they really differ, add --keep-spelling."
            )
        return merged


def _as_labels(texts: pd.Series, decimal: str) -> pd.Series:
    """Whole numbers and truth values become what pandas makes of them, so 1 and 1.0 are one."""
    words = categories_of(texts)
    if words.str.lower().isin(["true", "false"]).all():
        return spread(words.str.lower() == "true", texts).astype(bool)
    numbers = read_numbers(words, decimal)
    if ((numbers.abs() < 2**53) & (numbers == numbers.round())).all():
        return spread(numbers, texts).astype(np.int64)
    return texts


def _cautions(features: pd.DataFrame, labels: Array, grouped: bool) -> Iterator[str]:
    if leaks := [name for name, column in features.items() if gives_label_away(column, labels)]:
        yield (
            f"Warning: the label can be read from one column alone: {_few(leaks)}. If that is not "
            f"known at the time of prediction, add {flag('drop', leaks[0])}."
        )
    if dates := [name for name in features if names_a_date(name)]:
        yield f"Warning: named like a date, and used as a feature: {_few(dates)}."
    repeated = (n for n in features if names_an_identifier(n) and not features[n].is_unique)
    for name in islice(repeated, 0 if grouped else 1):
        yield (
            f"Warning: '{name}' is named like an identifier, and is used as a feature. If rows "
            f"that share it belong together, add {flag('group', name)}."
        )


def _few(names: Sequence[str]) -> str:
    more = f" and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else ""
    return ", ".join(names[:_SHOWN]) + more
