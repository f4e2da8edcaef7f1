"""Tab completion, asked for as in Hydra: --shell-completion install=bash."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf

from uscboost.bench.registry import options
from uscboost.cli.catalogue import GROUPS
from uscboost.cli.compose import Composer
from uscboost.errors import InputError

_BASH = """\
_uscboost() { COMPREPLY=($(COMP_LINE="${COMP_LINE:0:$COMP_POINT}" uscboost run -sc query=bash)); }
complete -o nospace -o default -F _uscboost uscboost"""
_SCRIPTS = {
    "install=bash": _BASH,
    "install=zsh": f"autoload -U +X bashcompinit && bashcompinit\n{_BASH}",
    "uninstall=bash": "complete -r uscboost",
    "uninstall=zsh": "compdef -d uscboost",
}
_COMMANDS = ("run", "compare", "predict", "report", "verify", "list")


def complete(request: str) -> str:
    if request in _SCRIPTS:
        return _SCRIPTS[request]
    if not request.startswith("query="):
        raise InputError(f"--shell-completion takes one of {', '.join(_SCRIPTS)}.")
    return "\n".join(candidates(os.environ.get("COMP_LINE", "")))


def candidates(line: str) -> list[str]:
    """The shell takes = for the start of a word, so only what follows it is given."""
    *before, word = re.split(r"\s+", line)
    if len(before) <= 1:
        return [command for command in _COMMANDS if command.startswith(word)]
    folder = re.search(r"\s(?:-cd|--config-dir)[= ](\S+)\s", line)
    config_dir = Path(folder[1]).expanduser() if folder else None
    key, assigned, value = word.partition("=")
    with suppress(InputError):
        if assigned and key in GROUPS:
            start = re.sub(r"[^\[,]*$", "", value)  # of a list
            names = (start + name for name in options(key, config_dir))
            return [name for name in names if name.startswith(value)]
        if not assigned and before[1] in ("run", "compare", "verify"):
            chosen = [item for item in before if item.partition("=")[0] in GROUPS]
            config = OmegaConf.to_container(Composer(config_dir).compose(chosen))
            keys = {*(f"{group}=" for group in GROUPS), *_keys(config, word)}
            return sorted(key for key in keys if key.startswith(word))
    return []


def _keys(node: Any, word: str, prefix: str = "") -> Iterator[str]:
    """One level deeper than the word has come."""
    for name, value in node.items():
        if not isinstance(value, dict):
            yield f"{prefix}{name}="
        elif word.startswith(f"{prefix}{name}."):
            yield from _keys(value, word, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}."
