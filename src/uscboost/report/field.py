"""Many algorithms at once: the leaderboard, and quality against time."""

from pathlib import Path

import pandas as pd

from uscboost.analysis.standing import leaderboard, standing
from uscboost.bench.results import Results
from uscboost.report.document import Picture, Section, capitalized, listing
from uscboost.report.drawing import figure, legend_above, styles
from uscboost.report.leaderboard import explorer, leaderboard_table
from uscboost.report.sweeps import QUALITY
from uscboost.report.tables import is_single


def field_section(results: Results, folder: Path) -> Section | None:
    board = leaderboard(results)
    if board.empty:
        return None
    shown = leaderboard_table(results) if is_single(results) else explorer(results)
    return Section("The field", [shown, _picture(results, board, folder)], _finding(results, board))


def _finding(results: Results, board: pd.DataFrame) -> str:
    titles, leads, leaders = results.algorithms["title"], [], set()
    for metric in QUALITY:
        if state := standing(results, metric):
            leaders.add(state.leader)
            leads.append(
                f"{titles[state.leader]} on {results.metric_titles[metric]} (mean {state.mean:.3f})"
            )
    verdict = "One algorithm ranks first on" if len(leaders) == 1 else "No algorithm ranks first on"
    times = 1000 * board["fit_seconds"]
    return (
        f"{verdict} all three measures of quality: first are {listing(leads)}. A fit takes from "
        f"{times.min():,.1f} ms for {titles[times.idxmin()]} to {times.max():,.1f} ms for "
        f"{titles[times.idxmax()]}."
    )


def _picture(results: Results, board: pd.DataFrame, folder: Path) -> Picture:
    board, style = board.sort_values("fit_seconds"), styles(results, markersize=7, linestyle="none")
    with figure(folder, "quality_time", 9.0, 3.4 + 0.06 * len(board)) as drawn:
        for axes, metric in zip(drawn.subplots(1, len(QUALITY)), QUALITY, strict=True):
            handles = [
                axes.plot(1000 * row["fit_seconds"], row[metric], **style[key])[0]
                for key, row in board.iterrows()
            ]
            axes.set(xscale="log", ylabel=capitalized(results.metric_titles[metric]))
            axes.xaxis.set(major_formatter="{x:,g}", minor_formatter="")
            axes.grid()
        drawn.supxlabel("Mean fit time (ms), on one thread", size="medium")
        legend_above(drawn, handles, results.algorithms.loc[board.index, "title"])
    caption = (
        "Quality against time in the whole run; up and left is better. "
        "The legend goes from the fastest to the slowest."
    )
    return Picture("quality_time", caption)
