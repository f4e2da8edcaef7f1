"""Put a run's files in place without harming earlier results or anything of the user's."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from uscboost.bench.results import read_run
from uscboost.errors import InputError

_STAGING = ".uscboost-staging"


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

    The earlier run's files go, but for those that are to be `kept`.
    """
    staging = out / _STAGING
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        yield staging
        names = sorted(file.name for file in staging.iterdir())
        check_destination(out, ["run.json", *names])
        for stale in _written_earlier(out) - {"run.json", *names, *kept}:
            (out / stale).unlink(missing_ok=True)
        text = json.dumps(
            run | {"files": sorted({*names, *kept})}, indent=1, ensure_ascii=False, default=str
        )
        (staging / "run.json").write_text(text + "\n", encoding="utf-8")
        # First, so that whatever a kill leaves here is known to be ours.
        for name in ["run.json", *names]:
            (staging / name).replace(out / name)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _earlier_run(out: Path) -> dict[str, Any]:
    try:
        return read_run(out)
    except InputError:
        return {}


def _written_earlier(out: Path) -> set[str]:
    run = _earlier_run(out)
    return {"run.json", *(Path(name).name for name in run["files"])} if run else set()
