"""The style that all figures share."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from uscboost.bench.results import Results
from uscboost.report.looks import COLOURS, look, places
from uscboost.report.markup import one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

__all__ = ["COLOURS", "DPI", "figure", "label", "legend_above", "series_style", "styles"]

DPI = 200
_LONGEST_LABEL = 36
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name such as $x$ stays text
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.titley": 1.0,  # or every drawing measures the axes again to place it
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "0.88",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse the default Type 3 fonts
}


@contextmanager
def figure(folder: Path, name: str, width: float, height: float) -> Iterator["Figure"]:
    """A figure, in inches, that is saved as PNG and PDF when the block ends."""
    # Slow to import, and a command that stops at a mistake draws nothing.
    import matplotlib as mpl
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    from uscboost.report.fonts import find_glyphs

    with mpl.rc_context(mpl.rcParamsDefault | _STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # the figure itself says so
        layout = ConstrainedLayoutEngine()
        drawn = Figure(figsize=(width, height), dpi=DPI, layout=layout)
        yield drawn
        if not find_glyphs(drawn):
            note = "No installed font has the characters shown as boxes. The tables have the names."
            drawn.text(0.01, 0.04 / height, note, size="small", style="italic")
            layout.set(rect=(0, 0.2 / height, 1, 1 - 0.2 / height))
        layout.execute(drawn)
        drawn.set_layout_engine(None)  # or each file would be laid out again, and drawn twice
        drawn.savefig(folder / f"{name}.png")
        drawn.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})


def styles(results: Results, **changes: Any) -> dict[str, dict[str, Any]]:
    """For each algorithm, the arguments of `plot` that give it its look."""
    return {key: series_style(place, **changes) for key, place in places(results).items()}


def series_style(index: int, **changes: Any) -> dict[str, Any]:
    """For a series that is not an algorithm."""
    chosen = look(index)
    return {
        "color": chosen.colour,
        "marker": chosen.marker,
        "markersize": 4.5,
        "markerfacecolor": chosen.fill,
        "linewidth": 1.1,
    } | changes


def label(text: str) -> str:
    """Short enough for an axis. The middle goes, since names often differ at their ends."""
    text, half = one_line(text), _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[:half]}…{text[1 - half :]}"


def log_scale(axes: "Axes", side: Literal["x", "y"]) -> None:
    """Call it after plotting. Over a narrow range, powers of ten alone would label nothing."""
    from matplotlib.ticker import LogLocator, MaxNLocator

    axes.set(**{f"{side}scale": "log"})
    axis = axes.xaxis if side == "x" else axes.yaxis
    axis.set(major_formatter="{x:,.10g}", minor_formatter="")
    low, high = axis.get_view_interval()
    if high < 6 * low:
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    elif high < 100 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 30 * low else (1, 3)))


def legend_above(drawn: "Figure", handles: list[Any], titles: Any, columns: int = 0) -> None:
    labels = [label(title) for title in titles]
    columns = columns or max(1, int(drawn.get_figwidth() / (0.55 + 0.07 * max(map(len, labels)))))
    drawn.legend(handles, labels, loc="outside upper center", ncols=columns)
