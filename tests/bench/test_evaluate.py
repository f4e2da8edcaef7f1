"""What an estimator is given and how it is scored, against scikit-learn on the same splits."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import uscboost
from helpers import run_here, toy_dataset, toy_study
from uscboost.bench.algorithm import Algorithm
from uscboost.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore:Dropped")

rng = np.random.default_rng(0)
Y = (np.arange(120) % 4 == 0).astype(int)
TABLE = pd.DataFrame(
    {
        "id": np.arange(120),
        "town": rng.choice(list("abcde"), 120),
        " signal": rng.normal(2.0 * Y),
        "moment": 1.7e9 + rng.normal(20.0 * Y, 10),
        "remark": [f"row {i} was {'bad' if y else 'good'} today" for i, y in enumerate(Y)],
    }
)


def logistic_after(*steps):
    return make_pipeline(*steps, LogisticRegression())


def splits_of(result):
    tested = result.scores.groupby("fold")["row"].agg(list)
    return [(np.setdiff1d(range(len(Y)), rows), rows) for rows in tested]


@pytest.mark.parametrize(
    ("X", "model"),
    [
        (TABLE, logistic_after(make_column_transformer((StandardScaler(), [2])))),
        (TABLE, logistic_after(make_column_transformer((StandardScaler(), [" signal"])))),
        (TABLE, logistic_after(make_column_transformer((CountVectorizer(), "remark")))),
        (
            TABLE.iloc[:, 1:3].astype({"town": "category"}),
            logistic_after(
                make_column_transformer(
                    (OneHotEncoder(), make_column_selector(dtype_include="category")),
                    remainder="passthrough",
                )
            ),
        ),
        (TABLE, logistic_after(FunctionTransformer(lambda X: X[[" signal"]]))),
        (
            TABLE[["id", " signal"]].to_numpy(),
            logistic_after(make_column_transformer((StandardScaler(), [1]))),
        ),
        (TABLE.iloc[:, 1:3], HistGradientBoostingClassifier(max_iter=3, categorical_features=[0])),
        (TABLE[["moment"]], logistic_after(StandardScaler())),
        (TABLE[[" signal"]], GaussianNB()),  # which has no decision_function
    ],
)
def test_an_outside_estimator_scores_as_in_scikit_learn(X, model):
    ours = uscboost.compare(X, Y, [model], folds=3, repeats=1)
    signs = {"roc_auc": 1, "average_precision": 1, "f1": 1, "brier": -1, "log_loss": -1}
    names = ["roc_auc", "average_precision", "f1", "neg_brier_score", "neg_log_loss"]
    theirs = cross_validate(model, X, Y, cv=splits_of(ours), scoring=names)
    for (column, sign), name in zip(signs.items(), names, strict=True):
        assert ours.folds[column].tolist() == pytest.approx(sign * theirs[f"test_{name}"])
    assert ours.folds["roc_auc"].mean() > 0.8


def test_our_ensemble_passes_float64_on_to_an_outside_member():
    member = HistGradientBoostingClassifier(max_iter=20)
    model = uscboost.AdaBoostClassifier(member, n_estimators=1)
    assert uscboost.compare(TABLE[["moment"]], Y, [model], repeats=1).folds["roc_auc"].mean() > 0.7


@pytest.mark.parametrize("metric", ["f1", "roc_auc", "log_loss"])
def test_a_grid_picks_its_best_candidate(metric):
    pipeline = make_pipeline(DummyClassifier())
    grid = {"dummyclassifier": [DummyClassifier(), GaussianNB(), DummyClassifier()]}
    tuned = Algorithm("tuned", "tuned", pipeline, grid)
    dataset = replace(toy_dataset(), features=TABLE[[" signal"]], labels=Y)
    folds = run_here(replace(toy_study([dataset]), algorithms=[tuned], metric=metric)).folds
    assert set(folds["tuned"]) == {"dummyclassifier=GaussianNB()"}
    assert folds["roc_auc"].min() > 0.8


def test_any_scorer_is_measured_with_the_callers_labels_and_can_lead():
    X, labels = TABLE[[" signal"]], 1 - Y  # 0 is rare
    f2 = metrics.make_scorer(metrics.fbeta_score, beta=2, pos_label=0)
    models = [DummyClassifier(), GaussianNB()]
    ours = uscboost.compare(X, labels, models, metric=f2, scorers={"j": "jaccard"}, repeats=1)
    one = uscboost.compare(X, labels, models[1:], metric="neg_log_loss", repeats=1)
    folds = ours.folds.query("algorithm == 'gaussiannb'")
    theirs = cross_validate(GaussianNB(), X, labels, cv=splits_of(one), scoring=f2)
    assert folds["score"].tolist() == pytest.approx(theirs["test_score"])
    assert folds["j"].tolist() == pytest.approx((folds["f1"] / (2 - folds["f1"])).tolist())
    assert one.folds["neg_log_loss"].tolist() == pytest.approx((-folds["log_loss"]).tolist())
    assert ours.leader == "gaussiannb"


def test_a_model_without_probabilities_has_no_brier_score_and_cannot_be_ranked_on_it():
    arguments = TABLE[[" signal"]], Y, [LinearSVC()]
    folds = uscboost.compare(*arguments, repeats=1).folds
    assert (folds["brier"].isna().all(), folds["roc_auc"].notna().all()) == (True, True)
    with pytest.raises(InputError, match="'linearsvc' has no predict_proba"):
        uscboost.compare(*arguments, metric="brier")


@pytest.mark.parametrize(
    ("labels", "weights"),
    [
        (1 - Y, {0: 50, 1: 1}),
        (Y, {0: 1, 1: 50}),
        (np.where(Y, "bad", "good"), {"bad": 50}),
        (np.where(Y, "bad", "good"), {0: 1, 1: 50}),  # no labels, so class numbers
    ],
)
def test_class_weights_name_labels_in_both_doors_and_in_grids(labels, weights):
    def recall(estimator, y):
        return uscboost.compare(X, y, {"m": estimator}, repeats=1).folds["recall"].mean()

    X, stump = TABLE[["town"]], DecisionTreeClassifier(max_depth=1)
    assert recall(stump, labels) < 0.2
    assert recall(DecisionTreeClassifier(max_depth=1, class_weight=weights), labels) > 0.7
    classes = (labels[1].item(), labels[0].item())
    dataset = replace(toy_dataset(), features=X.astype("category"), labels=Y, classes=classes)
    tuned = Algorithm("m", "m", stump, {"class_weight": [weights]})
    folds = run_here(replace(toy_study([dataset]), algorithms=[tuned])).folds
    assert (folds["recall"].mean() > 0.7, folds["tuned"][0]) == (True, f"class_weight={weights}")


@pytest.mark.parametrize(
    ("method", "answer", "message"),
    [
        ("predict", lambda n: np.array([1]), r"predict returned an array of shape \(1,\) for 20"),
        ("predict", lambda n: np.full(n, 0.3), "predict returned 0.3, which is none of the class"),
        ("predict", lambda n: np.full(n, -1), "predict returned -1"),
        ("predict", lambda n: np.full(n, "yes"), "yes"),
        ("predict_proba", lambda n: np.ones((n, 3)) / 3, r"shape \(20, 3\)"),
        ("predict_proba", lambda n: np.full((n, 2), np.nan), "predict_proba returned NaN"),
        ("decision_function", lambda n: np.ones(n + 1), r"shape \(21,\)"),
    ],
)
def test_an_answer_of_the_wrong_kind_is_a_failed_fit(method, answer, message):
    faulty = type("Faulty", (GaussianNB,), {method: lambda self, X: answer(len(X))})
    results = run_here(toy_study(faulty=faulty()))
    assert results.failures["message"].str.contains(message).tolist() == [True] * 6
