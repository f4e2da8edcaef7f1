"""Many algorithms at once: the leaderboard, and quality against time."""

from pathlib import Path

from matplotlib.ticker import NullFormatter, StrMethodFormatter

from uscboost.analysis.standing import leaderboard
from uscboost.bench.metrics import METRICS
from uscboost.bench.results import Results
from uscboost.report.comparison import leaderboard_tables
from uscboost.report.document import Picture, Section, capitalized
from uscboost.report.drawing import figure, legend_above, series_style
from uscboost.report.sweeps import QUALITY


def field_section(results: Results, folder: Path) -> Section | None:
    board = leaderboard(results).join(results.algorithms[["title", "budget"]])
    if board.empty:
        return None
    board = board.sort_values(["budget", "fit_seconds"])
    first_budget = board["budget"].iloc[0]
    with figure(folder, "quality_time", 9.0, 3.4 + 0.06 * len(board)) as drawn:
        for axes, metric in zip(drawn.subplots(1, len(QUALITY)), QUALITY, strict=True):
            handles = []
            for index, (_, row) in enumerate(board.iterrows()):
                style = series_style(index) | {"markersize": 7, "linestyle": "none"}
                style["markerfacecolor"] = (
                    style["color"] if row["budget"] == first_budget else "white"
                )
                handles += axes.plot(1000 * row["fit_seconds"], row[metric], **style)
            axes.set(xscale="log", ylabel=capitalized(METRICS[metric].title))
            axes.xaxis.set(
                major_formatter=StrMethodFormatter("{x:,g}"), minor_formatter=NullFormatter()
            )
            axes.grid()
        drawn.supxlabel("Mean fit time (ms), on one thread", size="medium")
        legend_above(drawn, handles, board["title"])
    caption = (
        f"Quality against time; up and left is better. Filled marks: {first_budget or 'other'}."
    )
    return Section("The field", [*leaderboard_tables(results), Picture("quality_time", caption)])
