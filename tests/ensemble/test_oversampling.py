"""Our SMOTE and imbalanced-learn's draw differently, so their distributions are compared."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE, SMOTENC
from scipy.stats import chi2_contingency, ks_2samp

from uscboost.data.encoding import Schema
from uscboost.ensemble.learners import Training
from uscboost.ensemble.oversampling import Smote

N_MINORITY, N_MADE = 12, 6000


def smote_of(X, k_neighbors, dtype=np.float64):
    """With all of X as the minority."""
    table = Schema.learn(X, dtype=dtype).encode(X)
    training = Training(table, None, 1, None, None, np.arange(len(X)), None)
    return Smote(training, k_neighbors, np.random.default_rng(0))


def segments(made, points):
    """For each made row, the pair of points that it lies between, and how far along it lies."""
    first, second = points[list(combinations(range(len(points)), 2))].transpose(1, 0, 2)
    before, after = (np.linalg.norm(made[:, None] - ends, axis=2) for ends in (first, second))
    detours = before + after - np.linalg.norm(first - second, axis=1)
    assert detours.min(axis=1).max() < 1e-9
    pairs = detours.argmin(axis=1)
    return pairs, (before / (before + after))[np.arange(len(made)), pairs]


@pytest.mark.parametrize("n_nominal", [0, 2])
@pytest.mark.parametrize("k_neighbors", [1, 4])
def test_rows_are_distributed_as_imbalanced_learns(n_nominal, k_neighbors):
    rng = np.random.default_rng(k_neighbors)
    points = rng.normal(size=(N_MINORITY, 3)) * [1, 3, 4]
    values = np.column_stack([points, rng.integers(3, size=(N_MINORITY, n_nominal))])
    nominal = list(range(3, 3 + n_nominal))
    frame = pd.DataFrame(values).astype(dict.fromkeys(nominal, "category"))
    ours = smote_of(frame, k_neighbors).rows(N_MADE)

    arguments = {"sampling_strategy": {1: N_MINORITY + N_MADE}, "k_neighbors": k_neighbors}
    peer = SMOTENC(nominal, **arguments) if nominal else SMOTE(**arguments)
    X, y = np.vstack([values, values[:1]]), [1] * N_MINORITY + [0]
    theirs = peer.set_params(random_state=0).fit_resample(X, y)[0][len(X) :]

    both = np.vstack([ours, theirs])
    pairs, steps = segments(both[:, :3], points)
    kinds = np.unique(np.column_stack([pairs, both[:, 3:]]), axis=0, return_inverse=True)[1]
    counts = pd.crosstab(np.repeat(["ours", "theirs"], N_MADE), kinds.ravel())
    assert counts.all(axis=None)
    assert chi2_contingency(counts).pvalue > 0.001
    assert ks_2samp(steps[:N_MADE], steps[N_MADE:]).pvalue > 0.001


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_rows_keep_the_dtype_and_stay_finite_at_its_limits(dtype):
    made = smote_of(pd.DataFrame({"x": [-3e38, 3e38], "same": 0.1}), 5, dtype).rows(50)
    assert made.dtype == dtype
    assert np.isfinite(made).all()
    assert (made[:, 1] == dtype(0.1)).all()


def test_a_gap_is_the_median_among_numbers_and_a_category_among_categories():
    X = pd.DataFrame({"x": [1, 1, 1, np.nan], "sky": [None, None, None, "sun"]})
    np.testing.assert_array_equal(smote_of(X, 3).rows(20), [[1, np.nan]] * 20)
