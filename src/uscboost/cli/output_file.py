"""One file that a command writes: a model, or scored rows."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from uscboost.errors import InputError


def check_place(flag: str, file: Path, inputs: Iterable[Path]) -> None:
    """Refuse, before any work, a place where the file could not go."""
    if file.is_dir():
        raise InputError(f"{flag} needs a file's name, and {file} is a folder.")
    if file.exists() and any(other.exists() and file.samefile(other) for other in inputs):
        raise InputError(f"{flag} would overwrite the data in {file}. Choose another name.")
    nearest = next(folder for folder in file.resolve().parents if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"Nothing can go to {file}: {nearest} is not a writable folder.")


def write_whole(file: Path, write: Callable[[Path], object]) -> None:
    """An earlier file is replaced only by a whole one."""
    file = file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f".{os.getpid()}.{file.name}")
    try:
        write(partial)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
