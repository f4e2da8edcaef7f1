"""`uscboost compare`."""

import re
import warnings
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

import joblib
from omegaconf import DictConfig, open_dict

from uscboost.analysis.standing import standing
from uscboost.bench.builder import suitable_repeats
from uscboost.bench.results import Results
from uscboost.cli.compose import Composer, literal, portable_yaml, to_values
from uscboost.cli.execute import check_out, execute
from uscboost.cli.output_file import check_place, write_whole
from uscboost.cli.settings import Settings, read_settings
from uscboost.cli.terminal import say
from uscboost.data.sources import load_own
from uscboost.data.spec import OWN_KEY, DatasetSpec
from uscboost.errors import InputError, RunStoppedError, cut_short
from uscboost.report.build import ALWAYS_WRITTEN
from uscboost.saved_model import refit


def compare(arguments: Namespace) -> int:
    entry = _entry(arguments)
    spec = DatasetSpec(**entry)
    overridden = {re.split("[=.]", item.lstrip("+~"))[0] for item in arguments.overrides}
    if "datasets" in overridden:
        raise InputError(
            "compare takes one table, described by its flags. For several, write a config for "
            "each and use `uscboost run`."
        )
    config = Composer(arguments.config_dir).compose(arguments.overrides)
    model_file = arguments.save_model and arguments.save_model.expanduser()
    if model_file:
        check_place("--save-model", model_file, [Path(spec.file).expanduser()])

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
            if not any(re.match(r"\+*cv(\.repeats)?=", item) for item in arguments.overrides):
                config.cv.repeats = suitable_repeats(dataset)
    settings = read_settings(to_values(config), [dataset])
    check_out(settings)
    if model_file and settings.out:
        _check_apart(model_file, settings.out)
    _say_plan(config)
    results = execute(settings, portable_yaml(config))
    if model_file:
        _save_leader(settings, results, model_file)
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


def _say_plan(config: DictConfig) -> None:
    times = "once" if config.cv.repeats == 1 else f"{config.cv.repeats} times"
    say(f"Running {config.cv.folds}-fold cross-validation {times} (cv.repeats=N changes that).")


def _save_leader(settings: Settings, results: Results, file: Path) -> None:
    state = standing(results, settings.study.metric)
    if state is None:
        raise RunStoppedError("No algorithm finished every fold, so no model was saved.")
    title = results.algorithms.loc[state.leader, "title"]
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            model = refit(settings.study, state.leader)
            write_whole(file, lambda path: joblib.dump(model, path))
    except OSError:
        raise
    except Exception as error:  # a user's estimator may raise anything, or refuse to be pickled
        raise RunStoppedError(
            f"The report is written, but {title} was not saved: {error}"
        ) from error
    if caught:
        say(f"Fitting on all rows gave a warning: {cut_short(str(caught[0].message))}")
    say(f"Model: {file} ({title}, fitted on all rows)", bold=True)
