"""USCBoost with more majority rows, and with an oversampled minority."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from uscboost.analysis.scores import originals
from uscboost.analysis.sweeps import settings_of
from uscboost.bench.results import Results
from uscboost.csv_text import write_csv
from uscboost.paper.datasets import keys_in
from uscboost.report.document import Picture, Section, frame_table
from uscboost.report.drawing import figure, label, legend_above, series_style
from uscboost.report.sweeps import QUALITY, QUALITY_COLUMNS, cell_means
from uscboost.report.tables import marked_titles, marks_note

_SAMPLING = ["sampling_strategy", "minority_oversampling"]


def sampling_settings(results: Results) -> pd.DataFrame:
    """USCBoost's variants, if sampling and nothing else was swept."""
    settings = settings_of(results.algorithms, "uscboost")
    if settings.empty or not set(settings) <= set(_SAMPLING):
        return pd.DataFrame(columns=_SAMPLING)
    numbers = results.algorithms.loc[settings.index, "numbers"]
    return pd.DataFrame(numbers.tolist(), settings.index, _SAMPLING, float)


def remedies(results: Results) -> list[str]:
    """The variants that keep more majority rows than minority rows, or oversample the minority."""
    settings = sampling_settings(results)
    more = (settings["sampling_strategy"] < 1) | (settings["minority_oversampling"] > 0)
    return list(settings.index[more])


def sampling_section(results: Results, folder: Path) -> Section | None:
    settings, titles = sampling_settings(results), marked_titles(results)
    if len(settings) < 2:
        return None
    letter = keys_in(results).get("letter_2")
    cells = cell_means(results, *QUALITY).join(settings, on="algorithm")
    write_csv(cells, folder / "sampling.csv", digits=6)
    datasets = sorted(originals(results.datasets), key=lambda key: key != letter)[:12]
    others = originals(results.algorithms).drop("uscboost")
    with figure(folder, "sampling", 8.0, 0.9 + 1.9 * -(-len(datasets) // 4)) as drawn:
        for key, axes in zip(datasets, _panels(drawn, len(datasets)), strict=True):
            rows, handles = cells[cells["dataset"] == key], {}
            for index, (extra, line) in enumerate(rows.groupby("minority_oversampling")):
                line, style = line.sort_values("sampling_strategy"), series_style(index)
                title = f"USCBoost, minority ×{1 + extra:g}"
                (handles[title],) = axes.plot(
                    line["gmean"], line["f1"], **style | {"markersize": 2.5}
                )
                axes.plot(*line[["gmean", "f1"]].iloc[-1], **style | {"markersize": 6.5})
            for index, other in enumerate(others):
                point = rows.loc[rows["algorithm"] == other, ["gmean", "f1"]].iloc[0]
                (handles[results.algorithms.loc[other, "title"]],) = axes.plot(
                    *point, "*PXD"[index % 4], color="black", markersize=7 if index else 10
                )
            axes.set_title(label(titles[key]))
            axes.locator_params(nbins=3)
        drawn.supxlabel("G-mean", size="medium")
        drawn.supylabel("F1", size="medium")
        legend_above(drawn, list(handles.values()), handles)
    ratios = ", ".join(f"{ratio:g}" for ratio in sorted(set(settings["sampling_strategy"]))[::-1])
    caption = (
        f"F1 against G-mean. From its large mark, each line passes through the minority/majority "
        f"ratios {ratios}. The minority is enlarged by SMOTE. {marks_note(results)}"
    )
    first = cells[cells["dataset"] == datasets[0]].join(results.algorithms["title"], on="algorithm")
    table = frame_table(titles[datasets[0]], first, {"title": ("Algorithm", "")} | QUALITY_COLUMNS)
    return Section("Sampling rate and oversampling", [Picture("sampling", caption), table])


def _panels(drawn: Figure, count: int) -> Iterator[Any]:
    columns = min(count, 4)
    for index in range(count):
        yield drawn.add_subplot(int(np.ceil(count / columns)), columns, index + 1)
