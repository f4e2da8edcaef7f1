import numpy as np
import pandas as pd
import pytest
import sklearn
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

from uscboost import CARTClassifier
from uscboost.trees.cart_split import _TIE

WEIGHTS = {
    "even": lambda rng, n: np.ones(n),
    "zeros": lambda rng, n: np.r_[1.0, rng.random(n - 1) * (rng.random(n - 1) < 0.6)],
    "tiny": lambda rng, n: rng.random(n) * 1e-100,
    "uneven": lambda rng, n: 10.0 ** rng.uniform(-9, 3, n),
}


@st.composite
def problems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n = draw(st.integers(2, 150))
    columns = [rng.normal(size=n), rng.integers(4, size=n), rng.integers(-20, 20, n), np.full(n, 7)]
    X = np.column_stack(columns).astype(np.float32)
    if draw(st.booleans()):
        X = X[rng.integers(n, size=n)]
    if draw(st.booleans()):
        X[rng.random(X.shape) < 0.2] = np.nan
    shares = draw(st.sampled_from([[0.5, 0.5], [0.9, 0.1], [0.6, 0.2, 0.1, 0.1]]))
    y = rng.choice(len(shares), n, p=shares)
    return X, y, WEIGHTS[draw(st.sampled_from(list(WEIGHTS)))](rng, n)


def impurity(model, X, y, weights):
    """The Gini impurity left in the leaves, from predictions alone."""
    own_class = model.predict_proba(X)[np.arange(len(y)), np.searchsorted(model.classes_, y)]
    return np.average(1 - own_class, weights=weights)


def best_impurity_by_brute_force(X, y, weights):
    def side(rows):
        totals = np.bincount(y[rows], weights[rows] / weights.sum())
        return totals.sum() - (totals**2).sum() / totals.sum() if totals.sum() else 0.0

    lefts = [
        (column <= value) | (np.isnan(column) & missing_left)
        for column in X.T
        for value in np.unique(column)
        for missing_left in (False, True)
    ]
    return min(side(left) + side(~left) for left in lefts)


@given(problems())
@settings(max_examples=300, derandomize=True, deadline=None)
def test_finds_the_best_split_as_scikit_learn_does(problem):
    ours = impurity(CARTClassifier(1, random_state=0).fit(*problem), *problem)
    theirs = impurity(DecisionTreeClassifier(max_depth=1, random_state=0).fit(*problem), *problem)
    # A tie may be settled three times: among cuts, sides for the missing values, and features.
    assert ours == pytest.approx(best_impurity_by_brute_force(*problem), rel=3 * _TIE, abs=1e-13)
    # scikit-learn 1.8 does not part a column's gaps from its only value, and so may do worse.
    assert ours <= theirs * (1 + 3 * _TIE) + 1e-12
    if not (sklearn.__version__.startswith("1.8.") and np.isnan(problem[0]).any()):
        assert ours == pytest.approx(theirs, rel=3 * _TIE, abs=1e-12)


@pytest.mark.parametrize("weighting", ["zeros", "tiny", "uneven"])
@pytest.mark.parametrize("missing", [0.0, 0.1])
@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_predicts_as_scikit_learn_wherever_no_split_ties(weighting, missing, n_classes, criterion):
    rng = np.random.default_rng(1)
    X, y = make_classification(6000, 6, n_informative=4, n_classes=n_classes, random_state=1)
    X[rng.random(X.shape) < missing] = np.nan
    X[:, 0] = 3.0
    rows = rng.integers(5000, size=5000)
    training = X[rows], y[rows], WEIGHTS[weighting](rng, 5000)
    peer = DecisionTreeClassifier(max_depth=4, criterion=criterion, random_state=0)
    theirs = peer.fit(*training).predict_proba(X)
    # A split ties exactly where the seed can change our tree.
    trees = [CARTClassifier(4, criterion=criterion, random_state=seed) for seed in range(12)]
    ours = [tree.fit(*training).predict_proba(X) for tree in trees]
    untied = np.ptp(ours, axis=0).max(axis=1) < 1e-9
    assert untied.mean() > 0.8
    np.testing.assert_allclose(ours[0][untied], theirs[untied], atol=1e-9)


def test_an_unlimited_tree_separates_every_distinct_row():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(20_000, 2)), rng.integers(2, size=20_000)
    assert CARTClassifier().fit(X, y).score(X, y) == 1.0


def test_splits_even_when_the_first_split_gains_nothing():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert CARTClassifier().fit(X, y).predict(X).tolist() == y


def test_neighbouring_floats_and_signed_zeros_stay_in_order():
    one = np.float32(1)
    X = np.array([[-3e38], [-0.0], [0.0], [one], [np.nextafter(one, 2)], [3e38]], np.float32)
    proba = CARTClassifier().fit(X, [1, 0, 1, 0, 1, 0]).predict_proba(X)
    assert proba[:, 1].tolist() == [1, 0.5, 0.5, 0, 1, 0]


def test_column_order_does_not_bias_ties():
    column = np.arange(20.0)
    X, y = np.column_stack([column, -column, column**2, column]), column > 12
    chosen = sum(
        CARTClassifier(random_state=seed).fit(X, y, column + 0.1).feature_importances_
        for seed in range(800)
    )
    np.testing.assert_allclose(chosen / 800, 0.25, atol=0.05)


def test_the_tree_does_not_depend_on_the_thread_count():
    X, y = make_classification(40_000, 21, weights=[0.9], random_state=0)
    weights = np.random.default_rng(0).random(len(y))
    one, two, three = (
        CARTClassifier(6, random_state=0, n_jobs=n).fit(X, y, weights).predict_proba(X).tobytes()
        for n in (1, 2, 3)
    )
    assert one == two == three


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_importances_and_leaves_match_scikit_learn(criterion):
    X, y = make_classification(3000, 6, n_informative=4, n_redundant=0, random_state=2)
    ours = CARTClassifier(3, criterion=criterion).fit(X, y)
    theirs = DecisionTreeClassifier(max_depth=3, criterion=criterion).fit(X, y)
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-12)
    assert ours.get_n_leaves() == theirs.get_n_leaves()


def test_nominal_columns_are_one_hot_and_keep_one_importance():
    X = pd.DataFrame({"size": 1.0, "sky": ["fog", "rain", "sun"] * 4})
    model = CARTClassifier(1).fit(X, X["sky"] == "rain")
    assert model.score(X, X["sky"] == "rain") == 1.0
    assert model.feature_importances_.tolist() == [0.0, 1.0]


def test_each_split_is_offered_a_share_of_the_features():
    # The first column is the better one. The second is used when it alone is offered.
    y = np.arange(20) > 12
    X = np.column_stack([y, np.arange(20) > 9])
    trees = (CARTClassifier(1, max_features=0.4, random_state=seed) for seed in range(1000))
    used = np.mean([tree.fit(X, y).feature_importances_ for tree in trees], axis=0)
    np.testing.assert_allclose(used, [1 - 0.6 * 0.4, 0.6 * 0.4], atol=0.04)
