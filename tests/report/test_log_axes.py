"""A logarithmic axis can be read, whatever its range."""

from itertools import pairwise

import numpy as np
import pytest
from matplotlib.figure import Figure

from uscboost.cli.main import main
from uscboost.report.drawing import log_scale

QUICK = "cv.folds=2 cv.repeats=1 n_estimators=2 n_jobs=1 cache=null out=out".split()


def shown_labels(axis):
    low, high = axis.get_view_interval()
    ticks = zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=True)
    return {place: text for place, text in ticks if low <= place <= high}


def test_any_range_has_two_true_labels_that_do_not_overlap():
    rng = np.random.default_rng(0)
    for low, ratio in zip(10 ** rng.uniform(-2, 3.5, 40), np.geomspace(1.02, 300, 40), strict=True):
        axes = Figure(figsize=(3.5, 1)).add_subplot()
        axes.plot([low, low * ratio], [0, 1])
        axes.tick_params(labelsize=8.5)
        log_scale(axes, "x")
        labels = shown_labels(axes.xaxis)
        assert len(labels) >= 2, (low, ratio)
        read = [float(text.get_text().replace(",", "")) for text in labels.values()]
        assert read == pytest.approx(list(labels))
        boxes = [text.get_window_extent() for text in labels.values()]
        assert all(left.x1 < right.x0 for left, right in pairwise(boxes)), (low, ratio)


@pytest.mark.usefixtures("empty_folder")
def test_every_figure_of_a_narrow_run_labels_its_logarithmic_axes(monkeypatch):
    counts, save = {}, Figure.savefig

    def counting(drawn, path, **settings):
        axes = [axis for each in drawn.axes for axis in (each.xaxis, each.yaxis)]
        if found := [len(shown_labels(axis)) for axis in axes if axis.get_scale() == "log"]:
            counts[path.stem] = min(found)
        save(drawn, path, **settings)

    monkeypatch.setattr(Figure, "savefig", counting)
    varied = ["rows=[200]", "+sweep.adaboost.n_estimators=[2,40]", "sections=[field]"]
    assert main(["run", "datasets=haberman", "algorithms=adaboost", *varied, *QUICK]) == 0
    assert set(counts) == {"cost", "quality_time", "sweep1"}
    assert min(counts.values()) >= 2, counts
