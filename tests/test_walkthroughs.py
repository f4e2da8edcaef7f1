"""Follow the manual's walk-throughs as a reader would."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from helpers import typeset
from uscboost.bench import metrics
from uscboost.cli.main import main

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
# As many as the tests among 25 methods need, and small ones.
FEW_FAMILIES = (
    "abalone-21_vs_8,cleveland,dermatology,ecoli4,glass1,haberman,iris,led7digit,lymphography,"
    "new_thyroid1,pima,poker-9_vs_7,shuttle-6_vs_2-3,wisconsin,zoo"
)
BLOCK = re.compile(r"(?:as\s`([^`\n]+)`:\n\n)?```(\w+)\n(.*?)```", re.S)


@pytest.fixture
def follow(tmp_path, monkeypatch, capsys):
    """Save the files, run the commands and the Python, and look for the output that is shown."""
    shutil.copytree(ROOT / "datasets", tmp_path / "datasets")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # so that the path is restored afterwards

    def follow(page):
        names = {}
        for file, language, text in BLOCK.findall((ROOT / "docs" / page).read_text("utf-8")):
            if file:
                Path(file).parent.mkdir(parents=True, exist_ok=True)
                Path(file).write_text(text)
            elif language == "sh":
                program, *arguments = shlex.split(text)
                assert program == "uscboost"
                quick = ["n_jobs=1", "cache=null"] * (arguments[0] != "predict")
                if "experiment=field" in arguments:
                    Path("results").mkdir()
                    Path("results/field").symlink_to(ROOT / "results/field")
                    quick.append(f"datasets.keel.only=[{FEW_FAMILIES}]")
                assert main([*arguments, *quick]) == 0
            elif text.startswith('"'):  # an entry of a table in the source
                names["entry"] = eval(f"{{{text}}}", vars(metrics))
            elif language == "python":
                exec(text, names)
            else:
                assert text in capsys.readouterr().out
        return names

    return follow


def test_your_data(follow):
    names = follow("your-data.md")
    assert set(names["model"].predict(names["rows"])) == {"good", "bad"}
    predicted = pd.read_csv("scored.csv")["prediction"]
    assert predicted.tolist() == names["model"].predict(names["rows"]).tolist()
    by_command = pd.read_csv("credit/leaderboard.csv", index_col="algorithm")["f1"]
    by_call = names["result"].leaderboard["f1"]
    assert by_call["uscboost"] == pytest.approx(by_command["uscboost"], abs=1e-6)
    (folds,) = Path("results/runs").glob("*/folds.csv")
    assert set(pd.read_csv(folds)["dataset"]) == {"proteins", "haberman"}


def test_deciding(follow):
    follow("deciding.md")
    board = pd.read_csv("surgery/decision.csv", index_col="algorithm")["cost"]
    assert len(board) == 15
    assert board["blend"] < min(board["Flag nobody"], board["Flag everybody"])
    assert pd.read_csv("scored.csv")["probability"].mean() == pytest.approx(81 / 306, abs=0.03)
    page = Path("surgery/report.html").read_text()
    assert page.index("does not show that the blend is better") < page.index("The blend is ")


def test_your_method(follow, tmp_path):
    follow("your-method.md")
    folds = pd.read_csv("study/folds.csv", index_col="algorithm")
    assert folds.loc["shrunk", "tuned"].isin(["shrinkage=0.01", "shrinkage=0.5"]).all()
    assert folds.loc["smote_logistic", "gmean"].mean() > 0.8
    assert "Shrunk LDA" in Path("study/report.html").read_text("utf-8")
    assert set(pd.read_csv("ranked/timings.csv")["algorithm"]) == {"shrunk"}
    assert len(pd.read_csv("ranked/focus.csv")) == 24
    assert Path("ranked/ranks_f1.pdf").exists()
    tables = [Path(f"ranked/{name}.tex").read_text("utf-8") for name in ("leaderboard", "focus")]
    assert "".join(typeset("".join(tables), tmp_path)).count("LightGBM") == 2
    fits = pd.read_csv("recall/folds.csv")
    f2 = 5 * fits["tp"] / (5 * fits["tp"] + 4 * fits["fn"] + fits["fp"])
    assert fits["f2"].tolist() == pytest.approx(f2.tolist())
    assert "leads on f2" in Path("recall/report.html").read_text("utf-8")


def test_api(follow):
    assert follow("api.md")["result"].leaderboard["mcc"].min() > 0.4


def test_development(follow, monkeypatch, capsys):
    entry = follow("development.md")["entry"]
    fits = pd.read_csv("misses/folds.csv")
    assert set(fits[["tp", "fp", "fn", "tn"]].sum(axis=1)) == {111}  # a third of 336
    missed = fits.groupby("algorithm")["fn"].sum()
    assert f"| uscboost | {missed['uscboost']} |" in Path("misses/missed.md").read_text("utf-8")
    assert main(["report", "misses"]) == 2
    assert main(["report", "misses", "--config-dir", "mine"]) == 0
    assert f"{missed.idxmin()} misses the fewest rows." in capsys.readouterr().out

    monkeypatch.setitem(metrics.METRICS, "errors", entry["errors"])
    arguments = "run datasets=[ecoli_5] cv.repeats=1 metric=errors n_jobs=1 cache=null out=errors"
    assert main(arguments.split()) == 0
    board = pd.read_csv("errors/leaderboard.csv")
    assert board["errors"].is_monotonic_increasing
    assert board["errors"].tolist() == pytest.approx(list(67.2 * (1 - board["accuracy"])), rel=0.02)
