import numpy as np
import pytest

from helpers import invented_results
from uscboost.paper.claims import FAILS, HOLDS, UNDECIDED, judge
from uscboost.paper.datasets import TEN
from uscboost.paper.readings import Readings
from uscboost.paper.statements import BASELINES

FOUR = [*BASELINES, "uscboost"]


def judged(f1, datasets=TEN, algorithms=FOUR, **others):
    """Each other column that is not given is NaN, so a claim that reads it goes untested."""
    return {j.claim: j for j in judge(invented_results(datasets, algorithms, f1=f1, **others))}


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
    claims = judged(winning_on(wins), gmean=winning_on(wins), accuracy=winning_on(wins))
    assert [claims[claim].verdict for claim in ("C1", "C2", "C3")] == verdicts
    assert claims["C1"].evidence.startswith(
        f"Highest on {wins} of 10 (95% interval {wins} to {wins})"
    )


def test_each_counting_claim_reads_its_own_metric():
    claims = judged(winning_on(7), gmean=winning_on(5), accuracy=winning_on(2))
    assert claims["C1"].evidence.startswith("Highest on 7 of 10")
    assert claims["C2"].evidence.startswith("Highest on 5 of 10")
    assert claims["C3"].evidence.startswith("No better on 8 of 10")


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


@pytest.mark.parametrize(("fixed", "verdict"), [(0.79, HOLDS), (0.7, FAILS)])
def test_fixing_letter(fixed, verdict):
    scores = {"adaboost": 0.8, "uscboost": 0.6, "uscboost[sampling_strategy=0.5]": fixed}
    assert judged(lambda d, a: scores[a], ["letter_2"], scores)["C7"].verdict == verdict


@pytest.mark.parametrize(("cost", "verdict"), [(0.5, HOLDS), (2, FAILS)])
def test_the_cost_of_training(cost, verdict):
    costs = dict.fromkeys(
        ["fit_seconds", "rows_fitted"], lambda d, a: cost if a == "uscboost" else 1
    )
    claims = judged(winning_on(0), ["pima", "pima[rows=100]"], **costs)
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
        invented_results(TEN, [*BASELINES, "adacost[step=fan]", *wins], 2, f1=score, gmean=score)
    )
    assert readings.table["f1_wins"].to_dict() == wins
    assert readings.table["f1_wins_named"].tolist() == [0, 0, 4]
    reached = readings.verdicts.set_index(["setting", "claim"])["readings"]
    assert reached["The ten datasets"].to_dict() == {"C1": 2, "C2": 1}
    assert reached["The stand-ins alone"].to_dict() == {"C1": 2, "C2": 2}
    assert reached["Against adacost[step=fan]"].to_dict() == {"C1": 0, "C2": 0}
    assert readings.table["c1_single_runs"].tolist() == [0, 1, 1]
