"""The tests across datasets, and what each fit kept or reported."""

from pathlib import Path

import pandas as pd

from uscboost.analysis.scores import Scores, by_family
from uscboost.analysis.statistics import across
from uscboost.bench.results import CELL, Results
from uscboost.report.document import (
    Cell,
    Part,
    Section,
    Table,
    capitalized,
    cell,
    frame_table,
    listing,
)
from uscboost.report.facts import has_families, is_single, marked_titles, quality
from uscboost.report.figures import rank_diagram


def significance(results: Results, folder: Path) -> Section:
    parts: list[Part] = []
    units = "families of datasets" if has_families(results) else "datasets"
    for metric in dict.fromkeys([results.run["metric"], *quality(results)[:2]]):
        means = by_family(Scores.main(results, metric).complete().merits.means, results)
        if min(means.shape) < 2:
            continue
        result, name = across(means), results.metric_titles[metric]
        if result.friedman is None:
            friedman = "Friedman's test cannot apply: it needs three algorithms and three datasets."
        else:
            friedman = "Friedman's test gives χ² = {:.2f}, p = {:.2g}.".format(*result.friedman)
        parts.append(f"On {name}, over {len(means)} {units}: {friedman} {result.untestable}")
        columns = {"a": ("Algorithm", ""), "b": ("Against", "")}
        columns |= {
            "wins": ("Ahead on", "d"),
            "ties": ("Tied on", "d"),
            "losses": ("Behind on", "d"),
        }
        if not result.untestable:
            parts.append(rank_diagram(results, result, metric, folder))
            columns |= {"p": ("Wilcoxon p", ".2g"), "p_holm": ("Holm p", ".2g")}
        pairs, note = (
            titled_pairs(results, result.pairs),
            f"Counts are of the {len(means)} {units}.",
        )
        parts.append(frame_table(f"Pairs on {name}", pairs, columns, note))
    return Section("Across datasets", parts)


def titled_pairs(results: Results, pairs: pd.DataFrame) -> pd.DataFrame:
    titles = results.algorithms["title"]
    return pairs.assign(a=pairs["a"].map(titles), b=pairs["b"].map(titles))


def rounds_kept(results: Results) -> Section:
    means = Scores.main(results, "n_rounds").means.dropna(axis=1, how="all")
    names = zip(marked_titles(results)[means.index], means.to_numpy(), strict=True)
    rows = [[Cell(title), *(cell(n, ".1f") for n in row)] for title, row in names]
    header = ["Dataset", *results.algorithms.loc[means.columns, "title"]]
    note = (
        "Members in a fitted ensemble, on average. Boosting stops at a tree that fits the training "
        "rows perfectly, and drops one that is no better than chance."
    )
    return Section("Rounds kept", [] if means.empty else [Table("", header, rows, note=note)])


def messages(results: Results) -> Section:
    tables = [failure_table(results), _warning_table(results)]
    return Section("Failures and warnings", [table for table in tables if table.rows])


def failure_table(results: Results) -> Table:
    keys = [*(["algorithm"] if is_single(results) else CELL), "message"]
    counted = results.failures.groupby(keys, as_index=False).size()
    counted["algorithm"] = counted["algorithm"].map(results.algorithms["title"])
    if "dataset" in keys:
        counted["dataset"] = counted["dataset"].map(marked_titles(results))
    columns = {key: (capitalized(key), "") for key in keys} | {"size": ("Fits", "d")}
    return frame_table("Failed fits", counted, columns)


def _warning_table(results: Results) -> Table:
    """Each warning stands once, counted over all datasets and algorithms."""
    each = results.each_warning.join(results.algorithms["title"], on="algorithm")
    counted = each.groupby("message", sort=False, as_index=False)["title"].agg(
        titles=lambda titles: listing(titles.unique()), size="size"
    )
    columns = {"message": ("Message", ""), "titles": ("Algorithms", ""), "size": ("Fits", "d")}
    return frame_table("Warnings", counted, columns)
