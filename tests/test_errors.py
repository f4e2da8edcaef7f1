import pytest

from uscboost.cli.main import main
from uscboost.errors import unknown


@pytest.mark.parametrize(
    ("override", "meant"),
    [
        ("metric=sensitivity", "recall"),  # spelt like specificity
        ("metric=pr_auc", "average_precision"),  # spelt like roc_auc
        ("metric=PR-AUC", "average_precision"),
        ("metric=auprc", "average_precision"),
        ("metric=auroc", "roc_auc"),  # spelt like accuracy
        ("+scorers.mine=pr_auc", "average_precision"),
        ("metric=MCC", "mcc"),
        ("metric=f1_score", "f1"),
        ("algorithms=[logistic_regression]", "logistic"),
        ("algorithms=[RandomForestClassifier]", "random_forest"),
    ],
)
def test_the_hint_names_what_the_user_meant(override, meant, capsys):
    assert main(["run", "datasets=[ecoli_5]", override]) == 2
    assert f"Did you mean '{meant}'?" in capsys.readouterr().err


def test_a_hint_is_spelt_as_its_choice_is():
    assert "Did you mean 'FRAUD'?" in str(unknown("column", "fruad", ["AMOUNT", "FRAUD"]))


def test_a_first_letter_is_too_little_for_a_hint():
    assert str(unknown("column", "year", ["x", "y"])) == "Unknown column 'year'. Choose from: x, y."


def test_a_synonym_that_is_no_choice_is_not_offered():
    assert "specificity" not in str(unknown("scorer", "tnr", ["f1"], {"tnr": "specificity"}))
