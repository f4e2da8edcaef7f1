"""Write a results folder: the measurements, and everything that is drawn from them."""

from dataclasses import replace
from pathlib import Path

from uscboost.analysis.claims import judge
from uscboost.analysis.standing import leaderboard
from uscboost.bench.folder import destination, replacing
from uscboost.bench.results import COLUMNS, Results
from uscboost.csv_text import write_csv
from uscboost.report import comparison, finding, tables
from uscboost.report.document import Part, Section, Table
from uscboost.report.experiments import experiment_sections
from uscboost.report.figures import metric_figure
from uscboost.report.markup import latex, markdown
from uscboost.report.page import page

_MEASURED = ["config.yaml", *(f"{name}.csv" for name in COLUMNS)]
ALWAYS_WRITTEN = [
    *_MEASURED,
    *"run.json report.html claims.md leaderboard.csv table2.md table2.csv table3.md".split(),
    *"table3.csv table3.tex fig1_f1.png fig1_f1.pdf fig2_gmean.png fig2_gmean.pdf".split(),
]


def write_results(results: Results, out: Path, config: str | None) -> tuple[Path, list[str]]:
    """Return the folder that was written, and the finding."""
    run = results.run | {"complete": results.failures.empty}
    out = destination(out, run["complete"])
    with replacing(out, run) as staging:
        results.write_frames(staging)
        if config is not None:
            _write(staging / "config.yaml", config)
        # From the files, so that `uscboost report` later draws the very same.
        return out, _draw(Results.with_frames(run, staging), staging)


def redraw(folder: Path) -> tuple[Results, list[str]]:
    results = Results.read(folder)
    with replacing(folder, results.run) as staging:
        for name in _MEASURED:
            if (folder / name).exists():
                (staging / name).write_bytes((folder / name).read_bytes())
        return results, _draw(results, staging)


def _draw(results: Results, folder: Path) -> list[str]:
    results = replace(results, run=results.run | {"files": [f.name for f in folder.iterdir()]})
    table2, table3, judgements = tables.table2(results), tables.table3(results), judge(results)
    _write(folder / "table2.md", markdown(table2))
    _write(folder / "table3.md", markdown(table3))
    blocks = [part for part in table3.parts if isinstance(part, Table)]
    _write(folder / "table3.tex", latex(blocks, tables.table3_note(results)))
    _write(folder / "claims.md", markdown(*finding.claims_page(results, judgements)))
    write_csv(tables.table2_frame(results), folder / "table2.csv")
    write_csv(tables.table3_frame(results), folder / "table3.csv")
    write_csv(leaderboard(results).reset_index(), folder / "leaderboard.csv", digits=6)
    figures = [
        metric_figure(results, "f1", folder, "fig1_f1"),
        metric_figure(results, "gmean", folder, "fig2_gmean"),
    ]
    paragraphs = finding.finding(results, judgements)
    extras, extra_finding = experiment_sections(results, folder)
    paragraphs[-1:-1] = extra_finding
    for name, section in extras.items():
        _write(folder / f"{name}.md", markdown(section))
    sections = [
        *extras.values(),
        *(
            []
            if "field" in extras
            else [Section("Leaderboard", comparison.leaderboard_tables(results))]
        ),
        table2,
        table3,
        Section("Figures 1 and 2", figures),
        comparison.significance(results, folder),
        comparison.rounds_kept(results),
        comparison.messages(results),
    ]
    if tested := [judgement for judgement in judgements if judgement.tested]:
        claims: list[Part] = [finding.claims_table(tested, evidence=True), finding.HOW_JUDGED]
        sections.insert(0, Section("The paper's claims", claims))
    _write(folder / "report.html", page(results, paragraphs, sections, folder))
    return paragraphs


def _write(file: Path, text: str) -> None:
    file.write_text(text, encoding="utf-8", newline="\n")
