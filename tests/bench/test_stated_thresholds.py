"""A threshold that a user reads flags the rows that it is said to flag."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import uscboost
from uscboost.bench.goals import Goal, shortened
from uscboost.bench.results import Results
from uscboost.report.decision import decision_sections


@pytest.mark.parametrize(
    ("threshold", "probabilities", "short"),
    [
        (0.0, [0.0, 0.2], 0.0),
        (1.0, [0.2, 1.0], 1.0),
        (0.0123456, [0.01, 0.02], 0.0123),
        (0.456789, [0.4, 0.5], 0.457),
        (0.9996123456, [0.9, 1.0], 0.999612),
        (0.456789, [0.4, 0.4569], 0.4568),
        (0.456123, [0.45605, 0.5], 0.4561),
        (0.456123, [0.456, 0.5], 0.4561),  # a row on the threshold would hang on its last bit
        (0.456789, [0.4, 0.457], 0.4568),
        (0.1 + 0.2, [0.1 + 0.2, 0.5], 0.1 + 0.2),
    ],
)
def test_a_threshold_is_as_short_as_the_probabilities_allow(threshold, probabilities, short):
    assert shortened(threshold, np.array(probabilities)) == short


@pytest.mark.parametrize("spread", [0.3, 1e-3, 1e-6, 1e-15])
def test_a_chosen_threshold_parts_the_classes_however_near_they_lie(spread):
    rng, y = np.random.default_rng(0), np.repeat([0, 1], [80, 20])
    for middle in rng.uniform(0.3, 0.7, 50):
        p = middle + spread * np.r_[np.linspace(-1, -0.1, 80), np.linspace(0.1, 1, 20)]
        threshold = Goal.read("recall:1").threshold(y, p)
        assert np.array_equal(p > threshold, y)
        assert len(str(threshold)) <= len("0.") + 2 - np.log10(spread) + 1


@pytest.fixture(scope="module")
def crowded():
    """Noise, on which a calibrated model gives all rows nearly the same probability."""
    rng = np.random.default_rng(1)
    X, y = pd.DataFrame(rng.normal(size=(1000, 2)), columns=["a", "b"]), np.arange(1000) % 3 == 0
    return X, uscboost.compare(X, y, {"logistic": LogisticRegression()}, goal="gmean")


def test_the_rule_in_the_answer_flags_the_rows_that_the_model_flags(crowded):
    X, result = crowded
    said = float(re.search(r"is above (0\.\d+)\.\n", str(result))[1])
    probability, flagged = result.model.predict_proba(X)[:, 1], result.model.predict(X)
    assert np.sum((probability > round(said, 3)) != flagged) > 20
    assert np.array_equal(probability > said, flagged)
    assert said == round(said, 8)


def test_each_other_threshold_flags_as_many_test_rows_as_its_line_says(crowded, tmp_path):
    results = Results.read(crowded[1].save(tmp_path).parent)
    scores = results.test_rows("logistic")["score"]
    table = decision_sections(results, tmp_path)[1].parts[1]
    assert len(table.rows) == 6
    for threshold, flagged, *_ in table.rows:
        assert np.sum(scores > float(threshold.text)) == float(flagged.text)
        assert len(threshold.text) <= 12
