"""The style that all figures share."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from uscboost.report.markup import one_line

# Okabe and Ito's colours, which stay apart for colour-blind readers. Shapes do that in grey.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#000000", "#CC79A7", "#56B4E9", "#D55E00"]
_MARKERS = ["o", "s", "^", "D", "v", "P", "X", "<", ">", "*"]
_LONGEST_LABEL = 36
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name such as $x$ stays text
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "0.88",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse the default Type 3 fonts
}


@contextmanager
def figure(folder: Path, name: str, width: float, height: float) -> Iterator[Figure]:
    """A figure, in inches, that is saved as PNG and PDF when the block ends."""
    with mpl.rc_context(mpl.rcParamsDefault | _STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        drawn = Figure(figsize=(width, height), layout="constrained")
        yield drawn
        drawn.savefig(folder / f"{name}.png", dpi=200 if height < 12 else 110)
        drawn.set_layout_engine("none")
        drawn.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})


def series_style(index: int) -> dict[str, Any]:
    colour = COLOURS[index % len(COLOURS)]
    return {
        "color": colour,
        "marker": _MARKERS[index % len(_MARKERS)],
        "markersize": 4.5,
        "markerfacecolor": colour if index % 2 else "white",
        "linewidth": 1.1,
    }


def label(text: str) -> str:
    """Short enough for an axis. The middle goes, since names often differ at their ends."""
    text, half = one_line(text), _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[:half]}…{text[1 - half :]}"


def legend_above(drawn: Figure, handles: list[Any], titles: Any) -> None:
    labels = [label(title) for title in titles]
    columns = max(1, int(drawn.get_figwidth() / (0.55 + 0.07 * max(map(len, labels)))))
    drawn.legend(handles, labels, loc="outside upper center", ncols=columns)
