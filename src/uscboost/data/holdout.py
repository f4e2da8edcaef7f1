"""Add the rows of a test file to a dataset. They are read as a saved model would read them."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals
from scipy.stats import fisher_exact

from uscboost.arrays import Array
from uscboost.data.advice import few
from uscboost.data.cells import is_nominal
from uscboost.data.cleaner import Cleaner
from uscboost.data.copies import identical_rows, joined, shared_row_notes
from uscboost.data.dataset import Dataset, find_label
from uscboost.data.files import read_file
from uscboost.data.header import RawTable
from uscboost.data.raw_columns import FewRowsWarning, PandasReadingWarning, RawColumns
from uscboost.data.spec import DatasetSpec
from uscboost.data.times import moments
from uscboost.errors import InputError


def with_test_file(dataset: Dataset, training: RawTable, spec: DatasetSpec) -> Dataset:
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            warnings.simplefilter("ignore", PandasReadingWarning)
            return _joined(dataset, training, spec, caught)
    except InputError as error:
        error.add_note(f"This is about the test file {spec.test}.")
        raise


def _joined(
    dataset: Dataset, training: RawTable, spec: DatasetSpec, caught: list[warnings.WarningMessage]
) -> Dataset:
    texts = (*dataset.as_given.select_dtypes("str"), spec.group)
    own = replace(spec, target=dataset.layout["target"], nominal=texts)
    own = replace(own, drop=(), group="", time="")  # it need not have those columns
    table = read_file(Path(spec.test).expanduser(), own)
    cleaner = Cleaner(table, own)
    labels = _class_numbers(cleaner.take_target(), dataset)
    reader = RawColumns(replace(dataset.notation, decimal=spec.decimal or table.decimal))
    rows = reader.fit(dataset.features).transform(cleaner.frame)
    kinds = {
        name: union_categoricals([column, rows[name]]).dtype
        for name, column in dataset.features.items()
        if is_nominal(column)
    }
    features = pd.concat([dataset.features.astype(kinds), rows.astype(kinds)], ignore_index=True)
    blank = _unreadable(dataset.as_given.drop(columns=features.columns), cleaner.frame, reader)
    cleaner.frame[blank] = np.nan  # they keep their places, by which an estimator may select
    given_rows = reader.fit(dataset.as_given).transform(cleaner.frame)

    n, all_labels = len(dataset.labels), np.r_[dataset.labels, labels]
    numbers = identical_rows(dict(features.items()), all_labels)
    groups = _groups(cleaner, spec, numbers[n:])

    counts = np.bincount(labels)
    remarks = [*table.notes, *cleaner.notes, *_other_share(dataset, counts)]
    for each in caught:  # any split has a few odd rows, and the scores show their cost
        remarks.append(f"{'' if each.category is FewRowsWarning else 'Warning: '}{each.message}")
    if blank:
        remarks.append(f"Dropped columns that are absent or unreadable are empty: {few(blank)}.")
    remarks += shared_row_notes(numbers, all_labels, n)
    if spec.group or spec.time:
        remarks += _overlaps(Cleaner(training, spec), cleaner)
    sizes = ", ".join(f"'{c}' ({n:,})" for c, n in zip(dataset.classes, counts, strict=True))
    notes = [f"The test file has {len(labels):,} more rows: {sizes}."]
    notes += [f"Test file: {remark}" for remark in dict.fromkeys(remarks)]

    def after(values: Array | None, more: Array) -> Array | None:
        """The test file is tested whole, even where it overlaps with training."""
        return None if values is None else np.r_[values, values.max() + 1 + more]

    return replace(
        dataset,
        features=features,
        labels=all_labels,
        groups=after(dataset.groups, groups),
        times=after(dataset.times, np.arange(len(labels))),
        held_out=np.arange(len(features)) >= n,
        given=pd.concat([dataset.as_given, given_rows], ignore_index=True),
        notes=(*dataset.notes, *notes),
    )


def _other_share(training: Dataset, test_counts: Array) -> list[str]:
    """Of a class whose odds are doubled or halved beyond chance. Less costs a threshold little."""
    counts = np.array([test_counts, training.counts])
    rows = counts.sum(axis=1)
    for number in reversed(range(len(training.classes))):  # of two, the positive one is named
        odds_ratio, p_value = fisher_exact([counts[:, number], rows - counts[:, number]])
        if p_value < 0.001 and not 0.5 < odds_ratio < 2:
            now, before = 100 * counts[:, number] / rows
            return [
                f"Warning: '{training.classes[number]}' is {now:.3g}% of its rows, against "
                f"{before:.3g}% in training. Models and thresholds suit training's share, and the "
                "scores hold for this one. If a file was balanced or thinned, use its original."
            ]
    return []


def _groups(test: Cleaner, spec: DatasetSpec, copies: Array) -> Array:
    """For the intervals. A row whose group is not given stands alone."""
    groups = np.arange(len(copies))
    with suppress(InputError):  # `_overlaps` warns that the column is absent
        if spec.group:
            given = pd.factorize(test.words(test.column(spec.group)))[0]
            groups = pd.factorize(np.where(given < 0, -1 - groups, given))[0]
    return joined(groups, pd.factorize(copies)[0]) if spec.group_duplicates else groups


def _unreadable(dropped: pd.DataFrame, rows: pd.DataFrame, reader: RawColumns) -> list[str]:
    names = []
    for name in dropped:
        try:
            reader.fit(dropped[[name]]).transform(rows)
        except InputError:
            names.append(name)
    return names


def _overlaps(training: Cleaner, test: Cleaner) -> Iterator[str]:
    training.take_target()
    spec = training.spec
    for name, check in ((spec.group, _shared_groups), (spec.time, _early_rows)):
        try:
            yield from check(training, test) if name else ()
        except InputError:
            yield (
                f"Warning: '{name}' is absent, has gaps or is not written as in the training file, "
                "so the two files may overlap in it unnoticed."
            )


def _shared_groups(training: Cleaner, test: Cleaner) -> Iterator[str]:
    columns = [part.column(training.spec.group) for part in (training, test)]
    names = pd.concat(
        [training.notation.texts(columns[0]), test.notation.texts(columns[1])], ignore_index=True
    )
    if not any(map(is_nominal, columns)):  # declared categories differ on purpose
        names = training.words(names.astype("str"))
    if shared := names[len(columns[0]) :].isin(names[: len(columns[0])]).sum():
        yield (
            f"Warning: rows whose group is also in the training file: {shared:,}. They flatter "
            "a model that is meant for new groups."
        )


def _early_rows(training: Cleaner, test: Cleaner) -> Iterator[str]:
    columns = [part.column(training.spec.time) for part in (training, test)]
    times, n = moments(pd.concat(columns, ignore_index=True), training.notation), len(columns[0])
    if early := (times[n:] <= times[:n].max()).sum():
        yield (
            f"Warning: rows no later than the training file's last: {early:,}. They flatter a "
            "model that is to predict the future."
        )


def _class_numbers(target: pd.Series, dataset: Dataset) -> Array:
    codes, names = pd.factorize(target.to_numpy())
    labels, of_labels = zip(*dataset.layout["labels"].items(), strict=True)
    numbers = [of_labels[find_label(name, list(labels))] for name in names.tolist()]
    if lacking := set(range(len(dataset.classes))) - set(numbers):
        raise InputError(f"No row has the class '{dataset.classes[lacking.pop()]}'.")
    return np.asarray(np.take(numbers, codes), np.int64)
