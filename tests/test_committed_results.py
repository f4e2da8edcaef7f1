"""Tie results/paper to an independent run, and to the code. `make verify` fits all of it again."""

from pathlib import Path

import pandas as pd
import pytest

from helpers import run_here
from uscboost.bench.builder import build_study
from uscboost.bench.results import Results
from uscboost.cli.compose import Composer, to_values
from uscboost.data.keel import load_keel
from uscboost.paper.conditions import answer

PAPER = Path(__file__).resolve().parent.parent / "results/paper"

# From a plain implementation on scikit-learn's trees, with other folds: F1 and G-mean of AdaBoost,
# AdaCost and USCBoost. Its RUSBoost had no C4.5, so that one cannot be compared.
PILOT = {
    "pima": [0.602, 0.686, 0.659, 0.724, 0.655, 0.728],
    "german": [0.496, 0.617, 0.580, 0.692, 0.562, 0.680],
    "haberman": [0.325, 0.484, 0.449, 0.607, 0.414, 0.573],
    "vehicle_van": [0.919, 0.946, 0.904, 0.955, 0.914, 0.956],
    "segment_1": [0.986, 0.991, 0.985, 0.991, 0.987, 0.994],
    "glass_7": [0.802, 0.884, 0.795, 0.875, 0.831, 0.907],
    "anneal_1_2": [0.978, 0.990, 0.977, 0.990, 0.978, 0.991],
    "vowel_3": [0.886, 0.903, 0.887, 0.929, 0.829, 0.957],
    "ecoli_5": [0.710, 0.831, 0.738, 0.840, 0.724, 0.898],
    "letter_2": [0.822, 0.888, 0.693, 0.949, 0.675, 0.947],
}


@pytest.mark.parametrize("dataset", PILOT)
def test_table_3_agrees_with_the_pilot(dataset):
    means = (
        pd.read_csv(PAPER / "folds.csv").groupby(["dataset", "algorithm"])[["f1", "gmean"]].mean()
    )
    ours = means.loc[dataset].loc[["adaboost", "adacost", "uscboost"]].to_numpy().ravel()
    allowed = 0.07 if dataset in ("glass_7", "ecoli_5") else 0.04  # they have few minority rows
    assert ours.tolist() == pytest.approx(PILOT[dataset], abs=allowed)


def test_the_code_gives_the_first_repeat_of_every_cell():
    fresh = run_here(build_study(to_values(Composer().compose(["cv.repeats=1"])))).folds
    stored = pd.read_csv(PAPER / "folds.csv").query("repeat == 0").reset_index(drop=True)
    pd.testing.assert_frame_equal(fresh[list(stored)], stored, check_dtype=False)


@pytest.mark.parametrize(
    "page", ["README.md", "docs/findings.md", "results/claims.md", "src/uscboost/paper/answer.txt"]
)
def test_each_page_gives_the_answer_that_the_stored_studies_give(page):
    text = (PAPER.parent.parent / page).read_text(encoding="utf-8")
    assert answer(PAPER.parent) in " ".join(text.split())


def test_the_keel_sets_have_the_content_that_the_stored_field_has():
    """On every allowed version of the libraries, or `with=results/field` would refuse them."""
    stored = Results.read(PAPER.parent / "field").datasets["checksum"]
    assert {data.key: data.checksum for data in load_keel()} == stored.to_dict()
