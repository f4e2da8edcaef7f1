"""Take the target, the groups and the features out of a table, and note what was done."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats.contingency import crosstab

from uscboost.arrays import Array
from uscboost.data.advice import Advice, few, together
from uscboost.data.cells import (
    MISSING,
    NA_WORDS,
    Notation,
    NumberStyle,
    categories_of,
    counts_of,
    is_nested,
    is_nominal,
    merge_spellings,
    spread,
    trimmed,
    truth_values,
)
from uscboost.data.columns import as_numbers, strays_among_durations, typed
from uscboost.data.dataset import find_name
from uscboost.data.durations import SECONDS
from uscboost.data.header import UNNAMED, RawTable, column_names, no_target
from uscboost.data.limits import check_limit
from uscboost.data.numerals import read_number
from uscboost.data.screening import possible_amount, unfit_for_learning
from uscboost.data.spec import DatasetSpec
from uscboost.data.times import moments, span
from uscboost.errors import InputError

_MOST_FOLDS = 100
_UNORDERED = Advice(
    "Read as many categories, which have no order (write amounts as plain numbers; for codes, "
    "--nominal COLUMN ends this note)"
)
_NOT_DURATIONS = Advice(
    "Not read as durations, since some cells are not (correct those, or add --missing TEXT)"
)


class Cleaner:
    """Call `take_target` first, and `features` after all else is taken."""

    def __init__(self, table: RawTable, spec: DatasetSpec) -> None:
        self.names = column_names(table.frame.columns, spec.target)
        self.frame, self.spec = table.frame.set_axis(self.names, axis=1), spec
        self.notation = Notation(spec.decimal or table.decimal, spec.missing, spec.keep_na)
        if not spec.target and len(table.targets) != 1:
            raise no_target(table.targets or self.names)
        (self.target,) = self._find([spec.target or table.targets[0]])
        self.other_targets = table.targets if len(table.targets) > 1 else ()
        self.notes: list[str] = []
        self.typed: dict[str, pd.Series] = {}  # the columns, before any is left out as unfit
        self.styles: dict[str, NumberStyle] = {}
        self._listed: dict[str, list[str]] = defaultdict(list)  # columns, under a note's opening

    def take_target(self) -> pd.Series:
        name = self.target
        if name in self._find(
            [*self.spec.drop, *filter(None, [self.spec.group, self.spec.time, self.spec.fold])]
        ):
            raise InputError(f"'{name}' is the target, so it cannot be dropped or split the rows.")
        column = self.frame.pop(name)
        if self.frame.columns.empty:
            raise InputError(f"The table has no column but the target '{name}'.")
        texts = self.words(column)
        if not texts.count():
            raise InputError(f"The table has no row with a label in the column '{name}'.")
        unlabelled, lone = texts.isna(), texts.isin(texts.cat.categories[counts_of(texts) == 1])
        if count := int(self._hold_values(unlabelled).sum()):
            note = f"Rows left out for having no label: {count:,}."
            if words := self._na_words(column, texts):
                note = Advice(f"{note} Cells read {words}: if that is a class, add --keep-na.")
            if codes := _quoted(sorted(_gap_words(column, texts).difference(MISSING))):
                note += f" Cells read {codes}, and --missing applies to the target too."
            if (words or codes) and len(categories_of(texts)) < 2:
                raise InputError(f"The target has only one class. {note}")
            self.notes.append(note)
        remarks = (~self._hold_values(lone)).reindex(texts.index, fill_value=False)
        if remarks.any():  # a footnote below a table whose first column is the target
            self.notes.append(f"Rows left out for holding one cell: {few(list(texts[remarks]))}.")
        if (left_out := unlabelled | remarks).any():
            self.frame, texts = self.frame[~left_out], texts[~left_out]
            texts = texts.cat.remove_unused_categories()
        self._labelled = self.frame.copy(deep=False)  # before any more is taken
        return _as_labels(texts, self.notation.decimal or ".")

    def take_times(self) -> tuple[Array, str]:
        """And their span. The column is no feature: later times lie beyond all in training."""
        (name,) = self._find([self.spec.time])
        is_group = name in self._find(list(filter(None, [self.spec.group])))
        column = self.frame[name] if is_group else self.frame.pop(name)
        ranks = moments(column, self.notation)
        return ranks, span(column, ranks)

    def take_folds(self, labels: Array, classes: Sequence[object]) -> Array:
        (name,) = self._find([self.spec.fold])
        column = self.frame.pop(name)
        texts = self._without_gaps("fold", column, self.notation.texts(column))
        order = sorted(categories_of(texts), key=lambda word: (len(word), word))
        if not 2 <= len(order) <= _MOST_FOLDS:
            raise InputError(
                f"The fold column '{name}' needs 2 to {_MOST_FOLDS} different values, and has "
                f"{len(order):,}."
            )
        folds = np.asarray(texts.cat.reorder_categories(order).array.codes, np.int64)
        if len(lacking := np.argwhere(crosstab(folds, labels).count == 0)):
            fold, label = lacking[0]
            raise InputError(
                f"No row with '{order[fold]}' in the fold column '{name}' is of class "
                f"'{classes[label]}', and each fold needs every class. Merge it with another fold."
            )
        return folds

    def take_groups(self) -> Array:
        (name,) = self._find([self.spec.group])
        column = self.frame.pop(name)
        texts = self._without_gaps("group", column, self.words(column))
        return np.asarray(pd.factorize(texts)[0], np.int64)

    def _without_gaps(self, role: str, column: pd.Series, texts: pd.Series) -> pd.Series:
        if texts.hasnans:
            words, row = self._na_words(column, texts), texts.isna().idxmax() + 1
            raise InputError(
                f"The {role} column '{column.name}' is empty in data row {row:,} "
                f"(such rows: {texts.isna().sum():,}). Give every row a {role}"
                + (f", or add --keep-na if {words} is one." if words else ".")
            )
        return texts

    def column(self, name: str) -> pd.Series:
        return self.frame[self._find([name])[0]]

    def words(self, column: pd.Series) -> pd.Series:
        """Its cells as text, each in one spelling."""
        return self._one_spelling(self.notation.texts(column), column)

    def features(self) -> dict[str, pd.Series]:
        nominal, dropped = set(self._find(self.spec.nominal)), set(self._find(self.spec.drop))
        kept = nominal.union(self._find(self.spec.keep))
        columns, problems = {}, {}
        for name, raw in self.frame.items():
            if name in dropped:
                self._listed["Dropped as asked"].append(name)
            elif name in self.other_targets and name not in kept:
                self._listed["Dropped as other targets"].append(name)
            elif is_nested(raw):
                self._listed["Dropped as lists or records"].append(name)
            else:
                try:
                    if (column := self._feature(raw, name in nominal, name in kept)) is not None:
                        columns[name] = column
                except InputError as error:
                    problems[name] = error
        if problems:
            raise together(problems)
        notes = [
            type(opening)(f"{opening}: {few(names)}.") for opening, names in self._listed.items()
        ]
        if not columns:
            raise InputError(" ".join(["No column is left to learn from.", *notes]))
        self.notes += notes
        return columns

    def set_aside(self) -> dict[str, pd.Series]:
        """The columns that `features` did not read: those taken before it, or dropped as asked."""
        return {
            name: column if column.dtype.kind in "iuf" else self.notation.texts(column)
            for name, column in self._labelled.drop(columns=list(self.typed)).items()
            if not is_nested(column)
        }

    def _feature(self, raw: pd.Series, nominal: bool, kept: bool) -> pd.Series | None:
        name = raw.name
        column, style = (self.notation.texts(raw), None) if nominal else typed(raw, self.notation)
        self.typed[name] = raw.astype(float) if raw.dtype == bool else column
        if style is not None:
            self.styles[name] = style
        if column.array.isna().all():
            if not name.startswith(UNNAMED):
                self._listed["Dropped as empty"].append(name)
            return None
        is_text = is_nominal(column) and not (nominal or is_nominal(raw))  # and not declared so
        if is_text and (strays := strays_among_durations(column)):
            self._listed[_NOT_DURATIONS].append(f"{name} (such as {strays[0][:60]!r})")
        unit = style.unit if style else ""
        if not kept and unit != SECONDS and (kind := unfit_for_learning(column)):
            self._listed[Advice(f"Dropped as {kind} (--keep COLUMN keeps one)")].append(name)
            return None
        if is_nominal(column):
            check_limit(f"Column '{name}'", len(column.dtype.categories), "categories")
            if words := self._na_words(raw, column):
                opening = Advice("Read as missing (--keep-na makes them categories)")
                self._listed[opening].append(f"{words} in {name}")
            if is_text and (example := possible_amount(column)):
                self._listed[_UNORDERED].append(f"{name} (such as {example[:60]!r})")
            return self._one_spelling(column, raw)
        if unit:
            opening = Advice("Read as numbers with a unit (--nominal COLUMN makes categories)")
            self._listed[opening].append(f"{name} ({unit})")
        if style and style.ledger:
            self._listed["Read as in a ledger, where (5) is -5 and $- is 0"].append(name)
        if style and style.gaps:
            self._listed["Read as missing, among numbers"].append(
                f"{_quoted(style.gaps)} in {name}"
            )
        if style and style.bounds:
            bounds = pd.Series(style.bounds, name=name)
            read = as_numbers(bounds, replace(self.notation, styles=self.styles))
            pairs = few([f"'{bound}' as {read[i]:.10g}" for i, bound in bounds.items()])
            self._listed["Read as the nearest number within a bound"].append(f"{name} ({pairs})")
        return column

    def _na_words(self, raw: pd.Series, texts: pd.Series) -> str:
        """The words in the column that were taken for gaps, and could be categories."""
        words = _gap_words(raw, texts).intersection(NA_WORDS)
        return _quoted(sorted(words.difference(self.spec.missing)))

    def _hold_values(self, chosen: pd.Series) -> pd.Series:
        """For each chosen row, whether any of its cells is not blank."""
        if not chosen.any():
            return chosen[chosen]
        rows = self.frame[chosen]
        filled = rows.select_dtypes("number").notna().any(axis=1)
        for _, column in rows[~filled].dropna(axis=1, how="all").items():
            filled[column.index] |= column.notna() & (column.astype("str").str.strip() != "")
        return filled

    def _find(self, wanted: Sequence[str]) -> list[str]:
        return [self.names[find_name("column", name, self.names)] for name in wanted]

    def _one_spelling(self, texts: pd.Series, raw: pd.Series) -> pd.Series:
        if self.spec.keep_spelling or is_nominal(raw):  # declared ones differ on purpose
            return texts
        merged, replaced = merge_spellings(texts)
        if replaced:
            pairs = few([f"'{old}' as '{new}'" for old, new in replaced.items()])
            note = f"In '{texts.name}', read {pairs}. If they really differ, add --keep-spelling."
            self.notes.append(Advice(note))
        return merged


def _as_labels(texts: pd.Series, decimal: str) -> pd.Series:
    """Whole numbers and truth values become what pandas makes of them, so 1 and 1.0 are one."""
    if (truths := truth_values(texts)) is not None:
        return truths.astype(bool)
    numbers = [read_number(word, decimal) for word in categories_of(texts)]
    if all(abs(number) < 2**53 and number.is_integer() for number in numbers):
        return spread(numbers, texts).astype(np.int64)
    return texts


def _gap_words(raw: pd.Series, texts: pd.Series) -> set[str]:
    gaps = texts.array.codes < 0
    return set(map(trimmed, raw[gaps].dropna().unique())) if gaps.any() else set()


def _quoted(words: Sequence[str]) -> str:
    return " or ".join(f"'{word}'" for word in words)
