"""A reader's copy of the printed Table 3, beside ours."""

from uscboost.analysis.scores import Scores
from uscboost.bench.metrics import METRICS
from uscboost.bench.results import Results
from uscboost.report.document import Cell, Section, Table, cell
from uscboost.report.tables import marked_titles, marks_note


def published_section(results: Results) -> Section:
    entries, titles = results.run["published"], marked_titles(results)
    means = {metric: Scores.of(results, metric).means for metric in {e["metric"] for e in entries}}
    rows = []
    for entry in entries:
        dataset, algorithm, value = entry["dataset"], entry["algorithm"], entry["value"]
        ours = means[entry["metric"]].get(algorithm, {}).get(dataset, float("nan"))
        names = titles.get(dataset, dataset), results.algorithms["title"].get(algorithm, algorithm)
        labels = map(Cell, [*names, METRICS[entry["metric"]]])
        rows.append([*labels, cell(value), cell(ours), cell(ours - value, "+.3f")])
    note = (
        "The published numbers are from your file, and we have not checked them. A dash marks a "
        f"dataset or algorithm that this run lacks. {marks_note(results)}"
    )
    header = ["Dataset", "Algorithm", "Metric", "Published", "Ours", "Ours less published"]
    return Section("The printed Table 3 beside ours", [Table("", header, rows, note=note)])
