"""The section of the key `sweep`: a list, and for some sweeps a curve or a grid."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from uscboost.analysis.scores import Scores, by_family, originals
from uscboost.analysis.sweeps import settings_of
from uscboost.bench.results import Results
from uscboost.report.document import (
    Cell,
    Part,
    Picture,
    Section,
    Table,
    capitalized,
    cell,
    frame_table,
)
from uscboost.report.drawing import figure, label, legend_above, log_scale, styles
from uscboost.report.facts import has_sweep, quality

_SELECTS = "Means over the datasets. Picking the best selects on the test folds."


def variants_section(results: Results, folder: Path) -> Section | None:
    if not has_sweep(results):
        return None
    datasets, titles = originals(results.datasets), results.metric_titles
    metrics = list(dict.fromkeys([results.run["metric"], *quality(results)]))
    means = pd.DataFrame(
        {
            m: by_family(Scores.of(results, m).means.loc[datasets], results).mean(skipna=False)
            for m in metrics
        }
    )
    swept = {base: settings_of(results.algorithms, base) for base in originals(results.algorithms)}
    swept = {base: settings for base, settings in swept.items() if len(settings) > 1}
    columns = {"title": ("Algorithm", "")} | {m: (capitalized(titles[m]), ".3f") for m in metrics}
    listed = frame_table("", means.join(results.algorithms["title"]), columns, _SELECTS)
    parts: list[Part] = [*_curves(results, swept, means, folder)]
    for base, settings in swept.items():
        if len(settings.columns) == 2:
            parts += [_grid(results, base, settings, means[metric]) for metric in metrics]
    return Section("Variants", [*parts, listed])


def _grid(results: Results, base: str, settings: pd.DataFrame, means: pd.Series) -> Table:
    (first, second), settings = settings.columns, settings.map(str)
    grid = settings.assign(mean=means).pivot_table("mean", first, second, sort=False, dropna=False)
    sign = 1 if results.run["metrics"][means.name]["higher_is_better"] else -1
    best = (sign * grid).max()
    rows = [
        [Cell(name), *(cell(x, bold=sign * x == top) for x, top in zip(row, best, strict=True))]
        for name, *row in grid.itertuples()
    ]
    name, metric = results.algorithms.loc[base, "title"], results.metric_titles[means.name]
    title = f"{name}: {metric} by {first} and {second}"
    return Table(title, [first, *grid], rows, note=f"{_SELECTS} Each column's best is in bold.")


def _curves(
    results: Results, swept: dict[str, pd.DataFrame], means: pd.DataFrame, folder: Path
) -> Iterator[Picture]:
    """One for each number that is swept by itself, with a line for each algorithm."""
    lines: dict[str, dict[str, pd.Series]] = {}
    for base, settings in swept.items():
        values = settings.iloc[:, 0]
        if len(settings.columns) == 1 and all(type(value) in (int, float) for value in values):
            lines.setdefault(values.name, {})[base] = values.astype(float).sort_values()
    for number, (argument, of_bases) in enumerate(lines.items(), 1):
        name, style, places = f"sweep{number}", styles(results), pd.concat(of_bases).unique()
        with figure(folder, name, 2.35 * len(means.columns), 2.8) as drawn:
            for axes, metric in zip(drawn.subplots(1, len(means.columns)), means, strict=True):
                handles = [
                    axes.plot(values, means.loc[values.index, metric], **style[base])[0]
                    for base, values in of_bases.items()
                ]
                if 0 < 20 * places.min() <= places.max():
                    log_scale(axes, "x")
                axes.set_ylabel(label(capitalized(results.metric_titles[metric])))
                axes.grid()
            drawn.supxlabel(label(argument), size="medium")
            legend_above(drawn, handles, results.algorithms.loc[list(of_bases), "title"])
        yield Picture(name, f"Means over the datasets, against {argument}.")
