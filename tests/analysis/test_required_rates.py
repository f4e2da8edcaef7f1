"""A required precision is a share of all flags, and not a mean of each fold's share."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import precision_score, recall_score
from sklearn.naive_bayes import GaussianNB

from helpers import run_here, toy_dataset
from uscboost.analysis.decision import decisions, lead_over_no_model
from uscboost.bench.builder import build_study
from uscboost.bench.training import Training
from uscboost.report.answer import answer
from uscboost.saved_model import decide


def decided(goal, folder, flags=None, times=None):
    """`flags` are each fold's right and wrong ones, among 100 positives and 900 negatives."""
    config = {
        "algorithms": {"bayes": {"_object_": GaussianNB()}},
        "goal": goal,
        "cv": {"folds": 3, "repeats": 1},
    }
    study = build_study(config, [replace(toy_dataset(rows=480), times=times)])
    results = run_here(study)
    decide(study, results, Training.on_all_rows(study))
    results.write_frames(folder)
    if flags:
        results.folds[["tp", "fp", "fn", "tn"]] = [[tp, fp, 100 - tp, 900 - fp] for tp, fp in flags]
    return replace(results, folder=folder)


@pytest.mark.parametrize(
    ("flags", "precision", "lead", "is_met"),
    [
        ([(0, 0), (30, 20), (30, 20)], "0.600", "0.500", True),  # the folds' mean is 0.4
        ([(1, 0), (1, 0), (28, 70)], "0.300", "0.200", False),  # and here 0.76
        ([(1, 9), (7, 3), (12, 8)], "0.500", "0.400", True),
    ],
)
def test_the_answer_judges_a_precision_by_the_counts_that_it_gives(
    flags, precision, lead, is_met, tmp_path
):
    said = " ".join(answer(decided("precision:0.5", tmp_path, flags)))
    assert f"it reached a precision of {precision} " in said
    assert f"Its lead over flagging everybody is {lead} " in said
    assert ("falls short" not in said and "No threshold meets" not in said) == is_met


def test_recall_and_precision_are_scikit_learns_on_all_test_rows(tmp_path):
    results = decided("cost:3", tmp_path, times=np.repeat([0, 1, 2, 3], [120, 100, 150, 110]))
    rows = results.test_rows("bayes").merge(results.folds[["fold", "threshold"]])
    truth, flagged = rows["label"], rows["score"] > rows["threshold"]
    expected = [recall_score(truth, flagged), precision_score(truth, flagged)]
    assert list(decisions(results).loc["bayes", ["recall", "precision"]]) == pytest.approx(expected)
    assert all(abs(results.folds[["recall", "precision"]].mean() - expected) > 1e-4)


def test_a_precision_that_ranks_is_the_mean_that_the_gaps_are_tested_on(tmp_path):
    results = decided("recall:0.5", tmp_path, [(50, 50), (50, 150), (60, 340)])
    mean = (0.5 + 0.25 + 0.15) / 3
    assert decisions(results).loc["bayes", "precision"] == pytest.approx(mean)
    assert lead_over_no_model(results, "bayes")[1].value == pytest.approx(mean - 0.1)


def test_with_as_many_flags_in_each_period_the_lead_has_scipys_interval(tmp_path):
    flags = [(30, 70), (50, 50), (75, 25)]
    results = decided("precision:0.5", tmp_path, flags, np.arange(480) // 120)
    low = stats.ttest_1samp([0.2, 0.4, 0.65], 0).confidence_interval().low
    assert lead_over_no_model(results, "bayes")[1].low == pytest.approx(low)
