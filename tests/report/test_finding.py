import pytest
from sklearn.dummy import DummyClassifier

from helpers import run_here, toy_dataset, toy_study
from uscboost import CARTClassifier
from uscboost.report.field import field_section
from uscboost.report.finding import finding

TWINS = {"stump": CARTClassifier(1), "twin": CARTClassifier(1)}


def leader(n_datasets, **estimators):
    datasets = [toy_dataset(f"set{seed}", 400, seed) for seed in range(n_datasets)]
    return finding(run_here(toy_study(datasets, **estimators)), [])[0]


def test_a_tie_is_no_lead_and_has_no_gap():
    assert leader(1, **TWINS).rstrip("0123456789.") == "stump ties with twin on F1, with "


def test_the_best_alone_leads():
    assert leader(1, never=DummyClassifier(), stump=CARTClassifier(1)).startswith("stump leads on")


def test_the_gaps_to_the_others_follow_a_tie():
    said = leader(1, never=DummyClassifier(), **TWINS)
    assert said.startswith("stump ties with twin on F1")
    assert "never by 0." in said
    assert "twin by" not in said


@pytest.mark.parametrize(
    ("rival", "lead"), [(CARTClassifier(1), "ties with rival for"), (DummyClassifier(), "has")]
)
def test_a_shared_mean_rank_is_said_to_be_shared(rival, lead):
    said = leader(2, stump=CARTClassifier(1), rival=rival)
    assert said.startswith(f"stump {lead} the best mean rank on F1 over 2 datasets")


@pytest.mark.parametrize(
    ("precisions", "who"), [((0.5, 0.6), "One algorithm ranks"), ((0.5, 0.5), "Several rank")]
)
def test_a_first_place_that_is_shared_counts_in_the_field(precisions, who, tmp_path):
    results = run_here(toy_study(**TWINS))
    by_key = dict(zip(TWINS, precisions, strict=True))
    results.folds["average_precision"] = results.folds["algorithm"].map(by_key)
    said = field_section(results, tmp_path).finding
    assert said.startswith(f"{who} first on all three")
    assert said.count("tied with twin)") == 2 + (who == "Several rank")
