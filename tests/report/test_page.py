import os
import re
import shutil
import subprocess
from dataclasses import replace

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from helpers import run_here, toy_dataset, toy_study
from uscboost import AdaBoostClassifier, CARTClassifier, USCBoostClassifier
from uscboost.bench.results import Results
from uscboost.report.build import write_results

NAMES = ["=1+1", "<b>$\\x$</b> | *a* [l](u)", "_50% & #1 {^~}", "NA"]
BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)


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


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_table_compiles(folder, tmp_path):
    table = (folder / "table3.tex").read_text(encoding="utf-8")
    document = (
        r"\documentclass{article}\usepackage{booktabs}\begin{document}"
        f"\n{table}"
        r"\end{document}"
    )
    (tmp_path / "paper.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


def test_names_stay_text_in_latex(folder):
    assert r"\_50\% \& \#1 \{\textasciicircum{}\textasciitilde{}\}" in (
        folder / "table3.tex"
    ).read_text("utf-8")


@pytest.mark.skipif(not BROWSER, reason="Chromium is not installed")
def test_a_click_sorts_a_table_in_a_browser(folder, tmp_path):
    clicks = """<script>
    const table = [...document.querySelectorAll("table")].find(t => t.tFoot);
    const column = () => [...table.tBodies[0].rows].map(r => r.cells[2].innerText.slice(0, 5));
    const seen = [column()];
    for (const _ of [1, 2]) { table.querySelectorAll("th button")[2].click(); seen.push(column()); }
    const drawn = [...document.images].length;
    document.title = `${drawn}|${seen.join("|")}`;
    </script>"""
    page = tmp_path / "page.html"
    page.write_text((folder / "report.html").read_text("utf-8") + clicks, "utf-8")
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --dump-dom"
    ).split()
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path / 'profile'}"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    dom = subprocess.run(
        [BROWSER, *flags, page.as_uri()], capture_output=True, text=True, check=True, timeout=90
    )
    images, *orders = re.search("<title>(.*?)</title>", dom.stdout)[1].split("|")
    before, first, second = ([float(text) for text in order.split(",")] for order in orders)
    assert images == "4"
    assert before not in (first, second)
    assert (first, second) == (sorted(before, reverse=True), sorted(before))
