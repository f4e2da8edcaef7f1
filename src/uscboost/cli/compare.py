"""`uscboost compare`."""

import re
import warnings
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

import joblib
from omegaconf import open_dict
from sklearn.pipeline import Pipeline

from uscboost.bench.builder import suitable_cv
from uscboost.bench.goals import Goal
from uscboost.bench.results import Results
from uscboost.bench.study import Study
from uscboost.cli.compose import Composer, literal, portable_yaml, to_values
from uscboost.cli.execute import check_out, execute
from uscboost.cli.output_file import check_place, write_whole
from uscboost.cli.settings import read_settings
from uscboost.cli.terminal import say
from uscboost.data.sources import load_own
from uscboost.data.spec import OWN_KEY, DatasetSpec
from uscboost.errors import InputError, RunStoppedError, cut_short, distinct_warnings
from uscboost.report.build import ALWAYS_WRITTEN
from uscboost.saved_model import best_key, refit


def compare(arguments: Namespace) -> int:
    entry = _entry(arguments)
    spec = DatasetSpec(**entry)
    overridden = {re.split("[=.]", item.lstrip("+~"))[0] for item in arguments.overrides}
    if "datasets" in overridden:
        raise InputError(
            "compare takes one table, described by its flags. For several, write a config for "
            "each and use `uscboost run`."
        )
    overrides = list(arguments.overrides)
    if arguments.goal is not None:
        overrides.insert(0, f"goal='{Goal.read(arguments.goal)}'")
    if (arguments.goal or "goal" in overridden) and "experiment" not in overridden:
        overrides.insert(0, "experiment=goal")
    config = Composer(arguments.config_dir).compose(overrides)
    model_file = arguments.save_model and arguments.save_model.expanduser()
    if model_file:
        check_place(
            "--save-model", model_file, [Path(f).expanduser() for f in (spec.file, spec.test)]
        )

    dataset = load_own(OWN_KEY, spec)
    say(dataset.title, bold=True)
    for note in dataset.notes:
        say(note)

    with open_dict(config):
        config.datasets = {OWN_KEY: literal(entry)}
        if arguments.out:
            config.out = literal(str(arguments.out))
        if "experiment" not in overridden:
            config.experiment = "compare"
            if "claims" not in overridden:
                config.claims = []
        if "experiment" not in overridden or dataset.validation:
            for key, value in suitable_cv(dataset, config.goal).items():
                if not any(re.match(rf"\+*cv(\.{key})?=", item) for item in overrides):
                    config.cv[key] = value
    settings = read_settings(to_values(config), [dataset])
    check_out(settings)
    if model_file and settings.out:
        _check_apart(model_file, settings.out)
    _say_plan(settings.study)
    results, model = execute(settings, portable_yaml(config))
    if model_file:
        _save(settings.study, results, model, model_file)
    if not settings.study.goal and len(dataset.classes) == 2:
        say("For a model to use, with strong baselines and a chosen threshold, add --goal.")
    return settings.status(results)


def _entry(arguments: Namespace) -> dict[str, Any]:
    """The arguments as an entry under `datasets`, whose keys are named like the flags."""
    scheme, _, number = arguments.data.partition(":")
    if scheme.lower() != "openml":
        name = re.sub(r"(?i)\.\w+(\.(gz|bz2|xz|zip))?$", "", Path(arguments.data).name)
        source: dict[str, Any] = {"file": arguments.data or ".", "title": name}
    elif number.isdecimal():
        source = {"openml": int(number)}
    else:
        raise InputError(f"Give OpenML's number for the dataset, as in openml:37, not '{number}'.")
    flags = {key.name: getattr(arguments, key.name, None) for key in fields(DatasetSpec)}
    return source | {name: value for name, value in flags.items() if value is not None}


def _check_apart(model_file: Path, out: Path) -> None:
    file, folder = model_file.resolve(), out.resolve()
    if folder.is_relative_to(file) or (file.parent == folder and file.name in ALWAYS_WRITTEN):
        raise InputError(f"The results need the name {model_file}. Give the model another.")


def _say_plan(study: Study) -> None:
    cv, times = study.cv, "once" if study.cv.repeats == 1 else f"{study.cv.repeats} times"
    plans = {
        "": f"Running {cv.folds}-fold cross-validation {times} (cv.repeats=N changes that).",
        "time": f"Periods to predict from their past: {cv.folds} (cv.folds=N changes that).",
        "fold": f"Running the {cv.folds} folds that came with the data.",
        "test": "Training on the first file, and testing on the second.",
    }
    say(plans[study.datasets[0].validation])


def _save(study: Study, results: Results, model: Pipeline | None, file: Path) -> None:
    """`model` is the one that a goal has fitted already."""
    if (key := best_key(study, results)) is None:
        raise RunStoppedError("No algorithm finished every fold, so no model was saved.")
    title = results.algorithms.loc[key, "title"]
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            model = refit(study, key) if model is None else model
            write_whole(file, lambda path: joblib.dump(model, path))
    except OSError:
        raise
    except Exception as error:  # a user's estimator may raise anything, or refuse to be pickled
        raise RunStoppedError(
            f"The report is written, but {title} was not saved: {error}"
        ) from error
    for warning in distinct_warnings(caught):
        say(f"Fitting on all rows gave a warning: {cut_short(warning)}")
    rows = "the training file" if study.datasets[0].validation == "test" else "all rows"
    say(f"Model: {file} ({title}, fitted on {rows})", bold=True)
