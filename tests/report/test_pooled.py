from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import gmean

from uscboost.cli.main import main

GLASS = Path(__file__).parent.parent.parent / "datasets/glass.csv"


def test_where_folds_are_0_for_want_of_a_class_the_pooled_value_is_shown(tmp_path, capsys):
    quick = ["algorithms=[adaboost]", "cv.repeats=2", "n_jobs=1", "cache=null", f"out={tmp_path}"]
    assert main(["compare", str(GLASS), "--target", "class", *quick]) == 0
    counts = pd.read_csv(tmp_path / "confusion.csv").pivot_table("rows", "truth", "predicted")
    expected = gmean(counts.to_numpy().diagonal() / counts.sum(axis=1))
    by_fold = pd.read_csv(tmp_path / "folds.csv")["gmean"]
    (cell,) = pd.read_csv(tmp_path / "table3.csv").query("metric == 'gmean'").itertuples()
    assert (cell.mean, cell.pooled) == pytest.approx((by_fold.mean(), expected))
    assert cell.zero_folds == (by_fold == 0).sum() > 0
    assert cell.pooled > cell.mean + 0.1
    pages = [(tmp_path / name).read_text("utf-8") for name in ("report.html", "table3.md")]
    for text in [capsys.readouterr().out, *pages]:
        assert "Folds at 0, of 10" in text
        assert f"{expected:.3f}" in text
