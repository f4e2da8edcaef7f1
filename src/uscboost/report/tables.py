"""Table 2, which describes the data, and Table 3, which compares the algorithms."""

import numpy as np
import pandas as pd

from uscboost.analysis.pooled import pooled, zero_folds
from uscboost.analysis.scores import Scores, is_best, mean_ranks, originals
from uscboost.bench.results import CELL, Results
from uscboost.report.document import (
    Cell,
    Section,
    Table,
    capitalized,
    cell,
    frame_table,
    mean_cell,
)
from uscboost.report.facts import (
    count_of_splits,
    has_families,
    is_multiclass,
    is_single,
    left_out,
    marked_titles,
    marks_note,
    name_of_splits,
    protocol_text,
    quality,
)


def table2_frame(results: Results) -> pd.DataFrame:
    rows = []
    for key, data in results.datasets.loc[originals(results.datasets)].iterrows():
        counts = data["counts"]
        minority = 1 if len(counts) == 2 else counts.index(min(counts))
        majority = counts[0] if len(counts) == 2 else max(counts)
        rows.append(
            {
                "dataset": key,
                **{name: data[name] for name in ("title", "status", "family")},
                "rows": sum(counts),
                "features": data["features"],
                "nominal": data["nominal"],
                "classes": len(counts),
                "minority_class": data["classes"][minority],
                "minority": counts[minority],
                "majority": majority,
                "imbalance_ratio": round(majority / counts[minority], 2),
            }
        )
    return pd.DataFrame(rows)


def table2(results: Results) -> Section:
    frame = table2_frame(results)
    frame["title"] = frame["dataset"].map(marked_titles(results))
    columns = {
        "title": ("Dataset", ""),
        "rows": ("Rows", "d"),
        "features": ("Features", "d"),
        "nominal": ("Nominal", "d"),
        "classes": ("Classes", "d"),
        "minority_class": ("Smallest class" if is_multiclass(results) else "Positive class", ""),
        "minority": ("Minority", "d"),
        "majority": ("Majority", "d"),
        "imbalance_ratio": ("IR", ".2f"),
    }
    if not is_multiclass(results):
        del columns["classes"]
    both = "The counts include the test file. " * ("test" in set(results.datasets["validation"]))
    note = f"{both}IR is the imbalance ratio, majority over minority. {marks_note(results)}"
    return Section("Table 2. The datasets", [frame_table("", frame, columns, note)])


def table3_metrics(results: Results) -> list[str]:
    beside = ["balanced_accuracy"] * is_multiclass(results)
    tuned = quality(results)[:2]
    return list(dict.fromkeys(["accuracy", *beside, "f1", "gmean", *tuned, results.run["metric"]]))


def table3(results: Results) -> Section:
    tables = [metric_table(results, metric) for metric in table3_metrics(results)]
    return Section(
        "Table 3. The algorithms compared",
        [*tables, table3_note(results), *zero_fold_tables(results)],
    )


def table3_for_print(results: Results) -> tuple[list[Table], str]:
    """Its blocks, and a caption that stands by itself."""
    caption = table3_note(results)
    if count := len(zero_cells(results)):
        caption += (
            f" In {count} of the cells, some {name_of_splits(results)} have a G-mean of 0, since a "
            "class had no row predicted rightly there."
        )
    return [metric_table(results, metric) for metric in table3_metrics(results)], caption


def zero_cells(results: Results) -> pd.DataFrame:
    """A row for each complete cell of Table 3 whose mean has folds with a G-mean of 0."""
    values = pooled(results)
    columns = {"zero_folds": zero_folds(results)}
    for name in ("f1", "gmean"):
        columns |= {name: Scores.main(results, name).means, f"pooled_{name}": values[name]}
    cells = pd.DataFrame({name: frame.stack() for name, frame in columns.items()}).dropna()
    is_lowered = (cells["zero_folds"] > 0) & bool(name_of_splits(results))
    return cells[is_lowered].rename_axis(["dataset", "algorithm"]).reset_index()


def why_pooled(results: Results) -> str:
    splits = name_of_splits(results)
    return (
        f"In some {splits} a class had no row predicted rightly. G-mean is then 0, as F1 is for "
        f"the positive class, and that lowers the mean over {splits}. A pooled value is that of "
        f"the counts summed over the {splits}."
    )


def zero_fold_tables(results: Results) -> list[Table]:
    cells, splits = zero_cells(results), capitalized(name_of_splits(results))
    if cells.empty:
        return []
    cells["dataset"] = cells["dataset"].map(marked_titles(results))
    cells["algorithm"] = cells["algorithm"].map(results.algorithms["title"])
    columns = {
        "dataset": ("Dataset", ""),
        "algorithm": ("Algorithm", ""),
        "zero_folds": (f"{splits} at 0, of {count_of_splits(results)}", ".0f"),
        "f1": ("F1", ".3f"),
        "pooled_f1": ("Pooled F1", ".3f"),
        "gmean": ("G-mean", ".3f"),
        "pooled_gmean": ("Pooled G-mean", ".3f"),
    }
    title = f"{splits} that score 0 for want of a class"
    return [frame_table(title, cells, columns, why_pooled(results))]


def table3_note(results: Results) -> str:
    spread = " ± the standard deviation over repeats" * (results.run["protocol"]["repeats"] > 1)
    shown = f"Mean{spread}," if name_of_splits(results) else "Scores"
    sentences = [
        f"{shown} from {protocol_text(results)}.",
        "The best before rounding is in bold.",
        "Ties share a win and a rank." * (not is_single(results)),
        "Each dataset counts here, whereas the leaderboard counts a family once."
        * has_families(results),
        "With more than two classes, F1 is the classes' mean." * is_multiclass(results),
        marks_note(results),
    ]
    if len(results.failures):
        sentences += ["A cell with a failed fit is incomplete, and has no mean.", left_out(results)]
    return " ".join(filter(None, sentences))


def metric_table(results: Results, metric: str) -> Table:
    scores, titles = Scores.main(results, metric), marked_titles(results)
    best, n_fits = is_best(scores.merits.means).to_numpy(), scores.values[0, 0].size
    n_failed = pd.isna(scores.values).sum(axis=(2, 3))
    means, spread = scores.means.to_numpy(), scores.spread.to_numpy()

    def shown(i: int, j: int) -> Cell:
        if n_failed[i, j]:
            return Cell(f"incomplete ({n_failed[i, j]} of {n_fits} failed)")
        return mean_cell(means[i, j], spread[i, j], bool(best[i, j]))

    rows = [
        [Cell(title), *(shown(i, j) for j in range(len(scores.algorithms)))]
        for i, title in enumerate(titles[scores.datasets])
    ]
    footer = [] if is_single(results) else _footer(results, scores)
    header = ["Dataset", *results.algorithms.loc[scores.algorithms, "title"]]
    title = capitalized(results.metric_titles[metric])
    return Table(
        title if scores.higher_is_better else f"{title} (lower is better)", header, rows, footer
    )


def table3_frame(results: Results) -> pd.DataFrame:
    """A row for each metric, dataset and algorithm. Wins and mean rank are over the datasets."""
    blocks, values, zeros = [], pooled(results), zero_folds(results)
    for metric in table3_metrics(results):
        scores = Scores.main(results, metric)
        columns = {"mean": scores.means, "sd": scores.spread, "best": is_best(scores.merits.means)}
        block = pd.DataFrame({name: frame.stack() for name, frame in columns.items()})
        block = block.rename_axis(["dataset", "algorithm"]).reset_index()
        block.insert(0, "metric", metric)
        block["status"] = block["dataset"].map(results.datasets["status"])
        block["complete"] = block["mean"].notna()
        totals = _totals(scores).T.set_axis(["wins", "mean_rank"], axis=1)
        block = block.join(totals, on="algorithm")
        block = block.join(values.get(metric, zeros * np.nan).stack().rename("pooled"), on=CELL)
        blocks.append(block.join(zeros.stack().rename("zero_folds"), on=CELL))
    return pd.concat(blocks)


def _footer(results: Results, scores: Scores) -> list[list[Cell]]:
    totals = _totals(scores)
    wins = f"Wins, of {len(scores.complete().datasets)}"
    rank = "Mean rank over datasets" if has_families(results) else "Mean rank"
    return [
        [Cell(wins), *(cell(count, ".0f") for count in totals.loc["wins"])],
        [Cell(rank), *(cell(mean, ".2f") for mean in totals.loc["mean rank"])],
    ]


def _totals(scores: Scores) -> pd.DataFrame:
    means = scores.complete().merits.means
    totals = pd.DataFrame({"wins": is_best(means).sum(), "mean rank": mean_ranks(means)})
    return totals.reindex(scores.algorithms).T
