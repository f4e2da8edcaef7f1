"""USCBoost with more majority rows, and with an oversampled minority."""

from itertools import cycle
from pathlib import Path

import pandas as pd

from uscboost.analysis.scores import originals
from uscboost.analysis.sweeps import settings_of
from uscboost.bench.results import Results
from uscboost.csv_text import write_csv
from uscboost.paper.datasets import keys_in
from uscboost.report.document import Picture, Section, frame_table
from uscboost.report.drawing import figure, label, legend_above, styles
from uscboost.report.facts import marked_titles, marks_note
from uscboost.report.sweeps import QUALITY, QUALITY_COLUMNS, cell_means

_SAMPLING = ["sampling_strategy", "minority_oversampling"]
_LINES = [
    ("-", "full"),
    ("--", "left"),
    (":", "none"),
    ("-.", "bottom"),
]  # dashes, and a mark's fill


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
    line_style = styles(results, markersize=2)["uscboost"]
    marks, columns = styles(results, markersize=6, linestyle="none"), min(len(datasets), 4)
    rows_of_panels = -(-len(datasets) // columns)
    with figure(folder, "sampling", 8.0, 0.9 + 1.9 * rows_of_panels) as drawn:
        for place, key in enumerate(datasets, 1):
            axes = drawn.add_subplot(rows_of_panels, columns, place)
            rows, handles = cells[cells["dataset"] == key], {}
            lines = rows.groupby("minority_oversampling")
            for (extra, line), (dashes, fill) in zip(lines, cycle(_LINES)):
                line = line.sort_values("sampling_strategy")
                axes.plot(line["gmean"], line["f1"], linestyle=dashes, **line_style)
                start = marks["uscboost"].copy()
                start.update(linestyle=dashes, fillstyle=fill, linewidth=1.1)
                (handles[f"USCBoost, minority ×{1 + extra:g}"],) = axes.plot(
                    *line[["gmean", "f1"]].iloc[-1], **start
                )
            for other in others:
                point = rows.loc[rows["algorithm"] == other, ["gmean", "f1"]].iloc[0]
                (handles[results.algorithms.loc[other, "title"]],) = axes.plot(
                    *point, **marks[other]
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
    first = cells[cells["dataset"] == datasets[0]].set_index("algorithm")
    first["title"] = [
        _described(*settings.loc[key]) if key in settings.index else title
        for key, title in results.algorithms.loc[first.index, "title"].items()
    ]
    table = frame_table(titles[datasets[0]], first, {"title": ("Algorithm", "")} | QUALITY_COLUMNS)
    found = _finding(titles[datasets[0]], first.dropna(subset="f1"), settings.index)
    return Section("Sampling rate and oversampling", [Picture("sampling", caption), table], found)


def _described(ratio: float, extra: float) -> str:
    enlarged = f", minority ×{1 + extra:g}" * bool(extra)
    return f"USCBoost at {1 / ratio:.3g}:1{enlarged}"


def _finding(dataset: str, cells: pd.DataFrame, variants: pd.Index) -> str:
    if "uscboost" not in cells.index:
        return ""
    ours, others = cells[cells.index.isin(variants)], cells[~cells.index.isin(variants)]
    plain, best = cells.loc["uscboost"], cells.loc[ours["f1"].idxmax()]
    text = (
        f"On {dataset}, {plain['title']} (majority to minority rows in a sample) has an F1 of "
        f"{plain['f1']:.3f} and a G-mean of {plain['gmean']:.3f}. The best F1 of {len(ours)} "
        f"settings, picked on the test folds, is {best['f1']:.3f}, for {best['title']}, with a "
        f"G-mean of {best['gmean']:.3f}."
    )
    if others.empty:
        return text
    rival = others.loc[others["f1"].idxmax()]
    return f"{text} The best of the other algorithms is {rival['title']}, with {rival['f1']:.3f}."
