"""The configs on offer: ours, and those in the user's folder."""

from argparse import Namespace
from importlib.resources import files
from pathlib import Path

from uscboost.errors import InputError

GROUPS = ("datasets", "algorithms", "experiment", "cv", "backend")


def options(group: str, config_dir: Path | None) -> dict[str, Path]:
    bundled = _configs(Path(str(files("uscboost.conf"))) / group)
    if config_dir is None:
        return bundled
    if not config_dir.is_dir():
        raise InputError(f"--config-dir {config_dir} is not a folder.")
    if misnamed := next((config_dir / group).glob("*.yml"), None):
        raise InputError(f"Hydra reads only files that end in .yaml. Rename {misnamed}.")
    own = _configs(config_dir / group)
    for name in own.keys() & bundled.keys():
        if not own[name].samefile(bundled[name]):
            raise InputError(
                f"{own[name]} is named like a bundled config, so Hydra would ignore it. Rename it."
            )
    return bundled | own


def show(arguments: Namespace) -> int:
    for group in GROUPS[:3]:
        print(f"{group}:")
        for name, file in options(group, arguments.config_dir).items():
            lines = file.read_text(encoding="utf-8-sig", errors="replace").splitlines()
            comments = [
                line[1:] for line in lines if line.startswith("#") and "@package" not in line
            ]
            print(f"  {name:<24}{comments[0].strip() if comments else ''}".rstrip())
    return 0


def _configs(folder: Path) -> dict[str, Path]:
    return {file.stem: file for file in sorted(folder.glob("*.yaml"))}
