"""Rows from imbalanced-learn's samplers are noticed, and real rows that line up are not."""

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import ADASYN, SMOTE, SMOTENC, BorderlineSMOTE

from uscboost.data.header import RawTable
from uscboost.data.keel import load_keel
from uscboost.data.prepare import prepare
from uscboost.data.spec import DatasetSpec
from uscboost.data.synthetic import synthetic_notes

LABELS = np.array(["yes", "no", "no", "no", "no"] * 100)


def warned(features, labels=LABELS):
    table = RawTable(pd.DataFrame(features).assign(y=labels))
    notes = prepare("data", table, DatasetSpec(target="y")).notes
    return [note for note in notes if "SMOTE" in note]


def customers(seed=0):
    random = np.random.default_rng(seed)
    amounts = {name: random.gamma(2, 50, 500).round(2) for name in ("spent", "owed", "paid")}
    return pd.DataFrame({**amounts, "age": random.integers(18, 80, 500)})


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("sampler", [SMOTE, ADASYN, BorderlineSMOTE])
def test_the_class_that_a_sampler_filled_is_named(sampler, seed):
    assert not warned(customers(seed))
    (note,) = warned(*sampler(random_state=seed).fit_resample(customers(seed), LABELS))
    assert note.startswith("Warning: many 'yes' rows lie exactly between two others")


def test_categories_gaps_constants_and_a_shuffle_do_not_hide_them():
    plans = customers().assign(plan=[*"abcd"] * 125)
    rows, labels = SMOTENC(["plan"], random_state=0).fit_resample(plans, LABELS)
    rows = rows.assign(rate=0.5, later=rows["paid"].where(rows["age"] > 30))
    order = np.random.default_rng(0).permutation(len(rows))
    assert warned(rows.iloc[order].reset_index(drop=True), labels[order])


def test_of_several_filled_classes_one_is_named():
    labels = np.array(["a", "b", "c", "c", "c", "c", "c", "c", "c", "c"] * 50)
    (note,) = warned(*SMOTE(random_state=0).fit_resample(customers(), labels))
    assert "'a' rows" in note


@pytest.mark.parametrize("seed", range(3))
def test_rounded_measurements_of_a_compact_class_are_real(seed):
    spread = np.where(LABELS == "yes", 1.5, 50)[:, None]
    assert not warned((np.random.default_rng(seed).normal(size=(500, 2)) * spread).round(1))


def test_a_rule_that_holds_in_one_class_is_real():
    rows = customers()[["spent", "owed"]]
    assert not warned(rows.assign(owed=rows["owed"].where(LABELS == "no", rows["spent"])))


def test_a_column_that_is_a_function_of_another_is_real():
    kelvin = np.random.default_rng(0).uniform(260, 310, 50_000)
    assert not warned({"kelvin": kelvin, "log": np.log(kelvin)}, np.tile(LABELS, 100))


def test_no_keel_set_is_taken_for_synthetic():
    sets = [(dict(data.features.items()), data.labels, data.classes) for data in load_keel()]
    assert len(sets) > 30
    assert not [note for each in sets for note in synthetic_notes(*each)]
