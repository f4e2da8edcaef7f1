"""The `uscboost` command. Imports wait until they are needed, so that --help answers at once."""

import argparse
import atexit
import errno
import gc
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from uscboost.errors import InputError, RunStoppedError, cut_short
from uscboost.interrupts import interruptible
from uscboost.pipes import outlast_readers

_RUN_HELP = """\
With no arguments, run the paper's experiment: 10 datasets, 4 algorithms, 10 x 5 folds.

overrides, in Hydra's grammar (quote brackets in zsh):
  datasets=[ecoli_5,vowel_3]       which datasets       } `uscboost list`
  algorithms=[adaboost,uscboost]   which algorithms     } shows the
  experiment=readings              a ready-made study   } choices
  cv.folds=10 cv.repeats=3 seed=1  the protocol
  n_estimators=50 max_depth=3      the size of all our ensembles
  algorithms.uscboost.sampling_strategy=0.25
                                   one argument; --cfg job shows them all
  metric=gmean                     names the leader and tunes grids (default: f1)
  threshold=tuned                  choose each threshold for the metric, on inner folds
  scores=false                     keep no scores.parquet, as in large sweeps
  with=DIR                         add a stored run's algorithms, without fitting them
  focus=uscboost                   test that algorithm against each of the others
  out=DIR                          default: a new folder under results/runs/
  cache=DIR                        finished fits are reused; null turns that off
  n_jobs=1                         worker processes (default: all cores)
  backend=dask backend.address=tcp://HOST:8786
  source=openml                    fetch the paper's datasets from OpenML
  published=FILE.csv               show the printed Table 3 beside ours

examples:
  uscboost run datasets=[ecoli_5] cv.repeats=3
  uscboost run --multirun max_depth=3,5 out=results/depths
  uscboost run --config-path results/paper
"""
_COMPARE_HELP = """\
DATA is a CSV, TSV, ARFF, KEEL, Excel or Parquet file (also as .gz or .zip), a folder
or zip of KEEL's tra and tst files, or openml:ID. Overrides are those of `uscboost run`.

--goal adds strong baselines and their blend, calibrates each, and chooses thresholds:
  cost:20        the least cost, where a miss costs 20 false alarms
  recall:0.8     the best precision that catches 80% of the positives
  precision:0.5  the best recall at which half the flags are right
  f1, gmean, mcc or balanced_accuracy

examples:
  uscboost compare claims.csv --target fraud --goal cost:20 --time filed --save-model m.joblib
  uscboost compare visits.xlsx --target diagnosis --positive flu --group patient
  uscboost compare claims.csv --target fraud metric=gmean cv.repeats=3
  uscboost compare readings.txt --no-header --target 3
  uscboost compare openml:37 --save-model model.joblib
"""
_PREDICT_HELP = """\
FILE is read as the training file was, and need not have the target. The output
has FILE's columns, then probability and prediction. A model is a pickle, and
loading one runs code.

example:
  uscboost predict model.joblib new_claims.csv --out scored.csv
"""
_INFO = "all config defaults defaults-tree plugins searchpath".split()
_SWITCH: dict[str, Any] = {"action": "store_const", "const": True}  # None unless it is given
_OUT_OF_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0 on success, 1 if fits failed or the run was stopped, and 2 for bad input."""
    if argv is None:
        _own_the_process()
    arguments = _parse(argv)
    try:
        with interruptible():
            module, function = arguments.action
            return int(getattr(import_module(f"uscboost.cli.{module}"), function)(arguments))
    except InputError as error:
        return _stop(error, f"error: {error}", 2)
    except RunStoppedError as error:
        return _stop(error, f"stopped: {error}", 1)
    except KeyboardInterrupt as error:
        return _stop(error, "interrupted.", 130)
    except OSError as error:
        full = " The disk is full: make room first." * (error.errno in _OUT_OF_SPACE)
        return _stop(error, f"stopped: {error}.{full}", 1)


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    # argparse would refuse overrides on both sides of a flag.
    arguments, rest = _parser().parse_known_args(argv)
    refusal = f"unrecognized arguments: {' '.join(rest)}"
    if "overrides" in arguments:
        if any(word.startswith("-") for word in rest):
            hint = "A setting that has no flag is written KEY=VALUE, as in seed=1 or cv.folds=3."
            if "data" not in arguments:  # notes about a table name the flags of compare
                hint += "\nFor a flag of compare, such as --drop id, write ++datasets.NAME.drop=id."
            arguments.refuse(f"{refusal}\n{hint}")
        arguments.overrides.extend(rest)
    elif rest:
        arguments.refuse(refusal)
    return arguments


def _own_the_process() -> None:
    outlast_readers()
    gc.set_threshold(100_000)  # or collections keep scanning what the imports made
    atexit.register(gc.freeze)
    atexit.register(signal.signal, signal.SIGINT, signal.SIG_IGN)  # the status is settled by then


def _stop(error: BaseException, message: str, status: int) -> int:
    print("uscboost:", cut_short(message, 4000), *getattr(error, "__notes__", []), file=sys.stderr)
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="uscboost",
        description="Reproduce the USCBoost paper, and compare classifiers on imbalanced data.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, summary: str, *action: str, epilog: str = "") -> argparse.ArgumentParser:
        subparser = commands.add_parser(
            name,
            help=summary,
            description=summary[0].upper() + summary[1:] + ".",
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        subparser.set_defaults(action=action, refuse=subparser.error)  # with this command's usage
        return subparser

    run = command("run", "run an experiment", "run", "run", epilog=_RUN_HELP)
    _add_config_arguments(run)
    run.add_argument("-m", "--multirun", action="store_true", help="run each combination of a=1,2")
    run.add_argument("-c", "--cfg", choices=["job"], help="print the config and run nothing")
    run.add_argument("-i", "--info", nargs="?", const="all", choices=_INFO, help="as in Hydra")
    run.add_argument(
        "-sc",
        "--shell-completion",
        metavar="install=bash",
        help='for Tab completion: eval "$(uscboost run -sc install=bash)"; or zsh',
    )
    run.add_argument("--resolve", action="store_true", help="with --cfg: fill in ${...} values")
    run.add_argument(
        "-cp",
        "--config-path",
        type=Path,
        metavar="DIR",
        help="repeat the run stored in this folder",
    )
    run.add_argument(
        "-cn", "--config-name", default="config", metavar="NAME", help="the main config's file name"
    )

    summary = "compare the algorithms on your own table"
    compare = command("compare", summary, "compare", "compare", epilog=_COMPARE_HELP)
    _add_table_arguments(compare)
    _add_config_arguments(compare)

    summary = "score a table with a saved model"
    predict = command("predict", summary, "predict", "predict", epilog=_PREDICT_HELP)
    predict.add_argument("model", type=Path, metavar="MODEL", help="from compare --save-model")
    predict.add_argument("file", type=Path, metavar="FILE", help="the rows to score")
    predict.add_argument("--out", type=Path, required=True, metavar="CSV", help="the file to write")
    _add_format_arguments(predict.add_argument_group("where FILE differs from the training file"))
    _add_config_dir(predict)

    report = command(
        "report", "redraw a run's tables and figures, fitting nothing", "stored", "report"
    )
    report.add_argument("folder", type=Path, metavar="DIR", help="a results folder")
    _add_config_dir(report)

    verify = command("verify", "fit a stored run again and compare every fit", "stored", "verify")
    verify.add_argument("folder", type=Path, metavar="DIR", help="a results folder")
    _add_config_arguments(verify)

    listing = command("list", "show the datasets, algorithms and experiments", "catalogue", "show")
    _add_config_dir(listing)
    return parser


def _add_table_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help="a file, or openml:ID")
    add("--target", metavar="COLUMN", help="the column of classes")
    add("--goal", metavar="GOAL", help="what the model is for; see below")
    add("--time", metavar="COLUMN", help="train on earlier rows, and test on later ones")
    add("--test", metavar="FILE", help="test on this file, in place of cross-validation")
    add("--fold", metavar="COLUMN", help="use the folds that this column gives")
    add("--group", metavar="COLUMN", help="keep rows with the same value here in one fold")
    add("--group-duplicates", **_SWITCH, help="keep identical rows in one fold")
    add("--out", type=Path, metavar="DIR", help="default: a new folder under results/runs/")
    add(
        "--save-model",
        type=Path,
        metavar="FILE",
        help="fit the best model on all rows, and save it",
    )

    add = parser.add_argument_group("options that can be repeated").add_argument
    for flag, metavar, text in (
        (
            "--positive",
            "LABEL",
            "a positive class (default: the smaller of two; more are all kept)",
        ),
        ("--drop", "COLUMN", "leave this column out"),
        ("--keep", "COLUMN", "use it although it looks like an identifier, a date or free text"),
        ("--nominal", "COLUMN", "read its values as categories"),
        ("--missing", "TEXT", "one more way to write a missing value"),
    ):
        add(flag, action="append", metavar=metavar, help=text)

    doubts = parser.add_argument_group("where the file leaves doubt")
    _add_format_arguments(doubts)
    add = doubts.add_argument
    add("--no-header", **_SWITCH, help="the first row is data; columns are named 1, 2, 3 ...")
    add("--keep-na", **_SWITCH, help="NA, null and the like are categories, not gaps")
    add("--keep-spelling", **_SWITCH, help="tell Yes from yes")
    add("--timeout", type=float, metavar="SECONDS", help="for a download (default: 60)")


def _add_format_arguments(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add("--decimal", metavar="MARK", help="the decimal mark: . or ,")
    add("--delimiter", metavar="CHAR", help="what stands between cells: a character, or tab")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")


def _add_config_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "overrides", nargs="*", default=[], metavar="KEY=VALUE", help="Hydra overrides"
    )
    _add_config_dir(parser)


def _add_config_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-cd",
        "--config-dir",
        type=Path,
        metavar="DIR",
        help="your folder of algorithms/*.yaml, datasets/*.yaml and their code; a config runs code",
    )
