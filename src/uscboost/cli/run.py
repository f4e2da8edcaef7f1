"""`uscboost run`."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from omegaconf import DictConfig, open_dict

from uscboost.cli.completion import complete
from uscboost.cli.compose import Composer, combinations, portable_yaml, to_values, to_yaml
from uscboost.errors import InputError


def run(arguments: Namespace) -> int:
    composer = Composer(arguments.config_dir, arguments.config_path, arguments.config_name)
    if arguments.shell_completion:
        print(complete(arguments.shell_completion))
        return 0
    if arguments.info:
        composer.show_info(arguments.info, arguments.overrides)
        return 0
    if arguments.multirun:
        jobs = combinations(arguments.overrides, arguments.config_dir)
        configs = [composer.compose(overrides, number) for number, overrides in enumerate(jobs)]
    else:
        jobs, configs = [], [composer.compose(arguments.overrides)]
    if arguments.cfg:
        print("---\n".join(to_yaml(config, arguments.resolve) for config in configs), end="")
        return 0
    return _run_all(jobs, configs) if jobs else _run_one(configs[0])


def _run_one(config: DictConfig) -> int:
    from uscboost.cli.execute import check_out, execute
    from uscboost.cli.settings import read_settings

    plan = read_settings(to_values(config))
    check_out(plan)
    return plan.status(execute(plan, portable_yaml(config))[0])


def _run_all(jobs: list[list[str]], configs: list[DictConfig]) -> int:
    from uscboost.cli.execute import check_out, execute
    from uscboost.cli.joint import job_rows, show_joint
    from uscboost.cli.settings import new_run_folder, read_settings
    from uscboost.cli.terminal import say

    names, roots = [], []  # ${now:...} may give each job another root, and the first counts
    for number, config in enumerate(configs):
        with open_dict(config):
            names.append(str(config.pop("subdir", number)))
            roots.append(config.pop("sweep_dir", None))
    if len(set(names)) < len(names):
        raise InputError(f"hydra.sweep.subdir gives several jobs one folder, such as {names[0]}.")
    plans = [read_settings(to_values(config)) for config in configs]  # all, before any fit
    root = plans[0].out or (Path(roots[0]) if roots[0] else new_run_folder())
    plans = [
        replace(plan, out=(plan.out or root) / name)
        for plan, name in zip(plans, names, strict=True)
    ]
    for plan in plans:
        check_out(plan)
    status, boards = 0, []
    for overrides, config, plan in zip(jobs, configs, plans, strict=True):
        say(f"{plan.out}: {' '.join(overrides)}", bold=True)
        results = execute(plan, portable_yaml(config))[0]
        status |= plan.status(results)
        boards.append(job_rows(results))
    show_joint(jobs, boards, root)
    return status
