"""Table 2, which describes the data, and Table 3, which compares the algorithms."""

import pandas as pd

from uscboost.analysis.scores import Scores, is_best, mean_ranks, originals
from uscboost.bench.metrics import METRICS
from uscboost.bench.results import Results
from uscboost.report.document import Cell, Section, Table, capitalized, cell, frame_table, listing

_MARKS = {
    "stand-in": ("†", "Our stand-in: our copy of the paper does not name six of its ten datasets."),
    "alternative": ("‡", "Another reading of a class number that the paper leaves ambiguous."),
}


def marked_titles(results: Results) -> pd.Series:
    marks = results.datasets["status"].map({status: mark for status, (mark, _) in _MARKS.items()})
    return results.datasets["title"] + (" " + marks.astype("str")).fillna("")


def marks_note(results: Results) -> str:
    statuses = set(results.datasets["status"])
    return " ".join(" ".join(entry) for status, entry in _MARKS.items() if status in statuses)


def protocol_text(results: Results) -> str:
    protocol = results.run["protocol"]
    runs = "one run" if protocol["repeats"] == 1 else f"{protocol['repeats']} repeats"
    grouped = ", each group in one fold" if results.datasets["grouped"].any() else ""
    return f"{runs} of stratified {protocol['folds']}-fold cross-validation{grouped}"


def is_multiclass(results: Results) -> bool:
    return bool((results.datasets["classes"].map(len) > 2).any())


def table2_frame(results: Results) -> pd.DataFrame:
    rows = []
    for key, data in results.datasets.loc[originals(results.datasets)].iterrows():
        counts = data["counts"]
        minority = 1 if len(counts) == 2 else counts.index(min(counts))
        majority = counts[0] if len(counts) == 2 else max(counts)
        rows.append(
            {
                "dataset": key,
                **data[["title", "status", "family"]],
                "rows": sum(counts),
                **data[["features", "nominal"]],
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
    note = f"IR is the imbalance ratio, majority over minority. {marks_note(results)}"
    return Section("Table 2. The datasets", [frame_table("", frame, columns, note)])


def table3_metrics(results: Results) -> list[str]:
    beside = ["balanced_accuracy"] * is_multiclass(results)
    return list(dict.fromkeys(["accuracy", *beside, "f1", "gmean", results.run["metric"]]))


def table3(results: Results) -> Section:
    tables = [metric_table(results, metric) for metric in table3_metrics(results)]
    return Section("Table 3. The algorithms compared", [*tables, table3_note(results)])


def table3_note(results: Results) -> str:
    spread = " ± the standard deviation over repeats" * (results.run["protocol"]["repeats"] > 1)
    sentences = [
        f"Mean{spread}, from {protocol_text(results)}.",
        "The best before rounding is in bold; ties share a win and a rank.",
        "With more than two classes, F1 is the classes' mean." * is_multiclass(results),
        marks_note(results),
    ]
    if len(results.failures):
        sentences += ["A cell with a failed fit is incomplete, and has no mean.", left_out(results)]
    return " ".join(filter(None, sentences))


def left_out(results: Results) -> str:
    """What failed fits keep out of the ranks, and out of the means over datasets."""
    scores = Scores.main(results, "f1")
    ranked = scores.complete()
    names = [
        *results.datasets.loc[scores.datasets.drop(ranked.datasets), "title"],
        *results.algorithms.loc[scores.algorithms.drop(ranked.algorithms), "title"],
    ]
    if not names:
        return ""
    return f"Since fits failed, ranks, tests and means over datasets leave out {listing(names)}."


def metric_table(results: Results, metric: str) -> Table:
    scores, titles = Scores.main(results, metric), marked_titles(results)
    best, n_fits = is_best(scores.means), scores.values[0, 0].size
    n_failed = pd.isna(scores.values).sum(axis=(2, 3))

    def shown(i: int, j: int) -> Cell:
        if n_failed[i, j]:
            return Cell(f"incomplete ({n_failed[i, j]} of {n_fits} failed)")
        mean, spread = scores.means.iat[i, j], scores.spread.iat[i, j]
        text = f"{mean:.3f}" if pd.isna(spread) else f"{mean:.3f} ± {spread:.3f}"
        return Cell(text, mean, bool(best.iat[i, j]))

    rows = [
        [Cell(titles[key]), *(shown(i, j) for j in range(len(scores.algorithms)))]
        for i, key in enumerate(scores.datasets)
    ]
    totals = _totals(scores)
    footer = [
        [Cell("Wins"), *(cell(count, ".0f") for count in totals.loc["wins"])],
        [Cell("Mean rank"), *(cell(rank, ".2f") for rank in totals.loc["mean rank"])],
    ]
    header = ["Dataset", *results.algorithms.loc[scores.algorithms, "title"]]
    return Table(capitalized(METRICS[metric]), header, rows, footer)


def table3_frame(results: Results) -> pd.DataFrame:
    """A row for each metric, dataset and algorithm. Wins and mean rank are over the datasets."""
    blocks = []
    for metric in table3_metrics(results):
        scores = Scores.main(results, metric)
        columns = {"mean": scores.means, "sd": scores.spread, "best": is_best(scores.means)}
        block = pd.DataFrame({name: frame.stack() for name, frame in columns.items()})
        block = block.rename_axis(["dataset", "algorithm"]).reset_index()
        block.insert(0, "metric", metric)
        block["status"] = block["dataset"].map(results.datasets["status"])
        block["complete"] = block["mean"].notna()
        totals = _totals(scores).T.set_axis(["wins", "mean_rank"], axis=1)
        blocks.append(block.join(totals, on="algorithm"))
    return pd.concat(blocks)


def _totals(scores: Scores) -> pd.DataFrame:
    means = scores.complete().means
    totals = pd.DataFrame({"wins": is_best(means).sum(), "mean rank": mean_ranks(means)})
    return totals.reindex(scores.algorithms).T
