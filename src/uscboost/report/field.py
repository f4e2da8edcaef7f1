"""Many algorithms at once: the leaderboard, by imbalance, and quality against time."""

from pathlib import Path

import pandas as pd

from uscboost.analysis.scores import Scores, by_family
from uscboost.analysis.standing import leaderboard, standing
from uscboost.bench.results import Results
from uscboost.report.document import (
    Part,
    Picture,
    Section,
    Table,
    capitalized,
    frame_table,
    listing,
)
from uscboost.report.drawing import figure, legend_above, log_scale, styles
from uscboost.report.facts import is_single, quality
from uscboost.report.leaderboard import explorer, leaderboard_table
from uscboost.report.tables import table2_frame

_BANDS = {"below 9": (0, 9), "9 to 30": (9, 30), "30 and up": (30, float("inf"))}  # of the IR


def field_section(results: Results, folder: Path) -> Section | None:
    board = leaderboard(results)
    if board.empty:
        return None
    parts: list[Part] = [leaderboard_table(results)]
    if not is_single(results):
        parts = [explorer(results), _by_imbalance(results, board)]
    if board["fit_seconds"].notna().all():  # reused results have no times
        parts.append(_picture(results, board, folder))
    return Section("The field", parts, _finding(results, board))


def _by_imbalance(results: Results, board: pd.DataFrame) -> Table:
    ranked = Scores.main(results, results.run["metric"]).complete().datasets
    ratios = table2_frame(results).set_index("dataset").loc[ranked, "imbalance_ratio"]
    rows, columns = results.algorithms.loc[board.index, ["title"]], {"title": ("Algorithm", "")}
    bands = {name: ratios.index[ratios.between(*ends, "left")] for name, ends in _BANDS.items()}
    bands = {name: keys for name, keys in bands.items() if len(keys)}
    for metric in dict.fromkeys([results.run["metric"], "average_precision"]):
        for name, keys in bands.items():
            heading = f"{capitalized(results.metric_titles[metric])}, IR {name}"
            rows[heading] = by_family(Scores.main(results, metric).means.loc[keys], results).mean()
            columns[heading] = (heading, ".3f")
    note = f"The bands hold {listing(str(len(keys)) for keys in bands.values())} datasets."
    return frame_table(
        "By imbalance ratio", rows, columns, f"{note} In each, a family counts once."
    )


def _finding(results: Results, board: pd.DataFrame) -> str:
    if len(board) < 2:
        return ""
    titles, leads, always = results.algorithms["title"], [], set(board.index)
    for metric in quality(results):
        if state := standing(results, metric):
            always &= {state.leader, *state.tied}
            tie = f", tied with {listing(titles[state.tied])}" if state.tied else ""
            name = results.metric_titles[metric]
            leads.append(f"{titles[state.leader]} on {name} (mean {state.mean:.3f}{tie})")
    who = {0: "No algorithm ranks", 1: "One algorithm ranks"}.get(len(always), "Several rank")
    text = f"{who} first on all three measures of quality: first are {listing(leads)}."
    times = 1000 * board["fit_seconds"]
    if times.hasnans:
        return text
    return (
        f"{text} A fit takes from {times.min():,.1f} ms for {titles[times.idxmin()]} to "
        f"{times.max():,.1f} ms for {titles[times.idxmax()]}."
    )


def _picture(results: Results, board: pd.DataFrame, folder: Path) -> Picture:
    board, style = board.sort_values("fit_seconds"), styles(results, markersize=7, linestyle="none")
    with figure(folder, "quality_time", 9.0, 3.4 + 0.06 * len(board)) as drawn:
        for axes, metric in zip(drawn.subplots(1, 3), quality(results), strict=True):
            handles = [
                axes.plot(1000 * row["fit_seconds"], row[metric], **style[key])[0]
                for key, row in board.iterrows()
            ]
            axes.set_ylabel(capitalized(results.metric_titles[metric]))
            log_scale(axes, "x")
            axes.grid()
        drawn.supxlabel("Mean fit time (ms), on one thread", size="medium")
        legend_above(drawn, handles, results.algorithms.loc[board.index, "title"])
    caption = (
        "Quality against time in the whole run; up and left is better. "
        "The legend goes from the fastest to the slowest."
    )
    return Picture("quality_time", caption)
