"""report.html: one file that needs no network."""

import base64
import gzip
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from uscboost.analysis.scores import originals
from uscboost.bench.results import Results
from uscboost.report.document import Curves, Explorer, Panel, Picture, Section, Table, listing
from uscboost.report.drawing import DPI
from uscboost.report.facts import protocol_text
from uscboost.report.latex import ESCAPES
from uscboost.report.widths import column_blocks

_KINDS = {
    "table": Table,
    "picture": Picture,
    "curves": Curves,
    "explorer": Explorer,
    "panel": Panel,
}
_MOST_IN_TITLE = 3  # datasets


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
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.tests |= {name: _is_a(kind) for name, kind in _KINDS.items()}
    environment.globals |= {
        "column_blocks": column_blocks,
        "packed_plotly": _packed_plotly,
        "image": lambda name: _image(folder, name),
    }
    scripts = [_source("page.js")]
    if any(isinstance(part, Explorer) for section in sections for part in section.parts):
        scripts += [_source("ranking.js"), _source("explorer.js")]
    return environment.get_template("page.html.jinja").render(
        subject=_subject(results),
        finding=finding,
        sections=sections,
        run=results.run,
        n_fits=len(results.folds),
        protocol=protocol_text(results),
        style=_source("page.css"),
        scripts=scripts,
        latex_escapes=ESCAPES,
    )


def _is_a(kind: type) -> Callable[[Any], bool]:
    return lambda part: isinstance(part, kind)


def _subject(results: Results) -> str:
    titles = results.datasets.loc[originals(results.datasets), "title"]
    if len(titles) <= _MOST_IN_TITLE:
        return listing(titles)
    return f"the {results.run['experiment']} experiment"


def _source(name: str) -> str:
    return (files("uscboost.report") / name).read_text(encoding="utf-8")


def _packed_plotly() -> str:
    """Compressed to 2 MB from 5, since pages are sent by mail. Only a page with charts has it."""
    from plotly.offline import get_plotlyjs

    return base64.b64encode(gzip.compress(get_plotlyjs().encode(), 4, mtime=0)).decode()


def _image(folder: Path, name: str) -> dict[str, Any]:
    """A user's own section may have saved no PDF."""
    png, pdf = (folder / f"{name}.png").read_bytes(), folder / f"{name}.pdf"
    return {
        "png": base64.b64encode(png).decode(),
        "pdf": base64.b64encode(pdf.read_bytes()).decode() if pdf.exists() else "",
        "inches": int.from_bytes(png[16:20]) / DPI,  # where a PNG states its width
    }
