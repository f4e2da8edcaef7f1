"""Goals, calibration and the blend."""

import pickle
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import (
    average_precision_score,
    balanced_accuracy_score,
    f1_score,
    matthews_corrcoef,
    precision_score,
    recall_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

import uscboost
from helpers import goal_study, run_here, toy_dataset
from uscboost.analysis.decision import lead_over_no_model, per_thousand, recommended
from uscboost.bench import registry
from uscboost.bench.builder import build_study
from uscboost.bench.decision import Calibrated, blend_weights
from uscboost.bench.details import importances
from uscboost.bench.goals import Goal
from uscboost.bench.results import Results
from uscboost.bench.training import Training
from uscboost.data.encoder import Encoder
from uscboost.errors import InputError
from uscboost.report.answer import answer
from uscboost.saved_model import decide, refit

GOALS = ["f1", "gmean", "mcc", "balanced_accuracy", "cost:20", "recall:0.8", "precision:0.5"]
QUICK = {"usc": uscboost.USCBoostClassifier(), "bayes": GaussianNB()}


def table(rows=1500, signal=1.5, seed=0):
    rng = np.random.default_rng(seed)
    y = (rng.random(rows) < 0.1).astype(int)
    X = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["useful", "b", "c"])
    return X.assign(useful=X["useful"] + signal * y), y


def study_of(dataset, goal="cost:5", folds=3, **estimators):
    return goal_study(dataset, goal, estimators or QUICK, folds)


def decided(X, y, goal, folder):
    """What the answer is made from, without the seconds that drawing its report takes."""
    study = study_of(replace(toy_dataset(), features=X, labels=y), goal, 5, bayes=GaussianNB())
    results = run_here(study)
    decide(study, results, Training.on_all_rows(study))
    results.write_frames(folder)
    return replace(results, folder=folder)


@pytest.mark.parametrize(
    "text", ["auc", "cost", "cost:0", "cost:x", "recall:80", "f1:2", "cost:nan"]
)
def test_a_goal_that_cannot_be_read_is_refused_with_the_choices(text):
    with pytest.raises(InputError, match="cost:20"):
        Goal.read(text)


@pytest.mark.parametrize("seed", range(3))
def test_a_threshold_is_the_best_of_all_that_could_be_tried(seed):
    rng = np.random.default_rng(seed)
    y = (rng.random(200) < 0.2).astype(int)
    p = (rng.random(200) * 0.6 + 0.35 * y).round(2) + 0.01
    flags = [p >= value for value in np.unique(p)]

    def chosen(text):
        return p > Goal.read(text).threshold(y, p)

    # Every row stands twice: as what it is, and split between the classes by its probability.
    truths, weights = np.r_[y, np.ones_like(y), np.zeros_like(y)], np.r_[np.ones(200), p, 1 - p]
    peers = {
        "cost:7": lambda t, f, sample_weight: -sample_weight @ np.where(t, 7 * ~f, f),
        "f1": f1_score,
        "mcc": matthews_corrcoef,
        "balanced_accuracy": balanced_accuracy_score,
    }
    for goal, peer in peers.items():
        ours, *all_ = (
            peer(truths, np.tile(f, 3), sample_weight=weights) for f in [chosen(goal), *flags]
        )
        assert ours == pytest.approx(max(all_))
    pairs = [(recall_score(y, flagged), precision_score(y, flagged)) for flagged in flags]
    assert precision_score(y, chosen("recall:0.8")) == max(p for r, p in pairs if r >= 0.8)
    assert recall_score(y, chosen("precision:0.6")) == max(r for r, p in pairs if p >= 0.6)


@pytest.mark.parametrize("goal", ["recall:0.5", "recall:1", "precision:0.3", "precision:1"])
def test_a_modest_requirement_makes_no_error_where_the_classes_lie_apart(goal):
    p, y = np.r_[np.linspace(0, 0.2, 80), np.linspace(0.6, 1, 20)], np.repeat([0, 1], [80, 20])
    assert Goal.read(goal).threshold(y, p) == pytest.approx((0.2 + 0.6) / 2)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("goal", ["recall:0.4", "precision:0.4"])
def test_no_threshold_has_fewer_errors_of_one_kind_and_no_more_of_the_other(goal, seed):
    rng, y = np.random.default_rng(seed), np.repeat([0, 1], [200, 30])
    p = stats.norm.cdf(rng.normal(size=len(y)) + 3.5 * y - 2)

    def errors(flagged):
        return np.array([(flagged > y).sum(), (flagged < y).sum()])

    ours = errors(p > Goal.read(goal).threshold(y, p))
    others = np.array([errors(p >= value) for value in p])
    assert others[(others <= ours).all(axis=1)].tolist() == [ours.tolist()]


def test_a_dear_miss_lowers_the_threshold_past_the_lowest_positive_that_was_seen():
    p, y = np.array([0.001, 0.01, 0.03, 0.1, 0.6, 0.9]), np.array([0, 0, 0, 0, 1, 1])
    # A negative counts as p / 2 of a positive, so at 99 to 1 it is worth a flag above 0.02.
    assert Goal.read("cost:99").threshold(y, p) == pytest.approx((0.01 + 0.03) / 2)
    assert Goal.read("cost:3").threshold(y, p) == pytest.approx((0.1 + 0.6) / 2)


def test_the_sigmoid_is_scikit_learns():
    X, y = table(400)
    model = LinearSVC(class_weight="balanced").fit(X, y)
    ours = Calibrated("", Encoder("given"), model).calibrated_on(y, model.decision_function(X))
    theirs = CalibratedClassifierCV(FrozenEstimator(model)).fit(X, y)
    assert ours.predict(X) == pytest.approx(theirs.predict_proba(X)[:, 1], abs=1e-4)


def test_blend_weights_are_counts_of_right_answers_plus_five_shared_rows():
    # Each row is got right by one member alone, so the best weights are a Dirichlet's mode.
    right = np.repeat(np.eye(3), [12, 3, 0], axis=1)
    y = np.arange(15) % 2
    weights = blend_weights(y, np.where(y, right, 1 - right))
    assert weights == pytest.approx((np.array([12, 3, 0]) + 5 / 3) / 20, abs=1e-4)


def test_with_many_rows_the_blend_has_the_least_log_loss_and_drops_a_useless_member():
    rng = np.random.default_rng(0)
    members = rng.random((3, 20_000))
    y = (rng.random(20_000) < [0.7, 0.3, 0] @ members).astype(int)
    weights = blend_weights(y, members)
    assert weights == pytest.approx([0.7, 0.3, 0], abs=0.02)
    assert (weights[2], weights.sum()) == (0, pytest.approx(1))


@pytest.mark.parametrize("goal", GOALS)
def test_pure_noise_scores_at_chance(goal):
    X, y = table(3000, signal=0)
    memorisers = {"tree": uscboost.CARTClassifier(), "boost": uscboost.AdaBoostClassifier()}
    folds = uscboost.compare(X, y, memorisers, goal=goal, folds=3).folds
    means = folds.groupby("algorithm")[["roc_auc", "balanced_accuracy", "mcc"]].mean()
    assert len(means) == 3
    assert (means - [0.5, 0.5, 0.0]).abs().max(axis=None) < 0.06


@pytest.mark.parametrize("in_time", [False, True])
def test_test_labels_move_no_threshold_calibration_or_weight(in_time):
    dataset = replace(toy_dataset(rows=240), held_out=np.arange(240) >= 160)
    if in_time:
        dataset = replace(dataset, held_out=None, times=np.arange(240) // 120)
    changed = dataset.labels.copy()
    changed[160:] = 1 - changed[160:]
    runs = [
        run_here(study_of(replace(dataset, labels=y), folds=1)) for y in (dataset.labels, changed)
    ]
    assert runs[0].folds["f1"].tolist() != runs[1].folds["f1"].tolist()
    assert runs[0].folds["threshold"].equals(runs[1].folds["threshold"])
    assert runs[0].detail("weight").equals(runs[1].detail("weight"))
    assert runs[0].row_scores.frame().equals(runs[1].row_scores.frame())


def test_the_blend_is_the_mean_of_its_members_and_is_fitted_again_when_they_change(tmp_path):
    study = study_of(toy_dataset(rows=200))
    results = run_here(study, tmp_path)
    scores = results.row_scores.frame().query("fold == 0").pivot_table("score", "row", "algorithm")
    weights = results.detail("weight").query("fold == 0").set_index("name")["value"]
    assert scores["blend"].tolist() == pytest.approx(list(scores[weights.index] @ weights))
    assert run_here(study, tmp_path).details.equals(results.details)
    other = study_of(toy_dataset(rows=200), usc=QUICK["usc"], bayes=LogisticRegression())
    again = run_here(other, tmp_path)
    cached = again.timings.groupby("algorithm")["cached"].all()
    assert cached.to_dict() == {"bayes": False, "blend": False, "usc": True}
    assert again.folds.equals(run_here(other).folds)


def test_the_unblended_stay_out_unless_fewer_than_two_would_be_left(tmp_path):
    study = study_of(toy_dataset(), linear=LogisticRegression(), **QUICK)

    def members(*unblended):
        return set(run_here(replace(study, unblended=unblended), tmp_path).detail("weight")["name"])

    assert members("usc") == {"linear", "bayes"}
    assert members("usc", "bayes") == members() == {"usc", "linear", "bayes"}


def test_in_python_the_papers_methods_stay_out_of_the_blend():
    data, names = toy_dataset(), ["uscboost", "logistic", "svm"]
    result = uscboost.compare(data.features, data.labels, names, goal="f1", folds=2)
    assert {member.key for member in result.model[-1].estimator_.members} == {"logistic", "svm"}


@pytest.mark.slow
def test_the_default_blend_learns_a_numeric_code_as_a_library_booster_does():
    rng = np.random.default_rng(0)
    shop, risky = rng.integers(200, size=6000), rng.random(200) < 0.2
    X = pd.DataFrame(rng.normal(size=(6000, 9))).add_prefix("noise").assign(shop=shop * 1.0)
    y = (rng.random(6000) < np.where(risky[shop], 0.8, 0.01)).astype(int)
    dataset = replace(toy_dataset(), features=X[:2500], labels=y[:2500])
    config = {"algorithms": registry.methods_of("goal"), "goal": "f1"}
    ours = refit(build_study(config, [dataset]), "blend")
    with threadpool_limits(1):  # OpenMP crawls when another test holds a core
        peer = HistGradientBoostingClassifier().fit(X[:2500], y[:2500])
        answers = [model.predict_proba(X[2500:])[:, 1] for model in (ours, peer)]
    scores = [average_precision_score(y[2500:], answer) for answer in answers]
    assert scores[0] > scores[1] - 0.02


def test_the_blend_reuses_its_members_answers_and_counts_their_time():
    study = study_of(toy_dataset(rows=200), linear=LogisticRegression(), bayes=GaussianNB())
    results, (train, test) = run_here(study), study.split(0, 0, 0)
    training = Training(study, study.datasets[0], train, 0, 0)
    model, truth = training.decision(study.algorithms[-1])[0], study.datasets[0].labels[test]
    afresh = importances(model, training.table("filled", test), truth, training.seed("shuffles"))
    stored = results.detail("importance").query("algorithm == 'blend' and fold == 0")
    assert dict(zip(stored["name"], stored["value"], strict=True)) == pytest.approx(afresh)
    assert max(afresh.values()) > 0.05
    seconds = results.timings.query("fold == 0").set_index("algorithm")["predict_seconds"]
    assert seconds["blend"] == pytest.approx(seconds["linear"] + seconds["bayes"], abs=1e-5)


def test_a_member_that_fails_is_left_out_of_the_blend():
    results = run_here(study_of(toy_dataset(), bad=LogisticRegression(C=-1), **QUICK))
    assert set(results.failures["algorithm"]) == {"bad"}
    assert "bad" not in set(results.detail("weight")["name"])


def test_a_capped_member_trains_on_few_rows_and_is_calibrated_on_all():
    study = study_of(toy_dataset(rows=800), prior=DummyClassifier())
    capped = replace(study, algorithms=[replace(study.algorithms[0], max_class_rows=50)])
    model = refit(capped, "prior")
    assert model[-1].estimator_.members[0].model.class_prior_.tolist() == [0.5, 0.5]
    assert model.predict_proba(study.datasets[0].features)[0, 1] == pytest.approx(0.25, abs=0.01)


def test_the_model_of_a_goal_is_calibrated_and_keeps_its_threshold_and_labels(tmp_path):
    X, y = table()
    result = uscboost.compare(X, np.where(y, "fraud", "honest"), QUICK, goal="cost:20")
    model, (new, truth) = pickle.loads(pickle.dumps(result)).model, table(5000, seed=1)
    assert model.classes_.tolist() == ["fraud", "honest"]
    p = model.predict_proba(new)[:, 0]
    assert p.mean() == pytest.approx(truth.mean(), rel=0.15)
    assert model[-1].threshold_ == pytest.approx(1 / 21, abs=0.03)  # where a flag just pays
    assert (model.predict(new) == "fraud").tolist() == (p > model[-1].threshold_).tolist()
    with pytest.raises(TypeError, match="compare"):
        clone(model).fit(X, y)

    page = result.save(tmp_path).read_text("utf-8")
    fits = result.folds.query("algorithm == 'blend'")
    cost = (20 * fits["fn"] + fits["fp"]) / 300 * 1000
    assert fits["cost"].tolist() == pytest.approx(cost.tolist())
    assert (
        f"rows is {cost.mean():.1f}, against {20_000 * y.mean():,.1f} for flagging nobody" in page
    )
    assert f"catches {fits['tp'].mean() / 0.3:.0f} (" in page
    importance = pd.read_csv(tmp_path / "importance.csv", index_col="column")["mean"]
    assert importance["useful"] > 0.25 > 0.03 > importance[["b", "c"]].abs().max()


def test_printing_a_result_gives_the_answer_for_its_model(tmp_path):
    X, y = table(rows=500)
    result = uscboost.compare(X, y, QUICK, goal="cost:5")
    said = re.match(r".* flag a row .* is above (0\.\d+)\.\n", str(result))
    assert float(said[1]) == result.model[-1].threshold_
    assert str(result).split("\n\n") == answer(Results.read(result.save(tmp_path).parent))
    for plain in (pickle.loads(pickle.dumps(result)), uscboost.compare(X, y, QUICK, repeats=1)):
        assert str(plain).startswith("Comparison(leader=")


def test_a_goal_that_no_threshold_meets_says_what_can_be_reached():
    X, y = table(signal=0.7)
    result = uscboost.compare(X, y, QUICK, goal="precision:0.95")
    assert "No threshold meets the goal. The highest precision" in result._repr_html_()
    assert result.messages["message"].str.contains("No threshold gives a precision of 0.95").any()


class Reads(GaussianNB):
    """Scores by one column, so the inner folds score a row as the saved model does."""

    def __init__(self, column=0):
        super().__init__()
        self.column = column

    def predict_proba(self, X):
        return stats.norm.cdf(np.asarray(X)[:, [self.column]] * [-1, 1])


@pytest.mark.parametrize(
    ("split", "scored"), [({}, slice(None)), ({"times": np.arange(600)}, slice(300, None))]
)
def test_the_share_flagged_is_the_saved_models_on_the_rows_that_inner_folds_score(split, scored):
    dataset = replace(toy_dataset(rows=600), **split)
    dataset.features["b"] += 0.7 * dataset.labels
    study = study_of(dataset, "f1", first=Reads(0), second=Reads(1))
    results = run_here(study)
    model = decide(study, results, Training.on_all_rows(study))
    assert len(results.run["decision"]["weights"]) == 2
    flagged = model.predict(dataset.features[scored]) == "yes"
    assert results.run["decision"]["share_flagged"] == pytest.approx(flagged.mean())


@pytest.mark.parametrize(
    ("split", "folds", "expected"),
    [
        ({}, 3, ["12.0"]),
        ({"times": np.arange(600)}, 3, ["12.0"]),
        ({"times": np.arange(600)}, 1, ["12.0"]),
        ({"held_out": np.arange(600) >= 300}, 1, []),  # the saved model was itself measured
    ],
)
def test_the_answer_says_if_the_saved_model_flags_unlike_those_tested(split, folds, expected):
    study = study_of(replace(toy_dataset(rows=600), **split), "cost:3", folds, bayes=GaussianNB())
    results = run_here(study)
    decide(study, results, Training.on_all_rows(study))
    said = per_thousand(results, "bayes")["flagged"]
    for count, told in [(said.low + 1, []), (said.high - 1, []), (12, expected)]:
        results.run["decision"]["share_flagged"] = count / 1000
        assert re.findall(r"expect about (\S+) flags", " ".join(answer(results))) == told
    del results.run["decision"]["share_flagged"]  # as in earlier results
    text = " ".join(answer(results))
    assert "expect about" not in text
    assert ("single periods" in text) == ("times" in split and folds > 1)


@pytest.mark.parametrize("timed", [False, True])
def test_over_periods_the_trade_off_is_called_a_rough_guide(timed, tmp_path):
    X, y = table()
    time = np.arange(len(y)) if timed else None
    uscboost.compare(X, y, {"bayes": GaussianNB()}, goal="recall:0.8", time=time).save(tmp_path)
    assert ("only a rough guide" in (tmp_path / "report.html").read_text("utf-8")) == timed


@pytest.mark.parametrize(
    ("threshold", "shown"),
    [
        (0.0, "0, which flags everybody"),
        (0.0123, "0.0123"),
        (0.999612, "0.999612"),
        (0.4881831, "0.4881831"),
        (1.0, "1, which flags nobody"),
    ],
)
def test_the_answer_gives_every_digit_of_the_threshold(threshold, shown, tmp_path):
    results = decided(*table(), "f1", tmp_path)
    results.run["decision"]["threshold"] = threshold
    assert answer(results)[0].endswith(f"is above {shown}.")


def test_no_interval_leads_by_more_than_a_perfect_model():
    results = run_here(study_of(toy_dataset(rows=300), "f1", bayes=GaussianNB()))
    results.folds[["tp", "fp", "fn", "tn"]] = [[20, 0, 0, 80], [20, 0, 0, 80], [5, 5, 15, 75]]
    rarest = stats.beta.ppf(0.025, 60.5, 240.5)  # where flagging everybody does worst
    most = 1 - 2 * rarest / (1 + rarest)
    assert lead_over_no_model(results, "bayes")[1].high == pytest.approx(most, rel=0.02)


def test_no_interval_catches_more_positives_than_there_are():
    results = run_here(study_of(toy_dataset(rows=300), bayes=GaussianNB()))
    results.folds[["tp", "fp", "fn", "tn"]] = [[20, 80, 0, 0], [20, 80, 0, 0], [14, 50, 6, 30]]
    highest = {name: found.high for name, found in per_thousand(results, "bayes").items()}
    most = 1000 * stats.beta.ppf(0.975, 60.5, 240.5)
    assert highest["caught"] == highest["positives"] == pytest.approx(most, rel=0.02)
    assert highest["flagged"] == 1000
    negatives = 1000 * stats.beta.ppf(0.975, 240.5, 60.5)
    assert highest["false_alarms"] == pytest.approx(negatives, rel=0.01)


@pytest.mark.parametrize("repeats", [1, 3])
def test_tests_without_a_mistake_have_jeffreys_interval_for_the_rows_of_the_table(repeats):
    study = study_of(toy_dataset(rows=300), bayes=GaussianNB())
    results = run_here(replace(study, cv=replace(study.cv, repeats=repeats)))
    results.folds[["tp", "fp", "fn", "tn"]] = [25, 0, 0, 75]
    found = per_thousand(results, "bayes")
    present = 1000 * np.array(stats.beta.interval(0.95, 75.5, 225.5))
    assert found["caught"][1:3] == pytest.approx(present, rel=0.02)
    assert found["positives"][1:3] == pytest.approx(present, rel=0.02)
    mistaken = 1000 * stats.beta.ppf(0.975, 0.5, 300.5)
    assert found["false_alarms"].high == pytest.approx(mistaken, rel=0.1)
    lead = lead_over_no_model(results, "bayes")[1]
    assert lead.low < lead.value <= lead.high


@pytest.mark.parametrize(
    "split", [{}, {"times": np.arange(400) // 100}, {"held_out": np.arange(400) >= 100}]
)
def test_the_interval_of_a_rare_count_holds_its_true_value(split):
    dataset, folds = replace(toy_dataset(rows=400), **split), 1 if "held_out" in split else 3
    results = run_here(study_of(dataset, folds=folds, bayes=GaussianNB()))
    held = 0.0
    for mistakes in range(5):  # of 225 negatives, each flagged one time in 250
        fp = np.bincount(np.arange(mistakes) % folds, minlength=folds)
        counts = np.c_[[75 // folds] * folds, fp, [0] * folds, 225 // folds - fp]
        altered = replace(results, folds=results.folds.copy())
        altered.folds[["tp", "fp", "fn", "tn"]] = counts
        found = per_thousand(altered, "bayes")["false_alarms"]
        held += stats.binom.pmf(mistakes, 225, 1 / 250) * (found.low <= 3 <= found.high)
    assert held > 0.95


def test_the_interval_of_the_catch_holds_for_new_rows_though_the_folds_are_stratified():
    results = run_here(study_of(toy_dataset(rows=600), folds=5, bayes=GaussianNB()))
    random, held = np.random.default_rng(0), []
    for _ in range(60):  # of every 1,000 rows 100 are positive, and 95 are caught
        positives = np.bincount(np.arange(random.binomial(600, 0.1)) % 5)
        tp, fp = random.binomial(positives, 0.95), random.binomial(120 - positives, 0.1)
        altered = replace(results, folds=results.folds.copy())
        altered.folds[["tp", "fp", "fn", "tn"]] = np.c_[
            tp, fp, positives - tp, 120 - positives - fp
        ]
        found = per_thousand(altered, "bayes")["caught"]
        held.append(found.low <= 95 <= found.high)
    assert np.mean(held) >= 0.9


@pytest.mark.parametrize(
    ("goal", "signal", "opening"),
    [
        ("cost:3", 0, "This run does not show that bayes is better than flagging nobody. If"),
        ("cost:30", 0, "This run does not show that bayes is better than flagging everybody. If"),
        ("gmean", 0, "This run does not show that bayes is better than flagging half at random."),
        ("gmean", 2, "Use bayes, and flag"),
        ("mcc", 0, "This run does not show"),
        ("recall:0.8", 0, "This run does not show"),
        ("cost:3", 2, "Use bayes, and flag"),
        ("precision:0.5", 2, "Use bayes, and flag"),
    ],
)
def test_a_model_is_advised_only_if_it_beats_having_none_beyond_chance(
    goal, signal, opening, tmp_path
):
    assert answer(decided(*table(signal=signal), goal, tmp_path))[0].startswith(opening)


def test_over_periods_the_lead_over_no_model_has_scipys_paired_interval():
    dataset = replace(toy_dataset(rows=480), times=np.arange(480) // 120)
    results = run_here(study_of(dataset, "cost:2", bayes=GaussianNB()))
    tp, fp, fn = results.folds[["tp", "fp", "fn"]].to_numpy(float).T * 1000 / 120
    paired = stats.ttest_rel(2 * (tp + fn), 2 * fn + fp)
    rule, lead = lead_over_no_model(results, "bayes")
    assert (rule, lead[1:3]) == ("Flag nobody", pytest.approx(paired.confidence_interval()))


def test_on_a_test_file_the_lead_over_no_model_has_the_interval_of_a_mean_over_rows():
    dataset = replace(toy_dataset(rows=1200), held_out=np.arange(1200) >= 200)
    results = run_here(study_of(dataset, "cost:10", folds=1, bayes=GaussianNB()))
    counts = results.folds[["tp", "fp", "fn", "tn"]].to_numpy(int)[0]
    saved = np.repeat([0, 0, -10_000, 1000], counts)  # beside flagging everybody
    rule, lead = lead_over_no_model(results, "bayes")
    assert (rule, lead.value) == ("Flag everybody", pytest.approx(saved.mean()))
    assert (lead.high - lead.low) / 2 == pytest.approx(1.96 * stats.sem(saved), rel=0.08)


def test_a_method_that_ties_with_the_blend_is_not_said_to_be_better():
    X, y = table(300, signal=20)
    result = uscboost.compare(X, y, QUICK, goal="f1")
    assert result.leaderboard["f1"].max() == result.leaderboard.loc["blend", "f1"]
    assert result.leaderboard.index[0] != "blend"
    assert "scored better" not in result._repr_html_()


def test_a_model_that_ignores_the_limit_does_not_lead_by_flagging_everybody():
    X, y = table()
    result = uscboost.compare(X, y, QUICK | {"blind": DummyClassifier()}, goal="precision:0.5")
    assert result.leaderboard["recall"].idxmax() == result.leaderboard.index[-1] == "blind"
    assert result.leader != "blind"


def test_a_goal_needs_two_classes():
    X, _ = table(90)
    with pytest.raises(InputError, match=r"two classes, not 3.*--positive"):
        uscboost.compare(X, list("abc") * 30, goal="f1")


@pytest.mark.parametrize(
    ("goal", "lead", "recall", "expected"),
    [
        ("f1", 0.02, 0.9, "blend"),
        ("f1", 0.2, 0.9, "other"),
        ("recall:0.8", 0.2, 0.81, "other"),
        ("recall:0.8", 0.2, 0.79, "blend"),
    ],
)
def test_the_blend_is_recommended_unless_another_is_surely_better(goal, lead, recall, expected):
    results = run_here(study_of(toy_dataset(), goal, other=GaussianNB(), third=DummyClassifier()))
    folds, is_other = results.folds, results.folds["algorithm"] == "other"
    caught = np.where(is_other, round(100 * recall), 85)
    folds["tp"], folds["fp"], folds["fn"] = caught, 100, 100 - caught
    merits = 0.5 + is_other * (lead + 0.01 * (folds["fold"] - 1))
    folds[results.run["metric"]] = merits.mask(folds["algorithm"] == "third", 0.1)
    assert recommended(results) == expected


@pytest.fixture(scope="module")
def model_of_recurring_values():
    """Over 255 prices, each in several rows, so that scikit-learn's bins end on prices."""
    rng = np.random.default_rng(0)
    price, risky = rng.integers(300, size=900), rng.random(300) < 0.2
    X = pd.DataFrame({"price": np.log(price + 2.0), "age": rng.integers(300, size=900) / 7})
    y = (rng.random(900) < np.where(risky[price], 0.8, 0.05)).astype(int)
    config = {"algorithms": registry.methods_of("goal"), "goal": "f1"}
    study = build_study(config, [replace(toy_dataset(), features=X, labels=y)])
    training = Training.on_all_rows(study)
    return X, [training.member(algorithm).model for algorithm in study.blended]


@pytest.mark.slow
@pytest.mark.parametrize("saved", [lambda value: float(f"{value:.15g}"), np.float32])
def test_no_baseline_minds_the_digits_that_excel_or_float32_lose(model_of_recurring_values, saved):
    X, members = model_of_recurring_values
    moved = {m.key: np.abs(m.predict(X.map(saved)) - m.predict(X)).max() for m in members}
    assert {"gradient_boosting", "deep_boosting"} < moved.keys()
    # A single tree of a hundred may still cut on a value, midway between two that it drew.
    assert [key for key, change in moved.items() if change > 0.005] == []
