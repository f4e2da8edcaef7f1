"""From the sections and claims that an experiment names to the functions that make them."""

from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from uscboost.bench import registry
from uscboost.bench.config_values import as_list, require_known
from uscboost.bench.results import Results
from uscboost.errors import InputError, unknown
from uscboost.paper.datasets import MARKS
from uscboost.paper.statements import CLAIMS
from uscboost.report.document import SectionMaker

# Any other section is named as module.function.
SECTIONS = {
    "field": "uscboost.report.field.field_section",
    "origins": "uscboost.paper.origins_report.origins_section",
    "readings": "uscboost.paper.readings_report.readings_section",
    "robust": "uscboost.paper.robust.robust_section",
    "sampling": "uscboost.paper.sampling.sampling_section",
    "stand_ins": "uscboost.paper.stand_ins.stand_ins_section",
}
# These follow from a key of the config, and are left out of a run that does not use it.
_IN_EVERY_RUN = {
    "focus": "uscboost.report.focus.focus_section",
    "cost": "uscboost.report.sweeps.cost_section",
    "noise": "uscboost.report.sweeps.noise_section",
    "thresholds": "uscboost.report.thresholds.thresholds_section",
    "claims": "uscboost.paper.verdicts.claims_section",
    "conditions": "uscboost.paper.conditions.conditions_section",
    "paper_protocol": "uscboost.paper.protocol.protocol_section",
    "published": "uscboost.paper.published.published_section",
    "variants": "uscboost.report.variants.variants_section",
}


def read_contents(config: Mapping[str, Any]) -> dict[str, Any]:
    """A config that was stored before experiments named these gets its experiment's."""
    experiment = str(config.get("experiment"))
    if "claims" not in config and experiment in registry.options("experiment"):
        config = registry.read(f"experiment/{experiment}") | dict(config)
    contents = {
        key: [str(name) for name in as_list(key, config.get(key))] for key in ("sections", "claims")
    }
    require_known("claim", contents["claims"], CLAIMS)
    makers(contents["sections"])
    return contents | {"marks": MARKS}


def stored_results(folder: Path) -> Results:
    """Format 1 names no contents, so its files must show what it had."""
    results = Results.read(folder)
    run = results.run
    contents = {
        "sections": [name for name in SECTIONS if f"{name}.md" in run["files"]],
        "claims": [] if run.get("experiment") == "compare" else list(CLAIMS),
        "marks": MARKS,
    }
    return replace(results, run=contents | run)


def makers(named: list[str]) -> dict[str, SectionMaker]:
    """By the names of their pages, in the report's order."""
    for name in named:
        if name not in SECTIONS and "." not in name:
            error = unknown("section", name, SECTIONS)
            error.add_note("Name one of your own as module.function.")
            raise error
    paths = {name.rpartition(".")[2]: SECTIONS.get(name, name) for name in named}
    if taken := paths.keys() & _IN_EVERY_RUN.keys():
        raise InputError(f"The report already has a section '{taken.pop()}'. Rename the function.")
    ordered = {"focus": ""} | paths | _IN_EVERY_RUN
    return {page: _function(path) for page, path in ordered.items()}


def _function(path: str) -> SectionMaker:
    module, _, name = path.rpartition(".")
    try:
        function: SectionMaker = getattr(import_module(module), name)
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise InputError(
            f"Section '{path}' cannot be loaded: {error}. Its module must be installed, or be in "
            "--config-dir or the current folder."
        ) from error
    return function
