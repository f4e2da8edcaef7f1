"""The sections of the keys `rows` and `noise`."""

from pathlib import Path
from typing import Any

import pandas as pd

from uscboost.analysis import sweeps
from uscboost.analysis.scores import Scores, by_family, originals
from uscboost.bench.metrics import METRICS
from uscboost.bench.results import Results
from uscboost.csv_text import write_csv
from uscboost.report.document import Part, Picture, Section, capitalized, frame_table, listing
from uscboost.report.drawing import figure, label, legend_above, log_scale, styles
from uscboost.report.facts import is_single, marked_titles

QUALITY = ("f1", "gmean", "average_precision")
QUALITY_COLUMNS = {metric: (capitalized(METRICS[metric].title), ".3f") for metric in QUALITY}
_MOST_NAMED = 4  # algorithms in a finding; of more, it names the first and the last


def cell_means(results: Results, *columns: str) -> pd.DataFrame:
    """A row for each dataset and algorithm."""
    means = pd.DataFrame({name: Scores.of(results, name).means.stack() for name in columns})
    return means.rename_axis(["dataset", "algorithm"]).reset_index()


def cost_section(results: Results, folder: Path) -> Section | None:
    if not sweeps.has_sizes(results):
        return None
    cells = cell_means(results, "rows_fitted", "fit_seconds", "n_rounds")
    cells["rows"] = cells["dataset"].map(results.datasets["counts"].map(sum))
    write_csv(cells, folder / "cost.csv", digits=6)
    cells["milliseconds"] = 1000 * cells["fit_seconds"]
    largest = cells.loc[cells["rows"].idxmax(), "dataset"]
    smaller = results.datasets[sweeps.dataset_setting(results, "rows").notna()]
    sizes = [largest, *smaller.index[smaller["base"] == largest]]
    resized = cells[cells["dataset"].isin(sizes)].sort_values("rows")
    measures = {"rows_fitted": "Rows fitted, over all rounds", "milliseconds": "Fit time (ms)"}
    if resized["rows_fitted"].isna().all():
        del measures["rows_fitted"]
    titles, style = results.algorithms["title"], styles(results)
    with figure(folder, "cost", 7.0, 3.0) as drawn:
        for place, (column, measure) in enumerate(measures.items(), start=1):
            axes = drawn.add_subplot(1, len(measures), place)
            handles = [
                axes.plot("rows", column, data=resized[resized["algorithm"] == key], **style[key])[
                    0
                ]
                for key in titles.index
            ]
            _show_covered_marks(handles)
            axes.margins(0.08)
            axes.set(ylabel=measure, xlabel=f"Rows of {label(results.datasets['title'][largest])}")
            log_scale(axes, "x")
            if resized[column].notna().any():
                log_scale(axes, "y")
            axes.grid()
        legend_above(drawn, handles, titles)
    named = cells.assign(
        dataset=cells["dataset"].map(marked_titles(results)),
        algorithm=cells["algorithm"].map(titles),
    )
    columns = {"dataset": ("Dataset", ""), "algorithm": ("Algorithm", ""), "rows": ("Rows", ",d")}
    columns |= {"rows_fitted": ("Rows fitted", ",.0f"), "milliseconds": ("Fit (ms)", ".2f")}
    caption = (
        "The cost of one fit against the data's size, on one thread. Times depend on the machine."
        + " Methods that fit equally many rows share a line on the left." * (len(measures) > 1)
    )
    if results.timings["cached"].any():
        caption += " Some come from the cache, as measured by an earlier run."
    parts: list[Part] = [Picture("cost", caption), frame_table("", named, columns)]
    return Section("The cost of training", parts, _cost_finding(named[cells["dataset"] == largest]))


def _show_covered_marks(lines: list[Any]) -> None:
    """Lines that end in one point get nested marks, or only the last drawn would be seen."""
    ends = pd.Series([line.get_ydata()[-1] for line in lines])
    for place, line in enumerate(lines):
        covering = (ends[place + 1 :] == ends[place]).sum()
        line.set_markersize(line.get_markersize() * (1 + 1.4 * covering**0.5))


def _cost_finding(cells: pd.DataFrame) -> str:
    """`cells` are those of the largest dataset."""
    cells = cells.dropna(subset="milliseconds").sort_values("milliseconds")
    if cells.empty:
        return ""
    if len(cells) > _MOST_NAMED:
        cells = cells.iloc[[0, -1]]
    costs = [
        f"{cell.milliseconds:,.1f} ms for {cell.algorithm}"
        + ("" if pd.isna(cell.rows_fitted) else f" ({cell.rows_fitted:,.0f} rows fitted)")
        for cell in cells.itertuples()
    ]
    dataset, rows = cells[["dataset", "rows"]].iloc[0]
    return f"On {dataset} ({rows:,} rows), fastest first, one fit takes {listing(costs)}."


def noise_means(results: Results) -> pd.DataFrame:
    """A row for each level of noise and algorithm, with means over the families of datasets."""
    shares = sweeps.dataset_setting(results, "noise")
    shares[originals(results.datasets)] = 0.0
    means = {name: Scores.of(results, name).means for name in (*QUALITY, "fit_seconds")}
    blocks = {
        share: pd.DataFrame(
            {m: by_family(means[m].loc[keys], results).mean(skipna=False) for m in means}
        )
        for share, keys in shares.groupby(shares).groups.items()
    }
    return pd.concat(blocks, names=["noise", "algorithm"]).reset_index()


def noise_section(results: Results, folder: Path) -> Section | None:
    if sweeps.dataset_setting(results, "noise").isna().all():
        return None
    means, titles = noise_means(results), results.algorithms["title"]
    write_csv(means, folder / "noise.csv", digits=6)
    shown, style = originals(results.algorithms), styles(results)
    with figure(folder, "noise", 7.0, 2.9 + 0.05 * len(shown)) as drawn:
        for axes, metric in zip(drawn.subplots(1, len(QUALITY)), QUALITY, strict=True):
            lines = means.pivot(index="noise", columns="algorithm", values=metric)
            handles = [axes.plot(100 * lines.index, lines[key], **style[key])[0] for key in shown]
            axes.set(ylabel=capitalized(METRICS[metric].title), xticks=100 * lines.index)
            axes.grid()
        drawn.supxlabel("Minority labels swapped in training (%)", size="medium")
        legend_above(drawn, handles, titles[shown])
    caption = (
        "Means over the datasets, a family counting once. " * (not is_single(results))
        + "As many majority as minority labels are swapped, and test folds keep their true labels."
    )
    columns = {"noise": ("Noise", ".0%"), "title": ("Algorithm", "")} | QUALITY_COLUMNS
    columns["milliseconds"] = ("Fit (ms)", ",.1f")
    rows = means.join(titles, on="algorithm").assign(milliseconds=1000 * means["fit_seconds"])
    table = frame_table("", rows, columns)
    found = _noise_finding(results, means[means["algorithm"].isin(shown)])
    return Section("Label noise", [Picture("noise", caption), table], found)


def _noise_finding(results: Results, means: pd.DataFrame) -> str:
    metric = results.run["metric"] if results.run["metric"] in QUALITY else "f1"
    levels = means.pivot(index="algorithm", columns="noise", values=metric)
    most = levels.columns.max()
    levels = levels[[0.0, most]].dropna().sort_values(most, ascending=False)
    if levels.empty:
        return ""
    if len(levels) > _MOST_NAMED:
        levels = levels.iloc[[0, -1]]
    scores = [
        f"{noisy:.3f} for {results.algorithms.loc[key, 'title']} (from {clean:.3f})"
        for key, clean, noisy in levels.itertuples()
    ]
    return (
        f"With {100 * most:g}% of the minority's training labels swapped, mean "
        f"{results.metric_titles[metric]} is, from the best to the worst, {listing(scores)}."
    )
