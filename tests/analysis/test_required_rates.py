"""A required precision is a share of all flags, and not a mean of each fold's share."""

import re
from copy import deepcopy
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.metrics import precision_score, recall_score
from sklearn.naive_bayes import GaussianNB

from helpers import goal_study, run_here, toy_dataset
from uscboost.analysis.decision import decisions, lead_over_no_model
from uscboost.analysis.standing import falls_short, held_rates, leaderboard
from uscboost.bench.goals import Goal
from uscboost.bench.results import Results
from uscboost.bench.training import Training
from uscboost.report.answer import answer
from uscboost.report.decision import goal_table
from uscboost.saved_model import decide


def editable(results):
    return replace(results, run=deepcopy(results.run), folds=results.folds.copy())


@cache
def fitted_alone(goal, times):
    dataset = replace(toy_dataset(rows=480), times=times and np.array(times))
    study = goal_study(dataset, goal, {"bayes": GaussianNB()})
    results = run_here(study)
    decide(study, results, Training.on_all_rows(study))
    return results


def decided(goal, folder, flags=None, times=()):
    """`flags` are each fold's right and wrong ones, among 100 positives and 900 negatives."""
    results = editable(fitted_alone(goal, tuple(times) or None))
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
    assert f"lead in precision over flagging everybody is {lead} " in said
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
    flags = [(45, 55), (50, 50), (75, 25)]
    results = decided("precision:0.5", tmp_path, flags, np.arange(480) // 120)
    low = stats.ttest_1samp([0.35, 0.4, 0.65], 0).confidence_interval().low
    assert lead_over_no_model(results, "bayes")[1].low == pytest.approx(low)


@cache
def fitted_with_a_blend(goal, repeats):
    estimators = {"other": GaussianNB(), "blind": DummyClassifier()}
    study = goal_study(toy_dataset(), goal, estimators, repeats=repeats)
    return study, run_here(study), Training.on_all_rows(study)


def against_the_blend(goal, folder, blend, other, repeats=1):
    """Each is one repeat's right and wrong flags, among 300 positives and 2,700 negatives."""
    study, results, final = fitted_with_a_blend(goal, repeats)
    results = editable(results)
    for key, flags in {"blend": blend, "other": other, "blind": (0, 0)}.items():
        tp, fp = np.divide(flags, 3)
        columns = ["tp", "fp", "fn", "tn", "recall", "precision"]
        values = [tp, fp, 100 - tp, 900 - fp, tp / 100, tp / max(tp + fp, 1)]
        results.folds.loc[results.folds["algorithm"] == key, columns] = values
    decide(study, results, final)
    results.write_frames(folder)
    return replace(results, folder=folder)


@pytest.mark.parametrize("repeats", [1, 3])
@pytest.mark.parametrize(
    ("goal", "blend", "other", "expected"),
    [
        ("precision:0.5", (30, 90), (6, 12), "blend"),  # too few flags to fall short
        ("precision:0.5", (60, 180), (48, 102), "blend"),  # both fall short
        ("precision:0.5", (30, 90), (6, 3), "blend"),  # met, but on nine flags
        ("precision:0.5", (30, 90), (6, 6), "other"),
        ("precision:0.5", (30, 270), (90, 210), "other"),  # short too, but surely nearer
        ("precision:0.5", (0, 0), (3, 27), "other"),
        ("recall:0.8", (219, 900), (231, 900), "blend"),
        ("recall:0.8", (219, 900), (240, 1200), "other"),
        ("recall:0.8", (150, 900), (231, 1200), "other"),
    ],
)
def test_a_blend_that_falls_short_gives_way_only_to_one_that_does_better(
    goal, blend, other, expected, repeats, tmp_path
):
    results = against_the_blend(goal, tmp_path, blend, other, repeats)
    assert falls_short(results)["blend"] > 0
    assert leaderboard(results).index[0] == "other"
    assert results.run["decision"]["algorithm"] == expected


@pytest.mark.parametrize(
    ("goal", "other", "mark"),
    [
        ("precision:0.5", (6, 6), ""),
        ("precision:0.5", (6, 12), " (may fall short)"),  # a third of 18 may be bad luck
        ("precision:0.5", (9, 0), " (may fall short)"),
        ("precision:0.5", (60, 120), " (falls short)"),  # a third of 180 is not
        ("recall:0.8", (240, 900), ""),
        ("recall:0.8", (231, 900), " (may fall short)"),
        ("recall:0.8", (219, 900), " (falls short)"),
    ],
)
def test_the_leaderboard_marks_all_that_did_not_meet_the_goal(goal, other, mark, tmp_path):
    results = against_the_blend(goal, tmp_path, (270, 90), other)
    table, titles = goal_table(results, narrow=True), results.algorithms["title"]
    shown = [row[0].text for row in table.rows]
    expected = [titles["blend"], titles["other"] + mark, titles["blind"] + " (falls short)"]
    assert shown == [*expected, "Flag nobody", "Flag everybody"]
    assert ("missed within chance" in table.note) == ("may" in mark)
    verdicts = decisions(results)["requirement"].dropna().to_dict()
    assert verdicts == {"blend": "met", "other": mark.strip(" ()") or "met", "blind": "falls short"}


@pytest.mark.parametrize(
    ("caught", "spread", "reason"),
    [
        (240, 0.1, "by chance, and the blend is the safer choice"),
        # t = 0.1 / (0.02 * sqrt(1/3 + 1/2)) = 5.5, which is over 4.3 and under Bonferroni's 6.2.
        (240, 0.02, "by chance, so the blend is kept. But the lead may be real"),
        (231, 0.02, "But its recall was only 0.770, and the blend is the safer choice"),
    ],
)
def test_a_lead_that_is_clear_of_zero_is_not_explained_away(caught, spread, reason, tmp_path):
    results = against_the_blend("recall:0.8", tmp_path, (240, 960), (caught, 561))
    is_other = results.folds["algorithm"] == "other"
    results.folds.loc[is_other, "precision"] = 0.3 + spread * np.array([-1, 0, 1])
    study, _, final = fitted_with_a_blend("recall:0.8", 1)
    results = editable(results)
    decide(study, results, final)
    assert results.run["decision"]["algorithm"] == "blend"
    said = " ".join(answer(results))
    assert "scored better here, by 0.100" in said
    assert reason in said
    swept = editable(results)  # a variant is not in the table, so it had no chance to lead
    swept.run["algorithms"].append(swept.run["algorithms"][0] | {"key": "x", "settings": {"a": 1}})
    assert answer(swept)[:-1] == answer(results)


def test_the_answer_says_why_a_blend_that_falls_short_is_kept(tmp_path):
    said = " ".join(answer(against_the_blend("precision:0.5", tmp_path, (30, 90), (6, 12))))
    assert "ranks first, but its precision of 0.333 cannot be told from the blend's" in said
    assert "scored better" not in said


@pytest.mark.parametrize(
    ("flags", "how"), [((10, 11), ", as a threshold that just"), ((10, 30), ".")]
)
def test_only_a_narrow_miss_is_put_down_to_the_threshold(flags, how, tmp_path):
    results = decided("precision:0.5", tmp_path, [flags] * 3)
    assert f"It falls short of the goal{how}" in " ".join(answer(results))
    assert ("how near they come" in goal_table(results).note) == (how == ".")


@pytest.mark.parametrize(
    ("goal", "flags", "missed"),
    [
        ("precision:0.5", (30, 30), ""),
        ("precision:0.5", (30, 33), ""),  # within chance
        ("precision:0.5", (30, 60), "precision of 0.5"),
        ("precision:0.99", (20, 0), ""),
        ("precision:0.99", (10, 1), "precision of 0.99"),
        ("recall:0.8", (78, 100), ""),
        ("recall:0.8", (60, 100), "recall of 0.8"),
    ],
)
def test_the_answer_opens_with_a_clear_miss_of_the_goal(goal, flags, missed, tmp_path):
    doubt = f"In this run, bayes missed the required {missed}. If you use it anyway, flag a row"
    opening = answer(decided(goal, tmp_path, [flags] * 3))[0]
    assert opening.startswith(doubt if missed else "Use bayes, and flag a row")


def test_a_miss_within_chance_opens_the_answer_if_no_threshold_would_do(tmp_path):
    results = decided("precision:0.95", tmp_path, [(9, 1)] * 3)
    assert not falls_short(results)["bayes"]
    opening, *rest = answer(results)
    assert opening.startswith("In this run, bayes missed the required precision of 0.95. If")
    assert "No threshold meets the goal." in " ".join(rest)


def test_a_miss_of_the_goal_does_not_hide_that_no_model_may_do_as_well(tmp_path):
    opening = answer(decided("precision:0.5", tmp_path, [(10, 90)] * 3))[0]
    assert "of 0.5. This run does not show that bayes is better than flagging everybody" in opening


def test_no_interval_trails_by_more_than_a_precision_of_zero(tmp_path):
    results = decided("precision:0.5", tmp_path, [(0, 20), (40, 0), (0, 3)])
    commonest = stats.beta.ppf(0.975, 48.5, 432.5)  # a tenth of the table's 480 rows
    assert lead_over_no_model(results, "bayes")[1].low == pytest.approx(-commonest, rel=0.02)


@pytest.mark.parametrize(
    ("goal", "flags", "trials"),
    [("precision:0.5", (7, 3), 30), ("precision:0.5", (4, 0), 12), ("recall:0.5", (40, 9), 300)],
)
def test_the_required_rate_has_scipys_exact_interval(goal, flags, trials, tmp_path):
    rates = held_rates(decided(goal, tmp_path, [flags] * 3), Goal.read(goal))
    test = stats.binomtest(3 * flags[0], trials)
    expected = [test.statistic, *test.proportion_ci()]
    assert list(rates.loc["bayes", ["value", "low", "high"]]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("goal", "flags", "few"),
    [
        ("precision:0.6", [(0, 0), (5, 1), (0, 0)], "6"),
        ("precision:0.5", [(3, 0)] * 3, "9"),
        ("precision:0.5", [(2, 2), (2, 2), (1, 1)], None),
        ("recall:0.02", [(2, 0)] * 3, None),  # a recall is a share of all positives
    ],
)
def test_the_answer_says_if_a_precision_rests_on_under_ten_flags(goal, flags, few, tmp_path):
    said = " ".join(answer(decided(goal, tmp_path, flags)))
    assert re.findall(r"flagged only (\S+) of the test rows", said) == [few] * bool(few)
    assert "falls short" not in said
    assert "No threshold meets" not in said


@pytest.mark.parametrize("repeats", [1, 3])
@pytest.mark.parametrize(
    ("blend", "other", "why"),
    [
        ((6, 6), (9, 0), "ranks first. But it flagged only 9 of the test rows"),
        ((30, 90), (6, 3), "ranks first. But it flagged only 9 of the test rows"),
        ((6, 6), (9, 12), "But its precision was only 0.429"),
    ],
)
def test_the_answer_says_why_a_leader_did_not_meet_the_goal(blend, other, why, repeats, tmp_path):
    results = against_the_blend("precision:0.5", tmp_path, blend, other, repeats)
    assert results.run["decision"]["algorithm"] == "blend"
    assert why in " ".join(answer(results))


def counted(folds, repeats):
    run = {"protocol": {"repeats": repeats}, "datasets": [{"key": "toy"}]}
    return Results(run, folds.assign(dataset="toy"), *[pd.DataFrame()] * 4)


@pytest.mark.parametrize("goal", ["precision", "recall"])
def test_a_rate_that_is_just_met_stays_met_with_repeats(goal):
    tenths, times = np.mgrid[1:10, 7:40].reshape(2, -1)
    errors = (10 - tenths) * times
    folds = pd.DataFrame({"tp": tenths * times, "fp": errors, "fn": errors})
    for repeats in range(1, 8):
        results = counted(folds.rename_axis("algorithm"), repeats)
        for required in range(1, 10):
            met = held_rates(results, Goal.read(f"{goal}:0.{required}"))["met"]
            assert list(met) == list(tenths >= required)


def test_with_under_ten_positives_as_many_flags_are_enough():
    folds = pd.DataFrame({"algorithm": ["all", "some"], "tp": [12, 10], "fp": 0, "fn": [0, 2]})
    results = counted(folds, repeats=2)
    assert list(held_rates(results, Goal.read("precision:0.9"))["met"]) == [True, False]
