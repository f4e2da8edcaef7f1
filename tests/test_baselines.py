"""The models and the remade columns of a goal's baselines."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.stats import norm, rankdata, skew, zscore
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_limits

import uscboost
from uscboost.baselines.boosting import Boosting, RoundedBoosting
from uscboost.baselines.columns import TameScaler, WithComponents, WithRamps
from uscboost.baselines.kernels import BatchedSVC, LaplaceRidgeClassifier


def rings(rows, seed=0):
    """Two columns decide, and neither shows it in its mean. Eight are noise."""
    X = np.random.default_rng(seed).normal(size=(rows, 10))
    return X, (np.hypot(X[:, 0], X[:, 1]) < 0.6).astype(int)


def test_it_is_a_scikit_learn_classifier():
    results = check_estimator(LaplaceRidgeClassifier(), on_skip=None, on_fail=None)
    assert [each["check_name"] for each in results if each["status"] == "failed"] == []


def test_without_rounds_it_is_scikit_learns_kernel_ridge():
    (X, y), (new, _) = rings(200), rings(1200, seed=1)
    width = 3 * np.sqrt(2 * (pdist(X) ** 2).sum() / 200**2)
    weights = np.where(y, np.sqrt((200 - y.sum()) / y.sum()), 1)
    share = np.average(y, weights=weights)
    theirs = KernelRidge(alpha=0.1, kernel="precomputed")
    theirs.fit(np.exp(-cdist(X, X) / width), y - share, weights / weights.mean())
    expected = theirs.predict(np.exp(-cdist(new, X) / width)) + share - 0.5
    assert LaplaceRidgeClassifier(0).fit(X, y).decision_function(new) == pytest.approx(expected)


@pytest.mark.parametrize("rounds", [0, 1])
def test_a_round_stretches_each_column_by_the_slope_of_the_fit_before(rounds):
    X, y = (np.concatenate([part, part[:9]]) for part in rings(150))  # some rows twice
    score = LaplaceRidgeClassifier(rounds).fit(X, y).decision_function
    slopes = np.linalg.norm([score(X + h) - score(X - h) for h in 1e-3 * np.eye(10)], axis=1)
    found = LaplaceRidgeClassifier(rounds + 1).fit(X, y).stretches_
    assert found / found.sum() == pytest.approx(slopes / slopes.sum(), rel=1e-4)


def test_rounds_find_the_columns_that_matter():
    (X, y), (new, truth) = rings(400), rings(2000, seed=1)
    plain, weighted = (
        average_precision_score(truth, LaplaceRidgeClassifier(n).fit(X, y).decision_function(new))
        for n in (0, 2)
    )
    assert weighted > plain + 0.3


def test_a_large_class_is_sampled_and_a_small_one_kept_whole():
    X, y = rings(300)
    model = LaplaceRidgeClassifier(n_centres=100, random_state=0).fit(X, y)
    assert len(model.centres_) == 100 + y.sum()
    assert model.share_ == pytest.approx(y.sum() ** 0.5 / (10 + y.sum() ** 0.5))


@pytest.mark.parametrize("value", [0.0, 0.1])
def test_constant_columns_give_the_weighted_share_of_positives(value):
    model = LaplaceRidgeClassifier().fit(np.full((20, 2), value), [1] * 4 + [0] * 16)
    assert model.decision_function([[value, value]]) == pytest.approx([2 / (2 + 4) - 0.5])


@pytest.mark.parametrize(("kernel", "n_classes"), [("rbf", 2), ("rbf", 3), ("poly", 2)])
def test_the_batched_svm_scores_as_libsvm_does(kernel, n_classes):
    (X, _), (new, _) = rings(200), rings(1200, seed=1)
    y = (X[:, 0] * 2).astype(int) % n_classes
    ours, theirs = (kind(kernel=kernel).fit(3 * X, y) for kind in (BatchedSVC, SVC))
    assert ours.decision_function(new) == pytest.approx(theirs.decision_function(new), abs=1e-9)


@pytest.mark.parametrize("named", [False, True])
def test_rounded_boosting_is_scikit_learns_on_float32(named):
    X, y = rings(600)
    X[::7, 0], weights = np.nan, 1 + y
    tables = [X, X.astype(np.float32)]
    if named:
        shop = pd.Categorical(np.where(X[:, 1] > 0, "north", "south"))
        tables = [pd.DataFrame(table).add_prefix("x").assign(shop=shop) for table in tables]
    settings = {"max_iter": 20, "min_samples_leaf": 2}
    with threadpool_limits(1):  # OpenMP crawls when another test holds a core
        ours = RoundedBoosting(**settings).fit(tables[0], y, weights)
        theirs = HistGradientBoostingClassifier(**settings).fit(tables[1], y, weights)
        for method in ("predict", "predict_proba", "decision_function"):
            expected = getattr(theirs, method)(tables[1])
            assert all(np.array_equal(getattr(ours, method)(rows), expected) for rows in tables)


@pytest.mark.parametrize("kind", [Boosting, RoundedBoosting])
@pytest.mark.parametrize("named", [False, True])
def test_boosting_ignores_a_column_that_was_empty_in_training(kind, named):
    (X, y), (new, _) = rings(600), rings(200, seed=1)
    X, new = (pd.DataFrame(rows.astype(np.float32)).add_prefix("x") for rows in (X, new))
    tables = [X.assign(x9=np.nan), new]
    if not named:
        tables = [table.to_numpy() for table in tables]
    with threadpool_limits(1):
        ours = kind(max_iter=10).fit(tables[0], y).predict_proba(tables[1])
        peer = HistGradientBoostingClassifier(max_iter=10).fit(X.drop(columns="x9"), y)
        assert np.array_equal(ours, peer.predict_proba(new.drop(columns="x9")))
    assert np.isnan(np.asarray(tables[0])[:, 9]).all()


@pytest.mark.parametrize(("n_values", "is_cut"), [(4, False), (5, True)])
def test_blanking_a_column_of_few_values_changes_no_answer(n_values, is_cut):
    X, y = rings(600)
    X[:, 9] = np.nan
    X[np.flatnonzero(y)[:n_values], 9] = np.arange(n_values)
    settings = {"max_iter": 20, "min_samples_leaf": 5, "max_features": 0.3, "random_state": 0}
    with threadpool_limits(1):
        ours = Boosting(**settings).fit(X, y).predict_proba(X)
        peer = HistGradientBoostingClassifier(**settings).fit(X, y)
        assert np.array_equal(ours, peer.predict_proba(X))
        X[:, 9] = np.nan
        assert np.array_equal(ours, peer.predict_proba(X)) != is_cut


def test_early_stopping_may_set_aside_the_only_value_of_a_column():
    X, y = rings(200)
    X[1:, 9] = np.nan
    settings = {"max_iter": 3, "early_stopping": True, "validation_fraction": 0.5}
    for seed in range(6):
        with threadpool_limits(1):
            ours = Boosting(**settings, random_state=seed).fit(X, y)
            peer = HistGradientBoostingClassifier(**settings, random_state=seed).fit(X[:, :9], y)
            assert np.array_equal(ours.predict_proba(X), peer.predict_proba(X[:, :9]))


def test_our_boosters_run_over_time_though_a_column_began_late():
    X, _ = rings(400)
    table = pd.DataFrame(X[:, :3], columns=["signal", "noise", "late"]).assign(week=range(400))
    table.loc[:300, "late"] = np.nan
    boosters = ["gradient_boosting", "deep_boosting", "hgb_weighted"]
    y = X[:, 0] + X[:, 9] / 2 > 0.5
    folds = uscboost.compare(table, y, boosters, time="week", folds=2).folds
    assert folds["status"].tolist() == ["ok"] * 6
    assert folds["roc_auc"].min() > 0.8


def test_components_are_the_main_axes_without_those_of_rounding_noise():
    a, b = np.array([[3.0, -3, 3, -3], [1, 1, -1, -1]])
    X = np.column_stack([a, a, b]) / 10
    expected = np.column_stack([X, a * 2**0.5 / 10, b / 10])
    assert WithComponents().fit_transform(X) == pytest.approx(expected)
    assert WithComponents(1).fit_transform(X) == pytest.approx(expected[:, :4])
    assert WithComponents().fit_transform(0 * X).shape == X.shape


@pytest.mark.parametrize("seed", range(5))
def test_tamed_values_are_normal_scores_plus_squashed_z_scores(seed):
    X = np.random.default_rng(seed).lognormal(size=(3000, 2)).round(seed)
    z = zscore(X)
    expected = zscore(norm.ppf((rankdata(X, axis=0) - 0.5) / 3000) + 3 * z / np.sqrt(9 + z**2))
    found = TameScaler().fit_transform(X)
    assert found == pytest.approx(expected, abs=0.03)
    assert (skew(found) < skew(X) / 2).all()


def test_a_rare_category_counts_as_much_as_a_common_one_and_a_constant_as_nothing():
    X = np.column_stack([np.arange(100) < 2, 7 * (np.arange(100) < 50), np.full(100, 0.1)])
    found = TameScaler().fit_transform(X)[[0, -1]]
    assert found == pytest.approx(np.array([[1.47, 0.75, 0], [-0.03, -0.75, 0]]))


@pytest.mark.parametrize("unit", [1e-200, 1, 1e30])
def test_taming_keeps_the_order_and_stops_at_the_training_extremes(unit):
    X = unit * np.arange(1000.0)[:, None] ** 3
    scaler = TameScaler().fit(X)
    assert (np.diff(scaler.transform(X)[:, 0]) > 0).all()
    assert (scaler.transform(unit * np.array([[-5], [1e12]])) == scaler.transform(X[[0, -1]])).all()


def test_ramps_rise_between_quantiles_and_skip_yes_or_no_columns():
    X = np.array([[0, 1, 0, 1, 0], [0, 1, 2, 6, 10], [0, 0, 0, 1, 2.0]]).T
    new = np.array([[1, 1, -1], [0, 4, 1], [0, 99, 2.0]])
    ramps = 1.5 * np.array([[0.5, 0, 0], [1, 0.25, 0.5], [1, 1, 1]])
    assert WithRamps(2).fit(X).transform(new) == pytest.approx(np.hstack([new, ramps]))
    assert WithRamps().fit_transform(X[:, :1]).tolist() == X[:, :1].tolist()


def test_ramps_let_a_linear_model_find_a_ring():
    (X, y), (new, truth) = rings(400), rings(2000, seed=1)
    model = make_pipeline(TameScaler(), WithRamps(), LogisticRegression()).fit(X, y)
    assert average_precision_score(truth, model.decision_function(new)) > 0.8 > 4 * truth.mean()
