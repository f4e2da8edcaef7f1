import numpy as np
import pytest

from helpers import ROWS, Scripted, Y, fitted_on, says
from uscboost import CARTClassifier, RobustUSCBoostClassifier


def test_the_sample_and_the_threshold_on_paper():
    # Six majority rows for three minority rows, each weighing √(3/6) of one.
    learner = Scripted([[0.9, 0.3, 0.1] + [0] * 7, [0.7, 0.3, 0.3] + [0] * 7])
    model = RobustUSCBoostClassifier(learner, n_estimators=2, sampling_strategy=0.5, jitter=False)
    model.fit(ROWS, Y)
    weights = np.array([1] * 3 + [0.5**0.5] * 6)
    np.testing.assert_allclose(fitted_on(learner)[0][1], weights / weights.sum())
    odds = (3 / 125) ** 0.3  # 0.33, so the mean probabilities 0.8 and 0.3 pass, and 0.2 does not
    assert model.threshold_ == pytest.approx(odds / (1 + odds))
    assert model.predict(ROWS).tolist() == says(0, 1)
    assert model.predict_proba(ROWS)[0, 1] == pytest.approx(4 / (4 + odds))


def test_a_row_that_is_always_wrong_is_favoured_but_cannot_take_over():
    # Its chance tends to 1.05 against 0.05 and 0.05, so the others keep 1 draw in 11.5.
    learner = Scripted([[1, 1, 0, 0]] * 2000)
    model = RobustUSCBoostClassifier(
        learner, n_estimators=2000, sampling_strategy=1, focus=1, random_state=0
    )
    model.fit(ROWS[:4], [1, 0, 0, 0])
    assert np.mean([rows[1] == 1 for rows, _ in fitted_on(learner)]) == pytest.approx(
        1.05 / 1.15, abs=0.02
    )


@pytest.mark.parametrize("gap", [False, True])
def test_smoothed_leaves_on_paper(gap):
    # The stump puts the three minority rows and one majority row on the left. With balanced
    # classes that leaf's share is 1/(1 + 1/7) and the other's 0, and the root's is 1/2.
    X = np.array([0.0] * 4 + [1.0] * 5 + [np.nan if gap else 1.0])[:, None]
    arguments = {"n_estimators": 1, "sampling_strategy": 0.1, "smoothing": 2, "threshold": 0.5}
    model = RobustUSCBoostClassifier(CARTClassifier(1), random_state=0, **arguments).fit(X, Y)
    expected = [(4 * 7 / 8 + 2 / 2) / 6, (0 + 2 / 2) / 8]
    np.testing.assert_allclose(model.predict_proba([[0], [1]])[:, 1], expected)
