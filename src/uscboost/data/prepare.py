"""From a table as it was read to a dataset, with a note of everything that was done to it."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.utils import _safe_indexing

from uscboost.data.advice import few
from uscboost.data.cleaner import Cleaner
from uscboost.data.copies import copy_notes, identical_rows, joined
from uscboost.data.dataset import Dataset, as_text, number_classes
from uscboost.data.header import RawTable
from uscboost.data.leaks import leak_notes
from uscboost.data.limits import check_shape
from uscboost.data.odd_numbers import number_warnings, possible_slip
from uscboost.data.periods import lost_past_notes
from uscboost.data.screening import dates_as_features, may_be_codes, shared_identifiers, tells_time
from uscboost.data.spec import DatasetSpec
from uscboost.data.synthetic import synthetic_notes


def prepare(key: str, table: RawTable, spec: DatasetSpec) -> Dataset:
    """Only rules of form are applied here. Whatever a model learns is learned in its folds."""
    check_shape(*table.frame.shape)
    cleaner = Cleaner(table, spec)
    target = cleaner.take_target()
    labels, classes = number_classes(target, spec.positive)
    times, span = cleaner.take_times() if spec.time else (None, "")
    folds = cleaner.take_folds(labels, classes) if spec.fold else None
    groups = cleaner.take_groups() if spec.group else None
    columns = cleaner.features()
    copies = identical_rows(columns, labels)
    leaks = leak_notes(columns, labels, copies, groups)
    notes = [*table.notes, *cleaner.notes, *leaks, *dates_as_features(columns)]
    notes += number_warnings(columns, labels)
    # Leaving out a date or a customer's number does not undo the shuffle.
    is_shuffled = not (spec.time or spec.fold or spec.test)
    aside = cleaner.set_aside() if is_shuffled else {}
    if groups is None:
        notes += shared_identifiers(columns, aside)
    if spec.group_duplicates:
        groups = copies if groups is None else joined(groups, copies)
    if times is not None and groups is not None:
        notes += lost_past_notes(times, groups)
    notes += copy_notes(copies, labels, classes, groups)
    notes += synthetic_notes(columns, labels, classes)
    if table.given is None:
        given = as_text(pd.DataFrame(cleaner.typed, copy=False).reset_index(drop=True))
    else:
        given = _safe_indexing(table.given, cleaner.frame.index.to_numpy())
    # What a saved model needs to read another file like this one.
    layout = {key: getattr(spec, key) for key in ("delimiter", "encoding", "sheet", "no_header")}
    firsts = ~target.duplicated().to_numpy()
    layout["labels"] = dict(zip(target[firsts].tolist(), labels[firsts].tolist(), strict=True))
    layout |= {"target": cleaner.target, "columns": cleaner.names}
    if table.given is not None:
        named = hasattr(table.given, "columns")
        layout |= {"from_python": True, "array_width": 0 if named else np.shape(table.given)[1]}
    return Dataset(
        key,
        spec.title or key,
        pd.DataFrame(columns).reset_index(drop=True),
        labels,
        classes,
        groups,
        spec.status,
        spec.family,
        tuple(notes),
        notation=replace(cleaner.notation, styles=cleaner.styles),
        layout=layout,
        given=given,
        times=times,
        span=span,
        folds=folds,
        dated=few([name for name, column in (cleaner.typed | aside).items() if tells_time(column)]),
    )


def summarised(dataset: Dataset) -> Dataset:
    """With its size, column types and classes at the head of its notes."""
    nominal = dataset.features.dtypes == "category"
    kinds = {"numeric": nominal.index[~nominal], "nominal": nominal.index[nominal]}
    types = [f"{len(names):,} {kind} ({few(names)})" for kind, names in kinds.items() if len(names)]
    counts = dataset.counts
    sizes = [f"'{name}' ({count:,})" for name, count in zip(dataset.classes, counts, strict=True)]
    classes = (
        f"The positive class is {sizes[1]}, against {sizes[0]}"
        if len(sizes) == 2
        else f"All {len(sizes)} classes are evaluated: {few(sizes)}"
    )
    ratio = counts[0] / counts[1] if len(sizes) == 2 else counts.max() / counts.min()
    lines = [
        f"{counts.sum():,} rows. Features: {' and '.join(types)}.",
        f"{classes}. IR {ratio:.2f}.",
    ]
    if len(sizes) == 2 and counts.max() < 1.1 * counts.min():
        lines.append(
            "The classes are about even, so check that the right one is positive (--positive). "
            "If the table was balanced, its scores and probabilities do not hold for new rows."
        )
    rest = [f"'{label}'" for label, n in sorted(dataset.layout["labels"].items()) if n == 0]
    if len(rest) > 1:  # one such as 'pending' may be no negative at all
        lines.append(f"Labels counted as '{dataset.classes[0]}': {few(rest)}.")
    if codes := [name for name, column in dataset.features.items() if may_be_codes(column)]:
        lines.append(
            "Named like codes, but read as amounts (--nominal COLUMN, or in Python the dtype "
            f"category, makes categories): {few(codes)}."
        )
    slips = {name: possible_slip(column) for name, column in dataset.features.items()}
    if far := [f"{value:.11g} in {name}" for name, value in slips.items() if value is not None]:
        lines.append(
            f"Far from the rest of their columns: {few(far)}. Correct any that is a slip, since "
            "one can mislead methods such as logistic regression."
        )
    if gaps := int(dataset.features.isna().to_numpy().sum()):
        lines.append(f"Missing values: {gaps:,}.")
    if dataset.notation.gap_codes():  # a code in one column may be a value in another
        by_column = dataset.features[kinds["numeric"]].isna().sum().sort_values(ascending=False)
        if len(places := [f"{name} ({n:,})" for name, n in by_column.items() if n]) > 1:
            lines.append(f"Gaps among numbers, with those from --missing: {few(places)}.")
    if dataset.span:
        lines.append(dataset.span)
    if dataset.groups is not None:
        groups = f"{dataset.groups.max() + 1:,} groups"
        in_folds = f"The rows of each of {groups} stay in one fold."
        lines.append(in_folds if dataset.times is None else f"The rows are in {groups}.")
    return replace(dataset, notes=(*lines, *map(str, dataset.notes)))
