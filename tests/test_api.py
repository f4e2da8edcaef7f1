import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import uscboost
from helpers import ESTIMATORS
from uscboost.api import compare
from uscboost.bench.algorithm import Algorithm
from uscboost.bench.backends import LocalBackend
from uscboost.bench.runner import run_study
from uscboost.bench.splits import CrossValidation
from uscboost.bench.study import Study
from uscboost.data.dataset import Dataset
from uscboost.errors import InputError
from uscboost.saved_model import refit

rng = np.random.default_rng(0)
Y = (np.arange(100) % 5 == 0).astype(int)
X = rng.normal(size=(100, 3)) + 1.5 * Y[:, None]


@pytest.fixture
def spy():
    """A classifier that logs the values of the first column in each fit and each prediction."""

    class Spy(ClassifierMixin, BaseEstimator):
        log = ()

        def __init__(self, depth=1):
            self.depth = depth

        def fit(self, X, y):
            self.classes_, self.seen_ = np.unique(y), set(X[:, 0].tolist())
            return self

        def predict(self, X):
            Spy.log += ((self.seen_, set(X[:, 0].tolist())),)
            return np.zeros(len(X), int)

    return Spy()


def test_pure_noise_scores_at_chance_for_every_method():
    noise = np.random.default_rng(1)
    names = [estimator.__name__ for estimator in ESTIMATORS]
    result = compare(noise.normal(size=(1000, 4)), noise.random(1000) < 0.2, names, repeats=1)
    assert (result.folds["status"] == "ok").all()
    means = result.folds.groupby("algorithm")[["balanced_accuracy", "roc_auc"]].mean()
    assert len(means) == len(ESTIMATORS)
    np.testing.assert_allclose(means, 0.5, atol=0.07)  # three standard errors


def test_names_estimators_and_pipelines_are_ranked_together():
    pipeline = make_pipeline(RandomUnderSampler(), LogisticRegression())
    result = compare(X, Y, {"mine": pipeline, "ours": "USCBoost"}, metric="gmean", repeats=1)
    assert [result.leader, *result.alike] == list(result.leaderboard.index)
    assert result.leaderboard["gmean"].min() > 0.6
    listed = compare(X, Y, ["cart", LogisticRegression()], folds=2, repeats=1).folds
    assert set(listed["algorithm"]) == {"cart", "logisticregression"}


def test_messy_columns_run_and_a_category_may_be_in_a_test_fold_only():
    frame = pd.DataFrame(
        {
            "number": pd.array([None, *X[1:, 0]], "Float64"),
            "text": ["once", None, *rng.choice(["a", "b"], 98)],
            "flag": pd.array([None, *(X[1:, 1] > 0)], "boolean"),
            7: pd.Categorical(rng.integers(3, size=100)),
        },
        index=[0] * 100,
    )
    result = compare(frame, pd.Series(Y), ["rusboost", LogisticRegression()], repeats=1)
    assert (result.folds["status"] == "ok").all()
    assert "1 numeric (number) and 3 nominal (text, flag, 7)" in result.notes[0]


def test_what_is_done_to_the_data_is_a_warning():
    with pytest.warns(UserWarning, match="Dropped as an identifier.*: id.*keep="):
        compare(pd.DataFrame(X).assign(id=range(100)), Y, "cart", folds=2, repeats=1)


def test_a_group_is_never_split(spy):
    patient = np.arange(100) // 4
    compare(patient[:, None], Y, [spy], groups=patient, repeats=2)
    assert len(spy.log) >= 10
    assert all(not trained & tested for trained, tested in spy.log)


def test_groups_may_be_named_by_their_column_which_is_then_no_feature():
    frame, patient = pd.DataFrame(X), np.arange(100) // 4
    named = compare(frame.assign(patient=patient), Y, "cart", groups="patient", repeats=1)
    given = compare(frame, Y, "cart", groups=patient, repeats=1)
    pd.testing.assert_frame_equal(named.scores, given.scores)
    assert named.model.predict(frame).tolist() == given.model.predict(frame).tolist()
    with pytest.raises(InputError, match="Unknown column 'ward'"):
        compare(frame, Y, "cart", groups="ward")


def test_a_grid_sees_training_folds_only(spy):
    dataset = Dataset("data", "data", pd.DataFrame({"row": np.arange(100.0)}), Y, (0, 1))
    study = Study(
        [dataset], [Algorithm("spy", "spy", spy, {"depth": [1, 2]})], CrossValidation(2, 1)
    )
    run_study(study, LocalBackend(1))
    halves = [set(study.split(0, 0, fold).test.tolist()) for fold in range(2)]
    tuning = [trained | tested for trained, tested in spy.log if trained not in halves]
    assert tuning == [halves[1]] * 6 + [halves[0]] * 6  # 2 depths, 3 inner folds


def test_a_grids_inner_folds_keep_groups_whole(spy):
    patient = np.arange(100) // 4
    dataset = Dataset("data", "data", pd.DataFrame({"patient": patient}), Y, (0, 1), patient)
    tuned = Algorithm("spy", "spy", spy, {"depth": [1, 2]})
    run_study(Study([dataset], [tuned], CrossValidation(2, 1)), LocalBackend(1))
    assert len(spy.log) == 2 * (6 + 1)
    assert all(not trained & tested for trained, tested in spy.log)


def test_a_refitted_models_scores_follow_its_classes_when_the_minority_sorts_first():
    frame = pd.DataFrame(X, columns=list("abc"))
    dataset = Dataset("data", "data", frame, Y, ("ok", "bad"))
    model = refit(
        Study([dataset], [Algorithm("m", "m", LogisticRegression())], CrossValidation()), "m"
    )
    predicted = model.predict(frame)
    assert model.classes_.tolist() == ["bad", "ok"]
    assert ((predicted == "bad") == Y).mean() > 0.85
    assert np.array_equal(model.classes_[model.predict_proba(frame).argmax(axis=1)], predicted)
    assert np.array_equal(model.decision_function(frame) > 0, predicted == "ok")


def test_failed_fits_are_a_warning_and_the_rest_are_ranked():
    with pytest.warns(UserWarning, match="5 fits failed"):
        result = compare(X, Y, ["cart", LogisticRegression(C=-1)], repeats=1)
    assert result.leader == "cart"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"algorithms": ["uscbost"]}, "Did you mean 'uscboost'"),
        ({"algorithms": [LogisticRegression]}, "not its class"),
        ({"algorithms": ["cart", "cart"]}, "Name them in a dict"),
        ({"y": Y[1:]}, "one value for each of the 100 rows"),
        ({"X": X[:, 0]}, "rows and columns"),
        ({"metric": "f2"}, "Unknown metric"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        compare(**{"X": X, "y": Y} | arguments)


def test_the_call_needs_no_hydra_openml_or_matplotlib():
    code = "import sys, uscboost.api; print({'hydra', 'openml', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_labels_in_an_estimators_arguments_mean_the_callers_labels():
    X, y = make_classification(300, weights=[0.1], class_sep=0.6, random_state=0)  # 0 is rare

    def recall(estimator):
        return compare(X, y, {"model": estimator}, repeats=1).folds["recall"].tolist()

    assert recall(uscboost.USCBoostClassifier(pos_label=0)) == recall("uscboost")
    assert min(recall(DecisionTreeClassifier(max_depth=1, class_weight={0: 1e6, 1: 1}))) > 0.6


def test_a_polars_frame_keeps_its_column_names():
    import polars

    frame = polars.DataFrame({"age": X[:, 0], "town": np.where(X[:, 1] > 0, "Ely", "Rye")})
    result = compare(frame, polars.Series(Y), ["cart"], repeats=1)
    assert "1 numeric (age) and 1 nominal (town)" in result.notes[0]
