"""Put a run's files in place without harming earlier results or anything of the user's."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from uscboost.bench.results import read_run
from uscboost.errors import InputError, RunStoppedError

_STAGING, LOCK = ".uscboost-staging", ".uscboost-lock"


def check_destination(out: Path, names: list[str]) -> None:
    """Refuse, before any fit, a folder that files of these names could not go into."""
    nearest = next(folder for folder in [out, *out.resolve().parents] if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"Results cannot go to {out}: {nearest} is not a writable folder.")
    ours = _written_earlier(out)
    if clashes := [name for name in names if name not in ours and (out / name).exists()]:
        raise InputError(
            f"{out / clashes[0]} is not from an earlier run, and would be overwritten. "
            "Move it, or choose another folder for the results."
        )


def destination(out: Path, complete: bool) -> Path:
    """A run with failed fits goes beside complete results, never over them."""
    keep_earlier = not complete and _earlier_run(out).get("complete")
    return out / "incomplete" if keep_earlier else out


@contextmanager
def replacing(out: Path, run: dict[str, Any], kept: Sequence[str] = ()) -> Iterator[Path]:
    """Give an empty folder to write into. Only if that succeeds do its files move to `out`.

    The earlier run's files go, but for those that are to be `kept`. Runs take turns here.
    """
    out.mkdir(parents=True, exist_ok=True)
    staging = out / _STAGING
    with FileLock(out / LOCK):
        if kept and read_run(out) != run:
            raise RunStoppedError(f"Another run has just replaced the results in {out}.")
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        try:
            yield staging
            _move_in(staging, out, run, kept)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _move_in(staging: Path, out: Path, run: dict[str, Any], kept: Sequence[str]) -> None:
    names = sorted(file.name for file in staging.iterdir())
    check_destination(out, ["run.json", *names])
    described = run | {"files": sorted({*names, *kept})}
    text = json.dumps(described, indent=1, ensure_ascii=False, default=str)
    (staging / "run.json").write_text(text + "\n", encoding="utf-8")
    # In this order, whatever a kill leaves here is one run's, and is listed in run.json.
    for earlier in _written_earlier(out) - {"run.json", *kept}:
        (out / earlier).unlink(missing_ok=True)
    for name in ["run.json", *names]:
        (staging / name).replace(out / name)


def _earlier_run(out: Path) -> dict[str, Any]:
    try:
        return read_run(out)
    except InputError:
        return {}


def _written_earlier(out: Path) -> set[str]:
    run = _earlier_run(out)
    return {"run.json", *(Path(name).name for name in run["files"])} if run else set()
