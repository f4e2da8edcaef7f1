"""Each algorithm's colour and mark, which it keeps in every figure of a report."""

from typing import NamedTuple

from uscboost.analysis.scores import originals
from uscboost.bench.results import Results

# Okabe and Ito's colours, which stay apart for colour-blind readers. Shapes do that in grey.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#000000", "#CC79A7", "#56B4E9", "#D55E00"]
_SHAPES = [
    ("o", "circle"),
    ("s", "square"),
    ("^", "triangle-up"),
    ("D", "diamond"),
    ("v", "triangle-down"),
    ("P", "cross"),
    ("X", "x"),
    ("<", "triangle-left"),
    (">", "triangle-right"),
    ("*", "star"),
]
_DASHES = ["none", "7 3", "2 2", "9 3 2 3", "4 4"]


class Look(NamedTuple):
    colour: str
    fill: str
    marker: str  # matplotlib's name for the shape
    symbol: str  # Plotly's
    dashes: str  # of an SVG line


def look(place: int) -> Look:
    colour = COLOURS[place % len(COLOURS)]
    fill = colour if place % 2 else "white"
    return Look(colour, fill, *_SHAPES[place % len(_SHAPES)], _DASHES[place % len(_DASHES)])


def places(results: Results) -> dict[str, int]:
    """The variants come last, so that a sweep changes no other algorithm's look."""
    keys = dict.fromkeys([*originals(results.algorithms), *results.algorithms.index])
    return {key: place for place, key in enumerate(keys)}
