"""`uscboost predict`."""

import sys
import warnings
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from uscboost.cli.output_file import check_place, write_whole
from uscboost.csv_text import formula_columns
from uscboost.data.advice import few
from uscboost.data.files import read_file
from uscboost.data.header import UNNAMED, column_names
from uscboost.data.raw_columns import PandasReadingWarning, RawColumns
from uscboost.data.spec import DatasetSpec
from uscboost.errors import InputError
from uscboost.report.document import threshold_cell

_ADDED = ["probability", "prediction"]


def predict(arguments: Namespace) -> int:
    model_file, file = arguments.model.expanduser(), arguments.file.expanduser()
    out = arguments.out.expanduser()
    check_place("--out", out, [model_file, file])
    if out.suffix.lower() in (".xlsx", ".xls", ".parquet", ".arff", ".tsv"):
        raise InputError(f"The output is CSV. End its name in .csv, not {out.suffix}.")
    with warnings.catch_warnings(record=True, action="always") as caught:
        warnings.simplefilter("ignore", PandasReadingWarning)
        model = _load(model_file, arguments.config_dir)
        reader, spec = model[0], _spec(model[0], arguments)
        table = read_file(file, spec)
        if (blank := _blank_rows(table.frame)).any():  # only the text tells NA from an empty cell
            blank = _blank_rows(read_file(file, spec, verbatim=True).frame.loc[blank.index])
        if blank.all():
            raise InputError(f"{file} has no rows to score.")
        reader.notation = replace(reader.notation, decimal=spec.decimal or table.decimal)
        rows = table.frame[~blank]
        if spec.no_header:
            rows = rows.set_axis(range(rows.shape[1]), axis=1)
        scores = _scores(model, rows)

    # Read after scoring, since text takes much memory.
    cells = read_file(file, spec, verbatim=True).frame.loc[table.frame.index].convert_dtypes()
    header = list(table.header or cells.columns)
    added = column_names([*header, *_ADDED])[-2:]
    scored = pd.concat([cells, scores], axis=1).set_axis([*header, *added], axis=1)
    write_whole(out, lambda path: scored.to_csv(path, index=False, lineterminator="\n"))

    remarks = [*table.notes, *(f"Warning: {warning.message}" for warning in caught)]
    if blank.any():
        remarks.append(f"Blank rows, which get no score: {blank.sum():,}.")
    if added != _ADDED:
        remarks.append(f"The file has such names already, so the new columns are {few(added)}.")
    if risky := formula_columns(scored):
        remarks.append(f"Warning: a spreadsheet may take cells for formulas in: {few(risky)}.")
    for remark in dict.fromkeys(remarks):
        print(remark, file=sys.stderr)
    counts = [f"'{label}' ({n:,})" for label, n in scores["prediction"].value_counts().items()]
    print(f"Predicted: {few(counts)}. {_meaning(model)}\nScored rows: {out}")
    return 0


def _load(file: Path, config_dir: Path | None) -> Pipeline:
    if not file.is_file():
        raise InputError(f"There is no model file {file}.")
    # A user's own classifier is found where `compare` found it.
    sys.path += [str(folder.resolve()) for folder in (config_dir, Path()) if folder]
    try:
        model = joblib.load(file)
    except ImportError as error:
        raise InputError(
            f"The model needs code that cannot be imported: {error}. Install it, or name its "
            "folder with --config-dir."
        ) from error
    except Exception as error:  # unpickling other bytes may raise anything
        raise InputError(
            f"{file} cannot be loaded as a model ({type(error).__name__}). It is damaged, or was "
            "not written by `uscboost compare --save-model`. The model comes before the table."
        ) from error
    if not (isinstance(model, Pipeline) and isinstance(model[0], RawColumns)):
        raise InputError(f"{file} was not written by `uscboost compare --save-model`.")
    return model


def _spec(reader: RawColumns, arguments: Namespace) -> DatasetSpec:
    """How the training file was read, but for the flags that are given."""
    layout, known = reader.layout or {}, reader.categories_
    settings: dict[str, Any] = {key: layout.get(key) for key in ("delimiter", "encoding", "sheet")}
    settings["decimal"] = reader.notation.decimal
    settings = {key: getattr(arguments, key) or value for key, value in settings.items()}
    texts = list(reader.text_columns())
    no_header = layout.get("no_header", False)
    if no_header:  # without the target, the columns after it are one place earlier
        texts += [str(int(name) - 1) for name in texts]
    # The target may be absent, so a feature's name shows which row is the header.
    names = sorted(known, key=lambda name: name.startswith(UNNAMED) or f"{name}.1" in known)
    return DatasetSpec(
        target=names[0],
        nominal=tuple(texts),
        missing=reader.notation.missing,
        no_header=no_header,
        **settings,
    )


def _blank_rows(cells: pd.DataFrame) -> pd.Series:
    return (cells.isna() | cells.isin([""])).all(axis=1)


def _scores(model: Pipeline, rows: pd.DataFrame) -> pd.DataFrame:
    try:
        read = model[0].transform(rows)
    except InputError:
        # Training leaves out rows without a label, such as a total beneath the table.
        target = (model[0].layout or {}).get("target")
        labelled = rows.dropna(subset=target) if target in rows else rows
        if not 0 < len(rows) - len(labelled) < len(labelled):
            raise
        rows, count = labelled, len(rows) - len(labelled)
        read = model[0].transform(rows)
        message = f"Not all of the {count:,} rows without a label can be read, so none is scored."
        warnings.warn(message, stacklevel=1)
    _warn_of_unknown_rows(read.set_axis(rows.index), model[0])
    encoded, classifier = model[1:-1].transform(read), model[-1]
    labels = classifier.predict(encoded)
    probability = np.full(len(rows), np.nan)
    if hasattr(classifier, "predict_proba"):
        wanted = classifier.labels[1] if len(classifier.labels) == 2 else labels
        places = np.searchsorted(classifier.classes_, wanted)
        probability = classifier.predict_proba(encoded)[np.arange(len(rows)), places]
    columns = {"probability": probability, "prediction": labels.astype(object)}
    return pd.DataFrame(columns, rows.index)


def _warn_of_unknown_rows(read: pd.DataFrame, reader: RawColumns) -> None:
    informed, every = np.zeros(len(read), bool), reader.categories_
    # A model that selects its own columns is given identifiers too, where a footer would stand.
    telling = [name for name in every if every[name] is not None or name not in reader.texts_]
    for name in telling or every:
        known = every[name]
        informed |= (read[name].notna() if known is None else read[name].isin(known)).to_numpy()
    if len(unknown := read.index[~informed]):
        warnings.warn(
            "Rows with nothing but gaps and new categories in the model's columns: "
            f"{len(unknown):,}, first in data row {unknown[0] + 1:,}. They are scored, so remove "
            "any footer or row of units.",
            stacklevel=1,
        )


def _meaning(model: Pipeline) -> str:
    if not hasattr(model, "predict_proba"):
        return "This model gives no probabilities."
    labels = model[-1].labels
    subject = f"'{labels[1]}'" if len(labels) == 2 else "the predicted class"
    if not hasattr(model[-1], "threshold_"):
        return f"The probability is that of {subject}."
    threshold = threshold_cell(model[-1].threshold_).text
    return f"The probability is that of {subject}, and the threshold {threshold}."
