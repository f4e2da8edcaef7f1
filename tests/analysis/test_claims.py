import numpy as np
import pytest

from helpers import invented_results
from uscboost.analysis.claims import FAILS, HOLDS, UNDECIDED, judge
from uscboost.analysis.paper import BASELINES, TEN
from uscboost.analysis.readings import Readings
from uscboost.analysis.scores import Scores
from uscboost.analysis.standing import standing

FOUR = [*BASELINES, "uscboost"]


def judged(score, datasets=TEN, algorithms=FOUR, **protocol):
    return {j.claim: j for j in judge(invented_results(score, datasets, algorithms, **protocol))}


def winning_on(count):
    return lambda d, a: 0.5 + (a == "uscboost") * (0.1 if d in TEN[:count] else -0.1)


@pytest.mark.parametrize(
    ("wins", "verdicts"),
    [
        (4, [FAILS, FAILS, HOLDS]),
        (5, [FAILS] * 3),
        (6, [HOLDS, FAILS, FAILS]),
        (9, [HOLDS, HOLDS, FAILS]),
    ],
)
def test_the_counting_claims_follow_the_count(wins, verdicts):
    claims = judged(winning_on(wins))
    assert [claims[claim].verdict for claim in ("C1", "C2", "C3")] == verdicts
    assert claims["C1"].evidence.startswith(
        f"Highest on {wins} of 10 (95% interval {wins} to {wins})"
    )


def test_a_count_that_chance_could_move_is_undecided():
    rng = np.random.default_rng(0)

    def score(d, a):
        return winning_on(4)(d, a) if d in TEN[:4] else rng.random()

    assert judged(score)["C1"].verdict == UNDECIDED
    assert judged(winning_on(9), repeats=1)["C1"].verdict == UNDECIDED


@pytest.mark.parametrize(
    ("gap", "verdicts"),
    [(-0.03, [HOLDS, FAILS, FAILS]), (-0.2, [FAILS, HOLDS, FAILS]), (0.2, [FAILS, FAILS, HOLDS])],
)
def test_the_claims_about_gaps_follow_the_gap(gap, verdicts):
    claims = judged(lambda d, a: 0.5 + gap * (a == "uscboost"))
    assert [claims[claim].verdict for claim in ("C4", "C5", "C6")] == verdicts


def test_a_claim_that_the_run_cannot_test_says_so():
    claims = judged(winning_on(3), ["letter_2"], ["adaboost", "uscboost"])
    assert [claim for claim, j in claims.items() if j.tested] == ["C5"]
    assert claims["C6"].evidence == "This run cannot test it: it lacks rusboost."
    assert "failed" in judged(lambda d, a: np.nan if d == "pima" else 0.5)["C1"].evidence


@pytest.mark.parametrize(("mended", "verdict"), [(0.79, HOLDS), (0.7, FAILS)])
def test_mending_letter(mended, verdict):
    scores = {"adaboost": 0.8, "uscboost": 0.6, "uscboost[sampling_strategy=0.5]": mended}
    assert judged(lambda d, a: scores[a], ["letter_2"], scores)["C7"].verdict == verdict


@pytest.mark.parametrize(("cost", "verdict"), [(0.5, HOLDS), (2, FAILS)])
def test_the_cost_of_training(cost, verdict):
    claims = judged(lambda d, a: cost if a == "uscboost" else 1, ["pima", "pima[rows=100]"])
    assert claims["C8"].verdict == verdict
    assert f"the ratio is {cost:.2f}" in claims["C8"].evidence


@pytest.mark.parametrize(("loss", "verdict"), [(0.2, HOLDS), (0.05, FAILS)])
def test_sensitivity_to_noise(loss, verdict):
    def score(d, a):
        return 0.8 - ("noise" in d) * (loss if a == "uscboost" else 0.2)

    datasets = [*TEN[:3], *(f"{key}[noise=0.2]" for key in TEN[:3])]
    assert judged(score, datasets)["C9"].verdict == verdict


def test_each_reading_is_counted_against_the_baselines_alone():
    wins = {"uscboost": 2, "uscboost[step=fan]": 6, "uscboost[step=other]": 10}

    def score(d, a):
        if a in wins:
            return 0.6 if d in TEN[: wins[a]] else 0.4
        return 0.9 if a == "adacost[step=fan]" else 0.5

    readings = Readings.of(
        invented_results(score, TEN, [*BASELINES, "adacost[step=fan]", *wins], 2)
    )
    assert readings.table["f1_wins"].to_dict() == wins
    assert readings.table["f1_wins_named"].tolist() == [0, 0, 4]
    reached = readings.verdicts.set_index(["setting", "claim"])["readings"]
    assert reached["The ten datasets"].to_dict() == {"C1": 2, "C2": 1}
    assert reached["The stand-ins alone"].to_dict() == {"C1": 2, "C2": 2}
    assert reached["Against adacost[step=fan]"].to_dict() == {"C1": 0, "C2": 0}
    assert readings.table["c1_single_runs"].tolist() == [0, 1, 1]


def test_a_family_counts_once():
    datasets = [f"set{i}" for i in range(12)]
    results = invented_results(
        lambda d, a: 0.5 + (a == "a") * (1 + int(d[3:])) / 100, datasets, "ba", 1
    )
    assert standing(results, "f1").behind == ["b"]
    results.datasets["family"] = ["x", "y"] * 6
    assert "this run has 2" in standing(results, "f1").untestable


@pytest.mark.parametrize(("failing", "ranked"), [(1, (9, 4)), (4, (10, 3))])
def test_ranking_drops_the_datasets_or_the_algorithm_whichever_loses_less(failing, ranked):
    def score(d, a):
        return np.nan if a == "adacost" and d in TEN[:failing] else 0.5

    means = Scores.main(invented_results(score, TEN, FOUR, 1), "f1").complete().means
    assert (means.shape, means.isna().any(axis=None)) == (ranked, False)
