"""`uscboost run`."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from uscboost.cli.compose import Composer, combinations, portable_yaml, to_values, to_yaml

if TYPE_CHECKING:
    from uscboost.cli.settings import Settings


def run(arguments: Namespace) -> int:
    composer = Composer(arguments.config_dir, arguments.config_path, arguments.config_name)
    jobs = combinations(arguments.overrides) if arguments.multirun else [arguments.overrides]
    configs = [composer.compose(overrides) for overrides in jobs]
    if arguments.cfg:
        print("---\n".join(to_yaml(config, arguments.resolve) for config in configs), end="")
        return 0

    from uscboost.cli.execute import check_out, execute
    from uscboost.cli.settings import new_run_folder, read_settings
    from uscboost.cli.terminal import say

    plans = [read_settings(to_values(config)) for config in configs]  # all, before any fit
    if arguments.multirun:
        root = plans[0].out or new_run_folder()
        plans = [_numbered(plan, root, number) for number, plan in enumerate(plans)]
    for plan in plans:
        check_out(plan)
    status = 0
    for overrides, config, plan in zip(jobs, configs, plans, strict=True):
        if arguments.multirun:
            say(f"{plan.out}: {' '.join(overrides)}", bold=True)
        status |= plan.status(execute(plan, portable_yaml(config))[0])
    return status


def _numbered(plan: "Settings", root: Path, number: int) -> "Settings":
    return replace(plan, out=(plan.out or root) / str(number))
