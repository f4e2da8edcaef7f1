"""With a goal, a column of too many categories for one-hot also becomes a rate of positives."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, TargetEncoder
from threadpoolctl import threadpool_limits

import uscboost
from helpers import toy_dataset
from uscboost.bench import registry
from uscboost.bench.builder import build_study
from uscboost.bench.training import Training
from uscboost.data.category_rates import Prior, RatedEncoder
from uscboost.saved_model import refit


def shops(rows=3000, n_shops=300, prior_rows=4, seed=0):
    """Each shop's rate is drawn from a beta distribution around 0.15."""
    rng = np.random.default_rng(seed)
    shop = rng.integers(n_shops, size=rows)
    rates = rng.beta(0.15 * prior_rows, 0.85 * prior_rows, n_shops)
    X = pd.DataFrame({"shop": pd.Categorical([f"s{each}" for each in shop])})
    return X, (rng.random(rows) < rates[shop]).astype(int)


def study_of(X, y, folds=3, estimator=None, rates=True, **fields):
    dataset = replace(toy_dataset(), features=X, labels=y, **fields)
    entry = {
        "_object_": LogisticRegression() if estimator is None else estimator,
        "category_rates": rates,
    }
    config = {"algorithms": {"method": entry}, "goal": "f1", "cv": {"folds": folds, "repeats": 1}}
    return build_study(config, [dataset])


def test_the_prior_is_the_likeliest_of_scipys_beta_binomials():
    X, y = shops(prior_rows=10)
    codes = X["shop"].cat.codes.to_numpy()
    prior, rows, hits = Prior.learn(codes, y), np.bincount(codes), np.bincount(codes, y)
    tried = np.geomspace(1, 100, 200)
    fits = [
        stats.betabinom.logpmf(hits, rows, n * y.mean(), n * (1 - y.mean())).sum() for n in tried
    ]
    assert prior.rows == pytest.approx(tried[np.argmax(fits)], rel=0.2)
    assert prior.rate == pytest.approx(y.mean(), abs=1e-3)


def test_a_rate_counts_the_imagined_rows_and_a_gap_has_no_others():
    codes, y = np.array([0, 0, 0, 0, 1, -1]), np.array([1, 1, 1, 0, 0, 1])
    rates = expit(Prior(rate=0.25, rows=4).log_odds(codes, y, 3))
    assert rates == pytest.approx([4 / 8, 1 / 5, 0.25, 0.25])


def test_noise_gets_no_rate():
    tables = (shops(600, prior_rows=1e9, seed=seed) for seed in range(50))
    assert not any(Prior.learn(X["shop"].cat.codes.to_numpy(), y) for X, y in tables)


def test_up_to_a_hundred_categories_are_only_one_hot():
    X, y = shops(n_shops=100)
    assert np.array_equal(RatedEncoder("filled", True).fit_transform(X, y), pd.get_dummies(X))


def test_more_also_get_a_rate_which_is_the_usual_one_for_a_new_category():
    X, y = shops(n_shops=101)
    new = pd.DataFrame({"shop": ["never seen", None]})
    matrix = RatedEncoder("filled", True).fit(X, y).transform(new)
    assert matrix.shape == (2, 102)
    assert expit(matrix[:, -1]) == pytest.approx(y.mean(), abs=1e-3)


def test_only_a_method_that_asks_gets_a_rate():
    studies = [study_of(*shops(), rates=rates) for rates in (False, True)]
    members = [Training.on_all_rows(study).member(study.algorithms[0]) for study in studies]
    assert [member.model.model.n_features_in_ for member in members] == [101, 102]


def test_the_saved_model_ranks_new_rows_as_well_as_scikit_learns_target_encoding():
    X, y = shops(8000)
    ours = pickle.loads(pickle.dumps(refit(study_of(X[:3000], y[:3000]), "method")))
    peer = make_pipeline(TargetEncoder(), StandardScaler(), LogisticRegression())
    answers = [m.predict_proba(X[3000:])[:, 1] for m in (ours, peer.fit(X[:3000], y[:3000]))]
    scores = [average_precision_score(y[3000:], answer) for answer in answers]
    assert scores[0] > scores[1] - 0.01
    assert answers[0].mean() == pytest.approx(y[3000:].mean(), rel=0.1)


def test_neither_the_model_nor_its_inner_scores_are_flattered_by_a_rows_own_label():
    X, y = shops(12_000, n_shops=1000)
    study = study_of(X[:2000], y[:2000])
    member = Training.on_all_rows(study).member(study.algorithms[0])
    on_new_rows = roc_auc_score(y[2000:], member.model.predict(X[2000:]))
    assert on_new_rows - 0.08 < roc_auc_score(y[:2000], member.held_out) < on_new_rows
    # A rate is already the log odds, so an honest model takes it about as it is.
    assert member.model.model.coef_[0, -1] == pytest.approx(1, abs=0.3)


def test_an_inner_fold_is_scored_with_rates_from_its_training_rows():
    X, y = shops()
    times, reordered, last = np.arange(3000) // 100, y.copy(), slice(2900, None)
    reordered[last] = y[last][::-1]
    studies = [study_of(X, each, times=times) for each in (y, reordered)]
    scores = [Training.on_all_rows(s).member(s.algorithms[0]).held_out[last] for s in studies]
    assert np.array_equal(*map(stats.rankdata, scores))  # their calibration does see the labels


def test_a_rate_holds_no_label_of_the_rows_own_group():
    X, y = shops()
    scaled = make_pipeline(StandardScaler(), LogisticRegression())
    study = study_of(X, y, estimator=scaled, groups=X["shop"].cat.codes.to_numpy())
    member = Training.on_all_rows(study).member(study.algorithms[0])
    assert member.model.model[0].var_[101] == pytest.approx(0)  # each shop is new to the others


def test_test_labels_move_no_rate():
    X, y = shops()
    held_out = np.arange(3000) >= 2000
    studies = [
        study_of(X, each, 1, held_out=held_out) for each in (y, np.where(held_out, 1 - y, y))
    ]
    first, second = (refit(study, "method").predict_proba(X) for study in studies)
    assert np.array_equal(first, second)


@pytest.mark.parametrize("key", ["additive", "gradient_boosting"])
def test_two_baselines_learn_the_categories_that_one_hot_leaves_out(key):
    X, y = shops(6000)
    dataset = replace(toy_dataset(), features=X[:3000], labels=y[:3000])
    rare = ~X["shop"].isin(X["shop"][:3000].value_counts().index[:150]) & (X.index >= 3000)
    config = {"algorithms": {key: registry.methods_of("goal")[key]}, "goal": "f1"}
    model = refit(build_study(config, [dataset]), key)
    with threadpool_limits(1):  # OpenMP crawls when another test holds a core
        assert roc_auc_score(y[rare], model.predict_proba(X[rare])[:, 1]) > 0.7


def test_a_method_that_reads_categories_itself_gets_no_rate():
    study = study_of(*shops(), estimator=uscboost.USCBoostClassifier())
    assert Training.on_all_rows(study).member(study.algorithms[0]).model.model.n_features_in_ == 1
