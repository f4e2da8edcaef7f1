"""The page as its reader uses it, in Chromium."""

import io
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

from helpers import run_here, toy_dataset, toy_study, typeset
from uscboost import CARTClassifier, compare
from uscboost.report.build import write_results

BROWSER = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not BROWSER, reason="Chromium is not installed")]

MARKUP, FORMULA = "</script><img src=x onerror=alert(1)>", "=1+1 & 50%"
METHODS = [MARKUP, FORMULA, *(f"Method{letter}" for letter in "ABCDEFGHIJKLMN")]
DATASETS = [f"set{i}" for i in range(8)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    datasets = [toy_dataset(key, seed=i) for i, key in enumerate(DATASETS)]
    datasets = [replace(data, family=f"family{i // 2}") for i, data in enumerate(datasets)]
    datasets[0] = datasets[0].take([row for row in range(60) if row % 8])  # a ratio of 6, not 3
    trees = {key: CARTClassifier(1 + i % 4, max_features=0.5) for i, key in enumerate(METHODS)}
    results = run_here(toy_study(datasets, **trees))
    return write_results(results, tmp_path_factory.mktemp("page"), None, {})[0]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        yield playwright.chromium.launch(executable_path=BROWSER, args=offline)


@pytest.fixture
def visit(browser, folder, tmp_path):
    """The page by itself, as if mailed. It may log no error, open no dialog and ask for nothing."""
    address, trouble = shutil.copy(folder / "report.html", tmp_path / "alone.html").as_uri(), []

    def visit(**options):
        page = browser.new_page(**options)
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        local = (address, "data:", "blob:")
        page.on("request", lambda sent: sent.url.startswith(local) or trouble.append(sent.url))
        page.goto(address)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert trouble == []


def column(table, number):
    return table.locator(f"tbody tr:visible td:nth-child({number})").all_inner_texts()


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()


@pytest.mark.parametrize(
    ("field", "value", "chosen"),
    [
        ("dataset", "", DATASETS),
        ("dataset", "SET3", ["set3"]),
        ("family", "family1", ["set2", "set3"]),
        ("lowest", "4", ["set0"]),
    ],
)
def test_the_leaderboard_follows_the_readers_choices(visit, folder, field, value, chosen):
    page = visit()
    page.select_option("[name=metric]", "gmean")
    (page.select_option if field == "family" else page.fill)(f"[name={field}]", value)
    page.click("form summary")
    page.get_by_label("MethodA").uncheck()
    fits = pd.read_csv(folder / "folds.csv").query("dataset in @chosen and algorithm != 'MethodA'")
    fits["family"] = fits["dataset"].str[-1].astype(int) // 2
    means = fits.pivot_table("gmean", "family", "algorithm").round(9)
    shown = pd.read_csv(io.BytesIO(downloaded(page, page.locator("#explorer").get_by_text("CSV"))))
    shown = shown.set_index("Algorithm")
    assert shown.iloc[:, 0].is_monotonic_increasing
    ranks = means.rank(axis=1, ascending=False).mean()
    assert shown.iloc[:, 0].to_dict() == pytest.approx(ranks.to_dict())
    assert shown["G-mean"].to_dict() == pytest.approx(means.mean().to_dict())


def test_the_leaderboard_says_when_first_place_is_shared(visit, folder):
    means = pd.read_csv(folder / "folds.csv").groupby(["dataset", "algorithm"])["f1"].mean()
    tied = next(same for _, same in means.groupby(["dataset", means]) if len(same) == 2)
    (dataset, first), (_, second) = tied.index
    page = visit()
    page.fill("[name=dataset]", dataset)
    page.click("form summary")
    page.get_by_label("All", exact=True).uncheck()
    for key, verb in [(first, "has"), (second, "shares")]:
        page.get_by_label(key).check()
        assert f" {verb} the best mean rank" in page.inner_text("#explorer [role=status]")


def test_a_table_sorts_and_is_searched(visit):
    holder = visit().locator(".table[data-name^='Across datasets: Pairs on F1']")
    holder.locator("xpath=../summary").click()
    before = list(map(int, column(holder, 3)))
    for descending in (True, False):
        holder.get_by_text("Ahead on").click()
        assert list(map(int, column(holder, 3))) == sorted(before, reverse=descending)
    holder.get_by_label("Search rows").fill("methodb")
    assert len(column(holder, 1)) == len(METHODS) - 1


def test_tables_and_figures_download_with_names_as_text(visit, folder, tmp_path):
    page = visit()
    holder = page.locator(".table[data-name$='compared: F1']")
    table = pd.read_csv(io.BytesIO(downloaded(page, holder.get_by_text("CSV"))), index_col=0)
    stored = pd.read_csv(folder / "table3.csv").query("metric == 'f1' and algorithm == @MARKUP")
    assert table[MARKUP][DATASETS].tolist() == pytest.approx(stored["mean"].tolist(), abs=1e-6)
    assert f"'{FORMULA}" in table
    figure = page.locator("figure[data-name=fig1_f1]")
    for kind in ("png", "pdf"):
        saved = downloaded(page, figure.get_by_text(kind.upper(), exact=True))
        assert saved == (folder / f"fig1_f1.{kind}").read_bytes()
    latex = downloaded(page, page.locator("#explorer").get_by_text("LaTeX")).decode()
    assert FORMULA in typeset(latex, tmp_path)[0]


def test_a_chart_names_its_points_as_text_and_downloads(visit):
    page = visit()
    page.wait_for_selector("#by-time .point")
    assert MARKUP in page.locator("#by-dataset .ytick").all_text_contents()
    page.locator("#by-time .point").first.hover(force=True)
    assert "ms a fit" in page.locator("#by-time .hovertext").text_content()
    button = page.locator(".charts figure").first.get_by_text("SVG")
    assert MARKUP in ElementTree.fromstring(downloaded(page, button)).itertext()


def test_print_loses_no_column_header_or_panel(visit, folder):
    sheets = PdfReader(io.BytesIO(visit().pdf(format="A4"))).pages
    pages = [" ".join(sheet.extract_text().split()) for sheet in sheets]
    text = " ".join(pages)
    table3 = text[text.index("Table 3.") : text.index("Fig. 1")]
    assert [name for name in METHODS[1:] if table3.count(name) < 3] == []
    cells = pd.read_csv(folder / "table3.csv")
    assert [mean for mean in cells["mean"] if f"{mean:.3f}" not in table3] == []
    assert text.count("Test rows in one repeat") == len(DATASETS)  # from panels that were closed
    with_pairs = [page for page in pages if "Tied on" in page]
    assert len(with_pairs) > 2  # two tables of 120 rows, whose header comes again on each sheet


def test_the_finding_and_the_tables_need_no_script(visit):
    page = visit(java_script_enabled=False)
    assert "has the best mean rank on F1" in page.inner_text(".finding")
    assert sorted(column(page.locator("#explorer"), 1)) == sorted(METHODS)


def test_a_phone_scrolls_no_box_up_and_down_and_not_the_page_sideways(visit):
    page = visit(viewport={"width": 390, "height": 720})
    page.wait_for_selector("#by-time .point")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    trapped = "boxes => boxes.filter(box => box.scrollHeight > box.clientHeight + 1).length"
    assert page.eval_on_selector_all(".scroll", trapped) == 0


@pytest.mark.parametrize("width", [390, 970])
def test_an_interval_stays_on_one_line(browser, tmp_path, width):
    data, page = toy_dataset(), browser.new_page(viewport={"width": width, "height": 720})
    trees = {f"A tree of depth {depth} with a long name": CARTClassifier(depth) for depth in (1, 2)}
    page.goto(compare(data.features, data.labels, trees, goal="cost:3").save(tmp_path).as_uri())
    count_lines = """cells => cells.map(cell => {
        const text = new Range();
        text.selectNodeContents(cell);
        return text.getClientRects().length;
    })"""
    intervals = page.locator("table").first.locator("td", has_text=" to ")
    assert intervals.evaluate_all(count_lines) == [1, 1]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.close()
