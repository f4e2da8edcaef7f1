from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

from helpers import invented_results
from uscboost.paper.datasets import TEN
from uscboost.paper.origins import WEAKEST, Origins
from uscboost.paper.origins_report import origins_section
from uscboost.paper.stand_ins import chances

OURS = ["uscboost", "uscboost[selection=proportional]"]
ADABOOST = ["adaboost", "adaboost[algorithm=SAMME.R]"]
ADACOST = ["adacost", "adacost[step=fan]"]
RUSBOOST = ["rusboost", "rusboost_entropy"]
ALL = [*OURS, *ADABOOST, *ADACOST, *RUSBOOST]
UNSHUFFLED = [f"{key}[shuffle=False]" for key in TEN]


def origins_of(score, **others):
    scores = {"f1": score, "gmean": score, "accuracy": score} | others
    results = invented_results([*TEN, *UNSHUFFLED], ALL, repeats=3, folds=2, **scores)
    entries = {entry["key"]: entry for entry in results.run["algorithms"]}
    for plain, variant in (OURS, ADABOOST, ADACOST):
        entries[plain]["settings"] = dict.fromkeys(entries[variant]["settings"], "ours")
    return Origins.of(results)


def weak_together(dataset, algorithm):
    """USCBoost beats the weak readings everywhere. Each strong one beats it on its own three."""
    strong_on = {"adaboost": TEN[:3], "adacost": TEN[3:6], "rusboost": TEN[6:9]}
    if algorithm in OURS:
        return 0.5
    return 0.9 if dataset.partition("[")[0] in strong_on.get(algorithm, ()) else 0.4


def test_every_combination_is_counted_as_a_plain_loop_counts_it():
    rng = np.random.default_rng(0)
    origins = origins_of(lambda d, a: rng.random() + 0.27 * (a in OURS))
    folds, table = origins.results.folds, origins.table
    means = folds.groupby(["dataset", "algorithm"])[["f1", "gmean"]].mean()
    singles = folds.groupby(["dataset", "algorithm", "repeat"])["f1"].mean()
    expected = []
    for datasets, ours, *theirs in product([TEN, UNSHUFFLED], OURS, ADABOOST, ADACOST, RUSBOOST):
        counts = [
            sum(all(means[m][d, ours] >= means[m][d, a] for a in theirs) for d in datasets)
            for m in ("f1", "gmean")
        ]
        runs = [
            sum(all(singles[d, ours, r] >= singles[d, a, r] for a in theirs) for d in datasets)
            for r in range(3)
        ]
        expected.append([*counts, counts[0] >= 6 and counts[1] >= 9, np.mean(np.array(runs) >= 6)])
    assert (
        table[["f1_wins", "gmean_wins", "both", "c1_single_runs"]].to_numpy().tolist() == expected
    )
    assert 0 < table["both"].mean() < 1


def test_counts_that_only_weak_baselines_together_allow():
    origins = origins_of(weak_together)
    matches = origins.keys[origins.overall["both"]]
    assert len(matches) == 4  # two readings, on two kinds of folds
    assert set(matches[["adaboost", "adacost", "rusboost"]].to_numpy().ravel()) == {
        ADABOOST[1],
        ADACOST[1],
        RUSBOOST[1],
    }
    ladder = origins.ladder().query("metric == 'f1' and selection == 'heaviest'")
    assert ladder["wins"].tolist() == [1, 4, 4, 7, 10]
    assert ladder["baselines"].iloc[-1] == WEAKEST
    fan = origins.baselines.loc[ADACOST[1]]
    assert (fan["matches"], fan["f1_change"]) == (4, pytest.approx(-0.15))
    moves = origins.effects().groupby("choice")["moves"].first()
    assert moves[["adacost_step", "selection", "folds"]].tolist() == [3, 0, 0]


def test_the_other_remarks_read_their_own_datasets_and_rivals():
    f1 = {("letter_2", "adaboost"): 0.7, ("letter_2", "rusboost"): 0.4}
    f1 |= {("vowel_3", "adaboost"): 0.52, ("anneal_1_2", "adaboost"): 0.55}
    origins = origins_of(
        lambda d, a: f1.get((d, a), 0.5), accuracy=lambda d, a: 0.5 + 0.1 * (a == ADABOOST[1])
    )
    keys, found = origins.keys, origins.overall
    shuffled = keys["folds"] == "shuffled"
    assert (found["c3"] == (keys["adaboost"] == ADABOOST[1])).all()
    assert (found["c4"] == shuffled & (keys["adaboost"] == "adaboost")).all()
    assert (found["c5"] == found["c4"]).all()
    assert (found["c6"] == shuffled & (keys["rusboost"] == "rusboost")).all()


def test_the_section_states_the_shares_and_writes_a_row_for_each_combination(tmp_path):
    section = origins_section(origins_of(weak_together).results, tmp_path)
    assert "Of 32 combinations" in section.finding
    assert "50.0% reach the first, 12.5% the second and 12.5% both" in section.finding
    assert len(pd.read_csv(tmp_path / "origins.csv")) == 32


def test_the_chances_of_a_draw_are_those_of_listing_every_draw():
    rng = np.random.default_rng(1)
    families = pd.Series(list("aaabbcdde"))
    won = pd.DataFrame(rng.integers(2, size=(9, 2)))
    expected = np.zeros((4, 4))
    for chosen in combinations(families.unique(), 3):
        draws = list(product(*(families.index[families == name] for name in chosen)))
        for draw in draws:
            expected[tuple(won.loc[list(draw)].sum())] += 1 / len(draws) / 10
    assert chances(won, families, 3) == pytest.approx(expected)
