"""The one table that a --multirun ends with."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from uscboost.analysis.standing import leaderboard
from uscboost.bench.results import Results
from uscboost.cli.output_file import write_whole
from uscboost.cli.terminal import say, show_table
from uscboost.csv_text import write_csv
from uscboost.report.document import capitalized, frame_table


def job_rows(results: Results) -> pd.DataFrame:
    """What the table needs of a job, so that its results need not be kept."""
    board = leaderboard(results).drop(columns="mean_rank")
    rows = board.assign(metric=results.run["metric"], title=results.algorithms["title"])
    rows.attrs = results.metric_titles
    return rows.reset_index()


def show_joint(jobs: Sequence[Sequence[str]], boards: Sequence[pd.DataFrame], root: Path) -> None:
    shared = set(jobs[0]).intersection(*jobs)
    swept = [" ".join(item for item in job if item not in shared) for job in jobs]
    rows = pd.concat(boards, keys=list(enumerate(swept)), names=["job", "overrides", None])
    rows = rows.reset_index(["job", "overrides"])
    write_whole(root / "multirun.csv", lambda file: write_csv(rows, file, digits=6))
    titles = {name: title for board in boards for name, title in board.attrs.items()}
    columns = {"job": ("Job", "d"), "overrides": ("Overrides", ""), "title": ("Algorithm", "")}
    for name in dict.fromkeys([*rows["metric"], "f1", "gmean", "average_precision"]):
        columns[name] = (capitalized(titles[name]), ".3f")
    note = "Means over each job's datasets. Picking the best row selects on the test folds."
    show_table(frame_table("All the jobs", rows, columns, note))
    say(f"Joint table: {root / 'multirun.csv'}", bold=True)
