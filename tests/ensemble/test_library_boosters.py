"""`algorithm` against scikit-learn 1.5.2 and imbalanced-learn 0.12.4, as recorded."""

import numpy as np
import pytest
from booster_cases import CASES, FIXTURE, load_table
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from helpers import ROWS, Scripted, Y, fitted_on, says
from uscboost import AdaBoostClassifier, CARTClassifier, RUSBoostClassifier
from uscboost.ensemble import rusboost

METHODS = {"adaboost": AdaBoostClassifier, "rusboost": RUSBoostClassifier}


class Replayed(Scripted):
    """Its script holds both probabilities, since 1 - p would round the smaller one away."""

    def __sklearn_clone__(self):
        copy = Replayed(self.script)
        copy.log = self.log
        return copy

    def predict_proba(self, X):
        return self.answers_[X[:, 0].astype(int)]


def recorded(case, name):
    with np.load(FIXTURE) as arrays:
        return arrays[f"{case}/{name}"]


def fit_on_the_librarys_samples(case, member, X, y, monkeypatch):
    draws = (rows[~y[rows]] for rows in recorded(case, "rows").astype(int))
    monkeypatch.setattr(rusboost, "uniform", lambda *_: next(draws))
    return METHODS[case.method](member, algorithm=case.algorithm, random_state=0).fit(X, y)


def assert_agrees(case, model, X):
    np.testing.assert_array_equal(model.predict(X), recorded(case, "flagged"))
    if case.algorithm == "SAMME":
        np.testing.assert_allclose(2 * model.estimator_weights_, recorded(case, "alphas"), 1e-9)
    else:
        np.testing.assert_array_equal(model.estimator_weights_, recorded(case, "alphas"))
        np.testing.assert_allclose(model.predict_proba(X)[:, 1], recorded(case, "proba"), 0, 1e-12)


@pytest.mark.parametrize("case", CASES, ids=str)
def test_given_the_librarys_trees_the_loop_is_the_librarys(case, monkeypatch):
    _, y = load_table(case.table)
    X, member = np.arange(len(y))[:, None], Replayed(recorded(case, "said"))
    assert_agrees(case, fit_on_the_librarys_samples(case, member, X, y, monkeypatch), X)
    rounds, theirs = fitted_on(member), recorded(case, "last_weights")
    assert len(rounds) == len(member.script)
    in_order = recorded(case, "rows")[-1].argsort()
    np.testing.assert_allclose(rounds[-1][1], theirs[in_order] / theirs.sum(), 1e-9)


# In deeper trees and on fewer rows splits tie, and each side settles that at random.
@pytest.mark.parametrize("case", [c for c in CASES if (c.table, c.depth) == ("pima", 2)], ids=str)
def test_on_our_trees_the_model_is_the_librarys(case, monkeypatch):
    X, y = load_table(case.table)
    tree = CARTClassifier(case.depth, criterion=case.criterion)
    model = fit_on_the_librarys_samples(case, tree, X, y, monkeypatch)
    assert_agrees(case, model, X)
    np.testing.assert_array_equal(list(model.staged_predict(X))[-1], model.predict(X))


def test_under_samme_a_perfect_tree_gets_half_of_the_librarys_1_and_ends_boosting():
    script = [says(0), says(0, 1, 2), says(0)]
    model = RUSBoostClassifier(Scripted(script), algorithm="SAMME").fit(ROWS, Y)
    np.testing.assert_allclose(model.estimator_weights_, [np.log(4) / 2, 0.5])


def test_under_samme_a_bad_first_tree_is_kept_with_a_warning():
    model = RUSBoostClassifier(Scripted([says(*range(3, 10)), says(0)]), algorithm="SAMME")
    with pytest.warns(ConvergenceWarning, match="first tree"):
        assert model.fit(ROWS, Y).predict(ROWS).tolist() == says(*range(3, 10))


def test_samme_r_finds_a_minority_that_sorts_first():
    X, y = load_table("pima")
    first, second = (
        AdaBoostClassifier(algorithm="SAMME.R", random_state=0).fit(X, labels).predict_proba(X)
        for labels in (~y, y)
    )
    np.testing.assert_allclose(first, second[:, ::-1], atol=1e-12)


def test_samme_r_refuses_a_member_without_probabilities():
    with pytest.raises(ValueError, match="needs predict_proba"):
        AdaBoostClassifier(SVC(), algorithm="SAMME.R").fit(ROWS, Y)
