"""The one way from a config to a study, behind `run`, `compare` and `uscboost.compare`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from math import inf
from typing import Any

from sklearn.metrics import get_scorer, get_scorer_names

from uscboost.bench.algorithm import Algorithm
from uscboost.bench.config_values import (
    as_list,
    as_mapping,
    as_switch,
    entries,
    made,
    require_known,
    targets,
)
from uscboost.bench.decision import BLEND, Decision
from uscboost.bench.goals import Goal
from uscboost.bench.metrics import METRICS, SYNONYMS
from uscboost.bench.registry import options
from uscboost.bench.results import RESERVED_COLUMNS
from uscboost.bench.splits import CrossValidation, most_fixed_splits
from uscboost.bench.study import Study
from uscboost.bench.threshold import THRESHOLD_COLUMNS
from uscboost.bench.variants import variants
from uscboost.data.bundled import load_cuts
from uscboost.data.dataset import Dataset
from uscboost.data.encoder import OUR_FORMS
from uscboost.data.keel import load_keel
from uscboost.data.periods import PERIODS
from uscboost.data.sources import load
from uscboost.data.spec import DatasetSpec
from uscboost.errors import InputError, unknown
from uscboost.rules import COUNT, NOT_NEGATIVE, UNIT

# With the values that a caller, or a config that an earlier release stored, may leave out.
STUDY_KEYS: dict[str, Any] = {
    "datasets": {},
    "algorithms": {},
    "cv": {},
    "seed": 0,
    "metric": "f1",
    "threshold": "default",
    "goal": None,
    "unblended": [],
    "scorers": {},
    "scores": True,
    "sweep": {},
    "noise": [],
    "rows": [],
    "unshuffled": False,
    "source": "bundled",
    "experiment": "custom",
}
SUITE_KEYS = ("suite", "ratio", "skip")
_KEEL_KEYS = ("part", "only")
ALGORITHM_KEYS = (
    "title",
    "grid",
    "raw_input",
    "coded_input",
    "budget",
    "tuned_on",
    "max_class_rows",
    "category_rates",
)  # the rest go to the constructor
_NO = ("no", "n", "off", "false", "0", "none")


def build_study(config: Mapping[str, Any], datasets: Sequence[Dataset] | None = None) -> Study:
    """`config` is plain data. Pass `datasets` if those that it names are loaded already.

    An algorithm's entry may hold a ready estimator under `_object_`, in place of a `_target_`.
    """
    config = STUDY_KEYS | dict(config)
    cv = as_mapping("cv", config["cv"])
    require_known("key under cv:", cv, ["folds", "repeats", "splitter"])
    cv["splitter"] = made("Splitter", "cv.splitter", cv.get("splitter"))
    validation = CrossValidation(**cv, seed=config["seed"])
    algorithms, scorers = list(_algorithms(config)), _scorers(config)
    noise, sizes = as_list("noise", config["noise"], UNIT), as_list("rows", config["rows"], COUNT)
    scores, unshuffled = (as_switch(name, config[name]) for name in ("scores", "unshuffled"))
    require_known("threshold", [config["threshold"]], ["default", "tuned"])
    goal = None if config["goal"] is None else Goal.read(config["goal"])
    unblended = as_list("unblended", config["unblended"])
    known = [*config["algorithms"], *options("algorithms")]
    require_known("algorithm under unblended:", unblended, known)
    if goal:
        _check_beside(goal, config)
        if sum(not algorithm.variant_of for algorithm in algorithms) > 1:
            algorithms.append(Algorithm(BLEND, "Blend", Decision()))
    if datasets is None:
        chosen = entries("datasets", config["datasets"])
        datasets = [data for key, entry in chosen for data in _load(key, entry, config["source"])]
    if all(algorithm.form in OUR_FORMS for algorithm in algorithms if algorithm.key != BLEND):
        datasets = [replace(data, given=None) for data in datasets]  # or each worker gets a copy
    study = Study(
        [
            variant
            for data in datasets
            for variant in variants(data, noise, sizes, validation, unshuffled)
        ],
        algorithms,
        validation,
        goal.column if goal else str(config["metric"]),
        str(config["experiment"]),
        scorers,
        scores or bool(goal),
        config["threshold"],
        goal,
        unblended,
    )
    study.check()
    return study


def suitable_cv(dataset: Dataset, goal: object) -> dict[str, int]:
    """Small tables need repeats to steady their means. Large ones and goals cannot afford them."""
    if dataset.validation:
        return {"folds": most_fixed_splits(dataset, PERIODS) or 1, "repeats": 1}
    rows = len(dataset.labels)
    return {"folds": 5, "repeats": 1 if goal or rows > 50_000 else 3 if rows > 5_000 else 10}


def _check_beside(goal: Goal, config: Mapping[str, Any]) -> None:
    if (
        config["metric"] not in (STUDY_KEYS["metric"], goal.column)
        or config["threshold"] == "tuned"
    ):
        raise InputError(f"The goal {goal} sets the metric and the threshold. Leave those out.")
    if BLEND in config["algorithms"]:
        raise InputError(f"With a goal, '{BLEND}' is the blend of the others. Rename yours.")


def _load(key: str, entry: dict[str, Any], source: str) -> list[Dataset]:
    if "suite" in entry:
        return _suite(key, entry)
    if entry and entry.keys() <= {*SUITE_KEYS, *_KEEL_KEYS}:  # as an experiment leaves them
        raise InputError(
            f"datasets.{key} narrows a suite that is not selected. Add {key} to datasets=[...], "
            f"or drop it with '~datasets.{key}'."
        )
    require_known(f"key under datasets.{key}:", entry, [f.name for f in fields(DatasetSpec)])
    return [load(key, DatasetSpec(**entry), source)]


def _suite(key: str, entry: dict[str, Any]) -> list[Dataset]:
    require_known("suite", [entry["suite"]], ["keel", "cuts"])
    own = _KEEL_KEYS if entry["suite"] == "keel" else ()
    require_known(f"key under datasets.{key}:", entry, [*SUITE_KEYS, *own])
    only, skip = ([str(name) for name in as_list(k, entry.get(k))] for k in ("only", "skip"))
    ratio = as_list("ratio", entry.get("ratio"), NOT_NEGATIVE) or [0, inf]
    if len(ratio) != 2:
        raise InputError(f"datasets.{key}.ratio must be the lowest and the highest, as in [2, 9].")
    return [
        data
        for data in (load_keel(entry.get("part", "all"), only) if own else load_cuts())
        if ratio[0] <= data.counts[0] / data.counts[1] <= ratio[1] and data.family not in skip
    ]


def _algorithms(config: Mapping[str, Any]) -> Iterator[Algorithm]:
    chosen = dict(entries("algorithms", config["algorithms"]))
    sweep = as_mapping("sweep", config["sweep"])
    # An experiment's sweep may name a bundled algorithm that the user has left out.
    require_known("algorithm under sweep:", sweep, [*chosen, *options("algorithms")])
    for key, entry in chosen.items():
        own = {name: entry.pop(name) for name in ALGORITHM_KEYS if name in entry}
        if not entry.keys() & {"_target_", "_object_"}:
            raise InputError(
                f"algorithms.{key} has no _target_. To change an algorithm's arguments, select it "
                f"too, as in algorithms=[{key}]."
            )
        grid = _value_lists(f"algorithms.{key}.grid", own.get("grid"))
        algorithm = Algorithm(
            key,
            str(own.get("title", key)),
            made("Algorithm", key, entry.get("_object_", entry)),
            {name: [made("Algorithm", key, value) for value in grid[name]] for name in grid},
            # Any true value has always counted, but the command line gives "no" as text.
            bool(raw := own.get("raw_input")) and str(raw).lower() not in _NO,
            str(own.get("budget", "")),
            repr([entry, grid]),
            [target.rpartition(".")[0] for target in targets([entry, grid])],
            tuned_on=str(own.get("tuned_on", "")),
            max_class_rows=next(
                iter(as_list("max_class_rows", own.get("max_class_rows"), COUNT)), None
            ),
            category_rates=as_switch("category_rates", own.get("category_rates", False)),
            coded_input=as_switch("coded_input", own.get("coded_input", False)),
        )
        algorithm.check()
        swept = _value_lists(f"sweep.{key}", sweep.get(key))
        objects = {name: [made("Algorithm", key, value) for value in swept[name]] for name in swept}
        made_by = [target.rpartition(".")[0] for target in targets(swept)]
        for variant in replace(algorithm, made_by=[*algorithm.made_by, *made_by]).sweep(objects):
            variant.check()
            yield variant


def _scorers(config: Mapping[str, Any]) -> dict[str, Any]:
    """Those that the config names, and the run's metric if it is one of scikit-learn's."""
    metric, given = str(config["metric"]), as_mapping("scorers", config["scorers"])
    if metric not in METRICS and metric not in given:
        if metric not in get_scorer_names():
            error = unknown("metric", metric, [*METRICS, *given], SYNONYMS)
            error.add_note("The name of any scikit-learn scorer will do too.")
            raise error
        given[metric] = metric
    scorers = {}
    for name, entry in given.items():
        if name in {
            *METRICS,
            *RESERVED_COLUMNS,
            *THRESHOLD_COLUMNS,
            *["cost"] * bool(config["goal"]),
        }:
            raise InputError(f"The results already have a column '{name}'. Rename the scorer.")
        scorer = made("Scorer", name, entry)
        if not callable(scorer):
            require_known("scikit-learn scorer", [str(scorer)], get_scorer_names(), SYNONYMS)
        try:
            scorers[name] = get_scorer(scorer)
        except ValueError as error:  # such as a metric function that make_scorer has not wrapped
            raise InputError(f"Scorer '{name}': {error}") from error
    return scorers


def _value_lists(name: str, value: Any) -> dict[str, list[Any]]:
    return {key: as_list(key, values) for key, values in as_mapping(name, value).items()}
