"""Worked examples for the methods beyond the paper's four. Rows 0-2 are the minority."""

import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from helpers import ROWS, Scripted, Y, fitted_on, says
from uscboost import (
    CUSBoostClassifier,
    HardSMOTEBoostClassifier,
    MarginEnsembleClassifier,
    SelfPacedEnsembleClassifier,
    SMOTEBoostClassifier,
    USCBoostClassifier,
)
from uscboost.ensemble.undersampling import from_strata


def test_smoteboost_on_paper():
    # Four new rows balance the classes, and weigh 1/14 each. Round 1 errs on row 0 alone, which
    # then holds half of the old rows' 10/14.
    learner = Scripted([says(1, 2), says(0, 1)])
    model = SMOTEBoostClassifier(learner, n_estimators=2, random_state=0).fit(ROWS, Y)
    (first, first_weights), (second, second_weights) = fitted_on(learner)
    assert first[:10] == second[:10] == list(range(10))
    assert all(0 < row < 2 for row in first[10:] + second[10:])
    assert len({*first[10:], *second[10:]}) == 8
    np.testing.assert_allclose(first_weights, [1 / 14] * 14)
    np.testing.assert_allclose(second_weights, np.array([5] + [5 / 9] * 9 + [1] * 4) / 14)
    np.testing.assert_allclose(model.estimator_weights_, np.log([9, 17]) / 2)


def test_new_rows_start_from_the_rows_last_got_wrong():
    # With one neighbour each, row 0 leads only to row 1, and row 9 only to row 7.
    y, learner = says(0, 1, 7, 9), Scripted([says(1, 7, 9), says(0, 1, 7), says(0)])
    arguments = {"n_estimators": 3, "k_neighbors": 1, "sampling_strategy": 4, "random_state": 0}
    HardSMOTEBoostClassifier(learner, **arguments).fit(ROWS, y)
    made = [{(0 <= row <= 1, 7 <= row <= 9) for row in rows[10:]} for rows, _ in fitted_on(learner)]
    assert made == [{(True, False), (False, True)}, {(True, False)}, {(False, True)}]


@pytest.mark.parametrize("columns", [["x", "sky"], ["sky"], ["x"]])
@pytest.mark.parametrize("n_minority", [1, 2, 5])
def test_smote_makes_real_categories_from_however_few_rows(columns, n_minority):
    seen = []

    class Spy(DecisionTreeClassifier):
        def fit(self, X, y, sample_weight=None):
            seen.append(X[30:])
            return super().fit(X, y, sample_weight)

    y = np.arange(30) < n_minority
    X = pd.DataFrame({"x": np.r_[np.nan, 1:30], "sky": np.where(y, "fog", "sun")})
    SMOTEBoostClassifier(Spy(), n_estimators=1, random_state=0).fit(X[columns], y)
    assert len(seen[0]) == 30 - 2 * n_minority
    if "sky" in columns:
        assert (seen[0][:, -2:] == [1, 0]).all()
    if "x" in columns:
        assert ((seen[0][:, 0] >= 0) & (seen[0][:, 0] <= n_minority - 1)).all()


def test_uscboost_counts_oversampled_rows_as_minority():
    learner = Scripted([says(0)])
    model = USCBoostClassifier(learner, n_estimators=1, minority_oversampling=1, random_state=0)
    model.fit(ROWS, Y, sample_weight=[1, 2, 3] + [1] * 7)
    ((rows, weights),) = fitted_on(learner)
    assert all(0 < row < 2 for row in rows[9:])
    np.testing.assert_allclose(weights, np.array([1, 2, 3] + [1] * 6 + [2] * 3) / 18)


@pytest.mark.parametrize(("share", "taken"), [(0.5, [2, 4]), ("balance", [1, 2])])
def test_cusboost_takes_the_same_share_of_each_cluster(share, taken):
    # The second column puts rows 3-6 in one cluster and rows 7-14 in another.
    X = np.column_stack([np.arange(15), np.arange(15) // 7 > 0]) * [1.0, 1000.0]
    learner = Scripted([[1, 1] + [0] * 13] * 4)
    model = CUSBoostClassifier(
        learner, n_estimators=4, n_clusters=2, cluster_share=share, random_state=0
    )
    model.fit(X, np.arange(15) < 3)
    for rows, _ in fitted_on(learner):
        assert np.histogram(rows, [0, 3, 7, 15])[0].tolist() == [3, *taken]
    assert model.estimator_weights_[0] == pytest.approx(math.log(14) / 2)


def test_the_margin_ensemble_on_paper():
    # Of ten bagged trees, 5 vote for row 9, 4 for row 8, and so on down: the margins rank the
    # majority 9, 8, 7, 6, 5. Tree t draws three rows from the first 3 + 4t/10.
    bagged = [says(0, 1, 2, *range(5 + tree, 10)) for tree in range(10)]
    final = [says(0, 1)] * 6 + [says(1, 2)] * 4
    drawn = [set() for _ in range(10)]
    for seed in range(20):
        learner = Scripted(bagged + final)
        model = MarginEnsembleClassifier(learner, random_state=seed).fit(ROWS, Y)
        for tree, (rows, weights) in enumerate(fitted_on(learner)[10:]):
            assert (rows[:3], weights.tolist()) == ([0, 1, 2], [pytest.approx(1 / 6)] * 6)
            drawn[tree] |= set(rows[3:])
    assert [min(rows) for rows in drawn] == [7, 7, 6, 6, 5, 5, 5, 3, 3, 3]
    assert model.predict_proba(ROWS)[:4, 1].tolist() == pytest.approx([0.6, 1, 0.4, 0])


def test_the_self_paced_ensemble_on_paper():
    # The majority is 60 easy rows and 30 of hardness 1. With three rounds the pace is tan(π/4) = 1
    # in round 2, so the quotas go as 1/1 to 1/2; in round 3 it is infinite, and they are equal.
    answers = [0.8] * 12 + [0.0] * 60 + [1.0] * 30
    learner = Scripted([answers, answers, [0.2] * 102])
    X = np.arange(102.0)[:, None]
    model = SelfPacedEnsembleClassifier(learner, n_estimators=3, random_state=0).fit(
        X, X[:, 0] < 12
    )
    taken = [np.histogram(rows, [0, 12, 72, 102])[0].tolist() for rows, _ in fitted_on(learner)]
    assert taken[1:] == [[12, 8, 4], [12, 6, 6]]
    assert model.predict_proba(X[:1])[0, 1] == pytest.approx(0.6)


def test_strata_give_exactly_the_count_however_uneven():
    rng = np.random.default_rng(0)
    for _ in range(300):
        sizes = rng.integers(1, 20, rng.integers(1, 7))
        strata = np.split(np.arange(sizes.sum()), sizes.cumsum()[:-1])
        count = int(rng.integers(1, 80))
        chosen = from_strata(strata, 10.0 ** rng.uniform(-9, 3, len(sizes)), count, rng)
        assert (len(chosen), max(Counter(chosen).values())) == (min(count, sizes.sum()), 1)
