"""report.html: one file that needs no network."""

import base64
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from uscboost.bench.results import Results
from uscboost.report.details import details
from uscboost.report.document import Picture, Section, Table
from uscboost.report.tables import protocol_text


def page(
    results: Results, finding: Sequence[str], sections: Sequence[Section], folder: Path
) -> str:
    """The pictures are read from `folder`."""
    environment = Environment(
        loader=PackageLoader("uscboost.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests |= {
        "table": lambda part: isinstance(part, Table),
        "picture": lambda part: isinstance(part, Picture),
    }
    titles = results.datasets["title"]
    return environment.get_template("page.html.jinja").render(
        subject=titles.iloc[0]
        if len(titles) == 1
        else f"the {results.run['experiment']} experiment",
        finding=finding,
        sections=sections,
        details=list(details(results)),
        run=results.run,
        n_fits=len(results.folds),
        protocol=protocol_text(results),
        png=lambda name: base64.b64encode((folder / f"{name}.png").read_bytes()).decode(),
    )
