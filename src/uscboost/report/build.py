"""Write a results folder: the measurements, and everything that is drawn from them."""

from collections.abc import Mapping
from pathlib import Path

from uscboost.analysis.standing import leaderboard
from uscboost.bench import row_scores
from uscboost.bench.folder import destination, replacing
from uscboost.bench.results import COLUMNS, Results, read_run
from uscboost.csv_text import write_csv
from uscboost.report import tables
from uscboost.report.document import SectionMaker, file_stem
from uscboost.report.finding import finding
from uscboost.report.latex import float_of_blocks, float_table, long_table
from uscboost.report.leaderboard import leaderboard_table
from uscboost.report.markup import markdown
from uscboost.report.outline import outline
from uscboost.report.page import page

_MEASURED = ["config.yaml", "details.csv", *(f"{name}.csv" for name in COLUMNS), *row_scores.FILES]
ALWAYS_WRITTEN = [
    *_MEASURED,
    *"run.json report.html claims.md leaderboard.csv table2.md table2.csv table3.md".split(),
    *"table3.csv table3.tex fig1_f1.png fig1_f1.pdf fig2_gmean.png fig2_gmean.pdf".split(),
]


def write_results(
    results: Results, out: Path, config: str | None, makers: Mapping[str, SectionMaker]
) -> tuple[Path, list[str]]:
    """Return the folder that was written, and the finding."""
    run = results.run | {"complete": results.failures.empty}
    out = destination(out, run["complete"])
    with replacing(out, run) as staging:
        results.write_frames(staging)
        if config is not None:
            _write(staging / "config.yaml", config)
        # From the files, so that `uscboost report` later draws the very same.
        stored = Results.with_frames(run | {"files": [f.name for f in staging.iterdir()]}, staging)
        return out, _draw(stored, staging, makers)


def redraw(results: Results, folder: Path, makers: Mapping[str, SectionMaker]) -> list[str]:
    """The measurements stay as they are. Return the finding."""
    kept = [name for name in _MEASURED if name in results.run["files"]]
    with replacing(folder, read_run(folder), kept) as staging:
        return _draw(results, staging, makers)


def _draw(results: Results, folder: Path, makers: Mapping[str, SectionMaker]) -> list[str]:
    _write(folder / "table2.md", markdown(tables.table2(results)))
    _write(folder / "table3.md", markdown(tables.table3(results)))
    blocks, caption = tables.table3_for_print(results)
    _write(folder / "table3.tex", float_of_blocks(blocks, caption))
    for metric, block in zip(tables.table3_metrics(results), blocks, strict=True):
        _write(folder / f"table3_{file_stem(metric)}.tex", long_table(block, caption))
    _write(folder / "leaderboard.tex", float_table(leaderboard_table(results, grouped=False)))
    write_csv(tables.table2_frame(results), folder / "table2.csv")
    write_csv(tables.table3_frame(results), folder / "table3.csv")
    write_csv(leaderboard(results).reset_index(), folder / "leaderboard.csv", digits=6)
    own = {name: section for name, make in makers.items() if (section := make(results, folder))}
    for name, section in own.items():
        if section.parts or section.page:
            _write(folder / f"{name}.md", markdown(*section.page or [section]))
    paragraphs = finding(results, own.values())
    _write(folder / "report.html", page(results, paragraphs, outline(results, own, folder), folder))
    return paragraphs


def _write(file: Path, text: str) -> None:
    file.write_text(text, encoding="utf-8", newline="\n")
