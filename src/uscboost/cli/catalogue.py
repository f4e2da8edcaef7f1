"""`uscboost list`."""

from argparse import Namespace

from uscboost.bench.registry import options

GROUPS = ("datasets", "algorithms", "experiment", "cv", "backend")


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
