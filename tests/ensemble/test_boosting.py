import math
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import uscboost
from helpers import ENSEMBLES, ROWS, Scripted, Y, fitted_on, says
from uscboost import AdaBoostClassifier, AdaCostClassifier, RUSBoostClassifier, USCBoostClassifier


def normalized(values):
    return np.array(values) / sum(values)


def test_adaboost_on_paper():
    # Round 1 errs on rows 0 and 9: error 1/5, and they go from 1/10 to 1/4 and the rest to 1/16.
    # Round 2 errs on row 1: error 1/16, so it goes to 1/2 and the rest are scaled by 8/15.
    learner = Scripted([says(1, 2, 9), says(0, 2), says(0, 1, 2, 3)])
    model = AdaBoostClassifier(learner, n_estimators=3).fit(ROWS, Y)
    rounds = fitted_on(learner)
    assert [rows for rows, _ in rounds] == [list(range(10))] * 3
    np.testing.assert_allclose(rounds[0][1], [1 / 10] * 10)
    np.testing.assert_allclose(rounds[1][1], [1 / 4] + [1 / 16] * 8 + [1 / 4])
    np.testing.assert_allclose(rounds[2][1], [2 / 15, 1 / 2] + [1 / 30] * 7 + [2 / 15])
    np.testing.assert_allclose(model.estimator_weights_, np.log([4, 15, 29]) / 2)
    staged = [np.flatnonzero(stage).tolist() for stage in model.staged_predict(ROWS)]
    assert staged == [[1, 2, 9], [0, 2], [0, 1, 2]]


def test_adacost_on_paper():
    # The first weights are 2/13 and 1/13. Round 1 errs on rows 0 and 9: error 3/13, so e^(2α) is
    # 10/3. β is 1 and 0 for a wrong and a right minority row, and 3/4 and 1/4 in the majority.
    learner = Scripted([says(1, 2, 9), says(0, 2), says(0, 1, 2, 3)])
    model = AdaCostClassifier(learner, n_estimators=3).fit(ROWS, Y)
    a = math.sqrt(10 / 3)
    second = normalized([2 * a, 2, 2] + [a**-0.25] * 6 + [a**0.75])
    b = math.sqrt((1 - second[1]) / second[1])
    third = normalized(second * ([1, b, 1] + [b**-0.25] * 7))
    expected = [normalized([2] * 3 + [1] * 7), second, third]
    np.testing.assert_allclose([weights for _, weights in fitted_on(learner)], expected)
    np.testing.assert_allclose(np.exp(model.estimator_weights_[:2]), [a, b])


def test_fans_step_on_paper():
    # With costs 1/5 and 1/10 the weights are 2/13 and 1/13. Only row 9 is wrong, so
    # r = (6 · 2/5 + 6 · 9/20 − 11/20) / 13 = 7/20.
    model = AdaCostClassifier(
        Scripted([says(0, 1, 2, 9)]),
        n_estimators=1,
        minority_cost=0.2,
        majority_cost=0.1,
        step="fan",
    )
    assert model.fit(ROWS, Y).estimator_weights_[0] == pytest.approx(math.log(27 / 13) / 2)


def test_the_inverse_cost_is_one_over_the_imbalance_ratio():
    learner = Scripted([says(0)])
    AdaCostClassifier(learner, n_estimators=1, majority_cost="inverse").fit(ROWS, Y)
    np.testing.assert_allclose(fitted_on(learner)[0][1], [1 / 6] * 3 + [1 / 14] * 7)


def test_rusboost_on_paper():
    # Margins y·h are 1/2 on the minority, 1 on rows 3-8 and 0 on row 9: the error is 1/8.
    # In round 2 the margin is 0 on row 0 and 1 elsewhere.
    learner = Scripted([[0.75] * 3 + [0] * 6 + [0.5], [0.5, 1, 1] + [0] * 7, says(0, 1)])
    model = RUSBoostClassifier(learner, n_estimators=3, random_state=0).fit(ROWS, Y)
    a = math.sqrt(7)
    second = normalized([a**-0.5] * 3 + [1 / a] * 6 + [1])
    b = math.sqrt(2 / second[0] - 1)
    third = normalized(second * ([1] + [1 / b] * 9))
    rounds = fitted_on(learner)
    for (rows, weights), whole in zip(rounds, [np.ones(10), second, third], strict=True):
        assert rows[:3] == [0, 1, 2]
        assert len(set(rows)) == len(rows) == 6
        np.testing.assert_allclose(weights, normalized(whole[rows]))
    assert len({tuple(rows) for rows, _ in rounds}) > 1
    np.testing.assert_allclose(np.exp(model.estimator_weights_[:2]), [a, b])


def uscboost_rounds(**reading):
    learner = Scripted([says(1, 2, 7, 8, 9), says(0, 1, 2, 3, 9), says(0, 1, 2, 4)])
    model = USCBoostClassifier(learner, n_estimators=3, random_state=0, **reading).fit(ROWS, Y)
    return model, fitted_on(learner)


# Round 1 errs on rows 0, 7, 8 and 9: the error is 2/5, so e^(2α) is 3/2.
A = math.sqrt(3 / 2)
SECOND = normalized([A, 1, 1] + [A**-0.25] * 4 + [A**0.75] * 3)


def test_uscboost_on_paper():
    model, rounds = uscboost_rounds()
    np.testing.assert_allclose(rounds[0][1], [1 / 6] * 6)
    assert rounds[1][0] == [0, 1, 2, 7, 8, 9]
    np.testing.assert_allclose(rounds[1][1], normalized([A, 1, 1] + [A**0.75] * 3))
    # Round 2 errs on rows 3 and 9, which become the heaviest; rows 7 and 8 tie for third.
    b = math.sqrt(1 / (SECOND[3] + SECOND[9]) - 1)
    third = SECOND * ([1] * 3 + [b**0.75] + [b**-0.25] * 5 + [b**0.75])
    assert rounds[2][0] in ([0, 1, 2, 3, 7, 9], [0, 1, 2, 3, 8, 9])
    np.testing.assert_allclose(rounds[2][1], normalized(third[rounds[2][0]]))
    np.testing.assert_allclose(np.exp(model.estimator_weights_[:2]), [A, b])


@pytest.mark.parametrize(
    ("normalize", "mass"),
    [("unit", 1), ("class_mass", SECOND[3:].sum()), ("balanced", SECOND[:3].sum())],
)
def test_each_normalization_on_paper(normalize, mass):
    _, rounds = uscboost_rounds(normalize=normalize)
    np.testing.assert_allclose(rounds[1][1], normalized([*SECOND[:3], *[mass / 3] * 3]))


def test_the_error_can_be_measured_on_the_sample():
    # The sample is rows 0-2 and 7-9, which weigh 1 and 2. Rows 0 and 3 are wrong, but 3 is out.
    model = USCBoostClassifier(Scripted([says(1, 2, 3)]), n_estimators=1, error_on="sample")
    model.fit(ROWS, Y, sample_weight=[1] * 7 + [2] * 3)
    assert model.estimator_weights_[0] == pytest.approx(math.log(8) / 2)


@pytest.mark.parametrize(
    ("selection", "weights", "shares"),
    [("heaviest", [1, 1, 1], [1 / 3] * 3), ("proportional", [1, 2, 7], [0.1, 0.2, 0.7])],
)
def test_majority_rows_are_drawn_with_the_stated_chances(selection, weights, shares):
    learner = Scripted([[0, 1, 1, 1]] * 1000)  # always wrong, so the weights never move
    model = USCBoostClassifier(learner, n_estimators=1000, selection=selection, random_state=0)
    with pytest.warns(ConvergenceWarning):
        model.fit(ROWS[:4], [1, 0, 0, 0], sample_weight=[1, *weights])
    drawn = [rows[1] for rows, _ in fitted_on(learner)]
    np.testing.assert_allclose(np.bincount(drawn)[1:] / 1000, shares, atol=0.05)


@pytest.mark.parametrize("method", [RUSBoostClassifier, USCBoostClassifier])
@pytest.mark.parametrize(("ratio", "size"), [(0.5, 9), (0.25, 10), (3, 4)])
def test_sampling_strategy_sets_the_majoritys_size(method, ratio, size):
    learner = Scripted([says(0)])
    method(learner, n_estimators=1, sampling_strategy=ratio).fit(ROWS, Y)
    assert len(fitted_on(learner)[0][0]) == size


def test_a_perfect_tree_is_kept_and_ends_boosting():
    model = AdaBoostClassifier(Scripted([says(0), says(0, 1, 2), says(0)])).fit(ROWS, Y)
    assert model.estimator_weights_[1:].tolist() == [pytest.approx(math.log(1e10) / 2)]


def test_a_bad_tree_stops_adaboost_but_not_a_method_that_samples():
    script = [says(0), says(*range(3, 10)), says(1, 2)]
    plain, sampling = Scripted(script), Scripted(script)
    assert len(AdaBoostClassifier(plain, n_estimators=3).fit(ROWS, Y).estimators_) == 1
    model = RUSBoostClassifier(sampling, n_estimators=3, sampling_strategy=0.1).fit(ROWS, Y)
    assert (len(fitted_on(plain)), len(model.estimators_)) == (2, 2)
    np.testing.assert_array_equal(fitted_on(sampling)[1][1], fitted_on(sampling)[2][1])


def test_with_no_good_round_the_first_tree_is_kept_with_a_warning():
    learner = Scripted([says(*range(3, 10)), says(*range(4, 10))])
    with pytest.warns(ConvergenceWarning, match="first tree"):
        model = USCBoostClassifier(learner, n_estimators=2).fit(ROWS, Y)
    assert model.predict(ROWS).tolist() == says(*range(3, 10))


@pytest.mark.parametrize("labels", [("a", "z"), ("z", "a")])
def test_a_tied_vote_goes_to_the_majority(labels):
    y = np.where(Y, *labels)
    with pytest.warns(ConvergenceWarning):  # one leaf that holds three rows of each class
        model = RUSBoostClassifier(n_estimators=1).fit(np.zeros((10, 1)), y)
    assert set(model.predict([[0]])) == {labels[1]}
    assert model.classes_[model.predict_proba([[0]]).argmax()] == labels[1]


@pytest.mark.parametrize("learner", [DecisionTreeClassifier(max_depth=2), None])
def test_adaboost_equals_scikit_learns(learner):
    X, y = make_classification(
        2000, 8, n_informative=5, n_redundant=0, weights=[0.8], random_state=3
    )
    ours = AdaBoostClassifier(learner or uscboost.CARTClassifier(2), n_estimators=15).fit(X, y)
    theirs = ensemble.AdaBoostClassifier(DecisionTreeClassifier(max_depth=2), n_estimators=15)
    theirs.fit(X, y)
    np.testing.assert_allclose(2 * ours.estimator_weights_, theirs.estimator_weights_)
    np.testing.assert_allclose(2 * ours.decision_function(X), theirs.decision_function(X))
    np.testing.assert_array_equal(list(ours.staged_predict(X)), list(theirs.staged_predict(X)))


@pytest.mark.parametrize("tree", [uscboost.CARTClassifier, uscboost.C45Classifier])
def test_our_trees_give_the_same_through_their_public_methods(tree):
    class Subclass(tree):
        pass

    X, y = make_classification(1500, 5, n_redundant=0, weights=[0.7], flip_y=0.2, random_state=0)
    X[::7, 0] = np.nan
    direct, public = (
        RUSBoostClassifier(kind(2), random_state=0).fit(X, y) for kind in (tree, Subclass)
    )
    np.testing.assert_allclose(direct.predict_proba(X), public.predict_proba(X))


@pytest.mark.parametrize("method", ENSEMBLES)
class TestEveryEnsemble:
    def test_fits_pure_noise(self, method):
        for seed in range(10):
            rng = np.random.default_rng(seed)
            X, y = rng.normal(size=(200, 4)), np.arange(200) < 20
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                assert np.isfinite(method(random_state=seed).fit(X, y).predict_proba(X)).all()

    @pytest.mark.parametrize(("rounds", "depth"), [(1000, 2), (30, None)])
    def test_stays_finite(self, method, rounds, depth):
        X, y = make_classification(60, 4, weights=[0.8], flip_y=0.2, random_state=0)
        X, y = np.r_[X, X[:3]], np.r_[y, 1 - y[:3]]  # no tree can be perfect
        model = method(uscboost.CARTClassifier(depth), n_estimators=rounds, random_state=0)
        model.fit(X, y)
        outputs = model.estimator_weights_, model.decision_function(X), model.feature_importances_
        assert np.isfinite(np.concatenate(outputs)).all()

    @pytest.mark.parametrize(
        "labels",
        [("yes", "no"), (">50K", "<=50K"), (True, False), (False, True), ("a", "b"), (-1, 7)],
    )
    def test_the_minority_is_positive_whatever_it_is_called(self, method, labels):
        X, y = make_classification(150, 5, weights=[0.8], flip_y=0.1, random_state=0)
        model = method(random_state=0).fit(X, pd.Series(np.where(y, *labels)))
        expected = np.where(method(random_state=0).fit(X, y).predict(X), *labels)
        assert model.pos_label_ == labels[0]
        assert model.predict(X).tolist() == expected.tolist()

    def test_takes_a_messy_frame_and_pickles(self, method):
        rng = np.random.default_rng(0)
        y = rng.random(200) < 0.2
        X = pd.DataFrame(
            {
                "number": np.where(rng.random(200) < 0.1, np.nan, rng.normal(size=200)),
                "text": np.where(y, "red", rng.choice(["blue", "green", None], 200)),
                "flag": rng.random(200) < 0.5,
                "count": pd.array(rng.choice([1, 2, None], 200), "Int64"),
                "kind": pd.Categorical(rng.choice([10, 20], 200)),
            }
        )
        model = pickle.loads(pickle.dumps(method(random_state=0).fit(X, y)))
        assert model.score(X, y) > 0.9
        assert X.columns[model.feature_importances_.argmax()] == "text"
        assert np.isfinite(model.predict_proba(X.assign(text="unseen"))).all()
        assert model.estimators_[0].score(X, y) > 0.9

    def test_rows_of_zero_weight_change_nothing(self, method):
        X, y = make_classification(150, 5, weights=[0.8], random_state=0)
        weighted = method(random_state=0).fit(X, y, sample_weight=np.arange(150) < 100)
        shorter = method(random_state=0).fit(X[:100], y[:100])
        np.testing.assert_array_equal(weighted.predict_proba(X), shorter.predict_proba(X))


def test_a_grid_search_reaches_the_costs_and_the_tree_inside_a_pipeline():
    X, y = make_classification(300, weights=[0.8], class_sep=2, random_state=0)
    pipeline = make_pipeline(
        StandardScaler(), USCBoostClassifier(uscboost.CARTClassifier(), random_state=0)
    )
    grid = {
        "uscboostclassifier__majority_cost": [0.25, "inverse"],
        "uscboostclassifier__estimator__max_depth": [1, 3],
    }
    search = GridSearchCV(pipeline, grid, scoring="roc_auc", cv=3, error_score="raise").fit(X, y)
    assert len(set(search.cv_results_["mean_test_score"])) > 1
    assert search.best_score_ > 0.9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"majority_cost": 1.5}, r"majority_cost must be a number in \[0, 1\] or 'inverse'"),
        ({"minority_cost": float("nan")}, "minority_cost must be"),
        ({"selection": "top"}, "'heaviest' or 'proportional'"),
        ({"n_estimators": 0}, "n_estimators must be"),
        ({"sampling_strategy": 0}, "sampling_strategy must be"),
        ({"pos_label": "yes"}, r"not one of the labels \[0, 1\]"),
        ({"estimator": KNeighborsClassifier()}, "takes sample_weight"),
        ({"estimator": uscboost.CARTClassifier(0)}, "max_depth must be"),
    ],
)
def test_a_bad_argument_is_named_with_its_choices(arguments, message):
    with pytest.raises(ValueError, match=message):
        USCBoostClassifier(**arguments).fit(ROWS, Y)


def test_another_librarys_member_gets_weights_of_mean_1():
    X, y = make_classification(400, weights=[0.9], class_sep=2, random_state=0)
    alone = AdaBoostClassifier(SVC(), n_estimators=1).fit(X, y).estimators_[0]
    np.testing.assert_allclose(alone.decision_function(X), SVC().fit(X, y).decision_function(X))
    predicted = RUSBoostClassifier(SVC(), random_state=0).fit(X, y).predict(X)
    assert min(predicted[y == 1].mean(), 1 - predicted[y == 0].mean()) > 0.8


@pytest.mark.parametrize("wrap", [np.asarray, np.ndarray.tolist, pd.DataFrame])
def test_another_librarys_member_gets_float64(wrap):
    X = 1.7e9 + 10.0 * Y[:, None]  # one value in float32
    model = AdaBoostClassifier(ensemble.HistGradientBoostingClassifier(min_samples_leaf=1))
    assert model.fit(wrap(X), Y).predict(wrap(X)).tolist() == Y.tolist()
