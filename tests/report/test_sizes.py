"""The figure of the cost of training, which `rows` adds."""

import pytest

from uscboost.cli.main import main
from uscboost.report import sweeps

pytestmark = pytest.mark.usefixtures("empty_folder")
QUICK = "cv.folds=2 cv.repeats=1 n_estimators=2 n_jobs=1 cache=null out=out".split()


@pytest.mark.parametrize(("algorithm", "panels"), [("adaboost", 2), ("logistic", 1)])
def test_a_curve_has_one_point_for_each_size_and_no_panel_is_empty(algorithm, panels, monkeypatch):
    figures = []
    monkeypatch.setattr(sweeps, "legend_above", lambda drawn, *_: figures.append(drawn))
    varied = ["rows=[100]", "noise=[0.2]", "unshuffled=true"]
    chosen = ["datasets=[haberman,pima]", f"algorithms={algorithm}"]
    assert main(["run", *chosen, *varied, *QUICK]) == 0
    (drawn,) = [each for each in figures if each.axes[0].get_xlabel().startswith("Rows of")]
    assert [list(axes.lines[0].get_xdata()) for axes in drawn.axes] == [[100, 768]] * panels


def test_methods_that_fit_the_same_rows_have_marks_that_show_around_each_other(monkeypatch):
    figures = []
    monkeypatch.setattr(sweeps, "legend_above", lambda drawn, *_: figures.append(drawn))
    chosen = ["datasets=pima", "algorithms=[adaboost,rusboost,adacost]", "rows=[100]"]
    assert main(["run", *chosen, *QUICK]) == 0
    (drawn,) = [each for each in figures if each.axes[0].get_xlabel().startswith("Rows of")]
    rows, times = drawn.axes
    under, alone, over = rows.lines
    assert under.get_ydata()[-1] == over.get_ydata()[-1] != alone.get_ydata()[-1]
    assert under.get_markersize() > 2 * over.get_markersize()
    assert len({line.get_markersize() for line in (alone, over, *times.lines)}) == 1
