"""`uscboost report` and `uscboost verify`, which start from a results folder."""

from argparse import Namespace
from dataclasses import replace

from uscboost.bench.results import Results
from uscboost.bench.verify import differing_cells, differing_inputs
from uscboost.cli.compose import Composer, find_modules_in, to_values
from uscboost.cli.execute import fit
from uscboost.cli.sections import SECTIONS, makers, stored_results
from uscboost.cli.settings import read_settings
from uscboost.cli.terminal import say, show_results
from uscboost.errors import InputError
from uscboost.report.build import redraw


def report(arguments: Namespace) -> int:
    results = stored_results(arguments.folder)
    named = results.run["sections"]
    if (own := set(named) - SECTIONS.keys()) and not arguments.config_dir:
        raise InputError(
            f"Drawing the section {min(own)} runs code that is not ours. If you trust it, name its "
            "folder with --config-dir."
        )
    find_modules_in(arguments.config_dir)
    show_results(results, redraw(results, arguments.folder, makers(named)), arguments.folder)
    return 0


def verify(arguments: Namespace) -> int:
    stored = Results.read(arguments.folder)
    config = Composer(arguments.config_dir, arguments.folder).compose(arguments.overrides)
    fresh = fit(replace(read_settings(to_values(config)), cache=None))
    cells = differing_cells(stored, fresh)
    for line in [*differing_inputs(stored, fresh), *cells]:
        say(line)
    if cells:
        say(f"Cells that differ from {arguments.folder}: {len(cells)}.", bold=True)
    else:
        say(f"All {len(fresh.folds):,} fits agree with {arguments.folder}.", bold=True)
    return int(bool(cells))
