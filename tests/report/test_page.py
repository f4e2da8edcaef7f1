import re
import shutil
from dataclasses import replace

import pandas as pd
import pytest
from markdown_it import MarkdownIt
from pypdf import PdfReader

from helpers import invented_results, run_here, toy_dataset, toy_study, typeset
from uscboost import AdaBoostClassifier, CARTClassifier, USCBoostClassifier
from uscboost.bench.results import Results
from uscboost.report.build import redraw, write_results
from uscboost.report.drawing import figure, styles

NAMES = ["=1+1", "<b>$\\x$</b> | *a* [l](u)", "_50% & #1 {^~}", "NA"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    datasets = [toy_dataset(f"d{i}", seed=i) for i in range(7)]
    datasets[0] = replace(toy_dataset(NAMES[1]), classes=("-no", "<script>@yes"))
    datasets[1] = toy_dataset(NAMES[3], seed=1)
    models = CARTClassifier(1), AdaBoostClassifier(), USCBoostClassifier()
    study = toy_study(datasets, **dict(zip(NAMES, models, strict=False)))
    return write_results(run_here(study), tmp_path_factory.mktemp("page"), None, {})[0]


def test_names_stay_text_in_html(folder):
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;$\\x$&lt;/b&gt;" in page
    assert "<b>$" not in page
    assert page.count("<script>") == 1
    assert not re.search(r'(src|href)="(?!data:|#)', page)


def test_names_stay_text_in_markdown(folder):
    tokens = MarkdownIt("gfm-like", {"linkify": False}).parse(
        (folder / "table3.md").read_text("utf-8")
    )
    cells = [[part.content for part in token.children] for token in tokens if token.children]
    assert all([name] in cells for name in NAMES)


def test_names_cannot_be_formulas_in_csv_and_come_back_unchanged(folder):
    for file in folder.glob("*.csv"):
        cells = pd.read_csv(file).select_dtypes("str").fillna("").to_numpy().ravel()
        assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    folds = Results.read(folder).folds
    assert {*folds["algorithm"], *folds["dataset"]} >= set(NAMES)


def test_the_latex_table_compiles(folder, tmp_path):
    assert "50% &" in typeset((folder / "table3.tex").read_text(encoding="utf-8"), tmp_path)[0]


def test_names_stay_text_in_latex(folder):
    assert r"\_50\% \& \#1 \{\textasciicircum{}\textasciitilde{}\}" in (
        folder / "table3.tex"
    ).read_text("utf-8")


def test_figures_have_the_fonts_that_journals_take_and_keep_names_as_text(folder):
    pages = {file.stem: PdfReader(file).pages[0] for file in folder.glob("*.pdf")}
    fonts = [font for page in pages.values() for font in page["/Resources"]["/Font"].values()]
    assert {font["/Subtype"] for font in fonts} == {"/Type0"}  # which holds TrueType
    assert all(name in pages["fig1_f1"].extract_text() for name in NAMES)


def test_the_embedded_fonts_are_the_same_each_time(folder, tmp_path):
    again = shutil.copytree(folder, tmp_path / "again", ignore=shutil.ignore_patterns("*.pdf"))
    redraw(Results.read(again), again, {})
    assert (again / "fig1_f1.pdf").read_bytes() == (folder / "fig1_f1.pdf").read_bytes()


def test_a_figure_with_a_character_that_no_font_has_says_so(tmp_path):
    notes = {}
    for name in ("plain", "\U0010fffd"):  # for private use
        with figure(tmp_path, "figure", 4, 2) as drawn:
            drawn.suptitle(name)
        notes[name] = [text.get_text() for text in drawn.texts if "font" in text.get_text()]
    assert [len(found) for found in notes.values()] == [0, 1]


def test_an_algorithm_keeps_its_look_when_variants_join_it():
    plain = invented_results(["d"], ["a", "b"])
    swept = invented_results(["d"], ["a", "a[x=1]", "b"])
    assert styles(plain).items() <= styles(swept).items()
    assert styles(plain)["a"] != styles(plain)["b"]
