"""Which sections a page has, in the order in which its reader wants them."""

from collections.abc import Mapping
from pathlib import Path

from uscboost.analysis.scores import originals
from uscboost.bench.results import Results
from uscboost.report import comparison, facts, tables
from uscboost.report.decision import decision_sections
from uscboost.report.details import Details
from uscboost.report.document import Panel, Part, Picture, Section
from uscboost.report.figures import is_crowded, metric_figure
from uscboost.report.leaderboard import explorer, leaderboard_table


def outline(results: Results, own: Mapping[str, Section], folder: Path) -> list[Section]:
    """`own` are the experiment's sections. The figures are drawn into `folder`."""
    files = dict(zip(facts.quality(results), ["fig1_f1", "fig2_gmean"], strict=False))
    files.setdefault(results.run["metric"], "fig3_metric")
    figures = {m: metric_figure(results, m, folder, name) for m, name in files.items()}
    sections = list(own.values())
    if "decision" in results.run:
        sections = [*decision_sections(results, folder), *sections]
    elif "field" not in own:  # which has it
        board = explorer(results) if is_crowded(results) else leaderboard_table(results)
        sections.append(Section("Leaderboard", [board]))
    if facts.is_single(results):
        sections += _one_dataset(results, figures[results.run["metric"]])
    else:
        sections += _several_datasets(results, list(figures.values()), folder)
    sections += [comparison.rounds_kept(results), comparison.messages(results)]
    return [section for section in sections if section.parts]


def _one_dataset(results: Results, picture: Picture) -> list[Section]:
    details, (key,) = Details(results), originals(results.datasets)
    notes = results.datasets.loc[key, "notes"]
    return [
        Section("Hits and misses", details.counts(key)),
        Section("How large the gaps are", [picture, *details.tests(key)]),
        Section(
            "Precision and recall",
            [*details.curves(key), *details.means(key), *tables.zero_fold_tables(results)],
        ),
        Section("The data", [*notes, *tables.table2(results).parts]),
    ]


def _several_datasets(results: Results, pictures: list[Picture], folder: Path) -> list[Section]:
    details, titles = Details(results), facts.marked_titles(results)
    numbered = [
        Picture(name, f"Fig. {number}. {caption}")
        for number, (name, caption) in enumerate(pictures, 1)
    ]
    panels = []
    for key in originals(results.datasets):
        parts: list[Part] = [*results.datasets.loc[key, "notes"], *details.tests(key)]
        parts += [*details.means(key), *details.counts(key), *details.curves(key)]
        panels.append(Panel(titles[key], parts or ["No algorithm finished every fit."]))
    return [
        tables.table2(results),
        tables.table3(results),
        Section("Figures", numbered),
        comparison.significance(results, folder),
        Section("Each dataset", panels),
    ]
