import numpy as np
import pandas as pd

from uscboost.data.encoding import MAX_INDICATORS, Schema


def test_one_hot_equals_pandas():
    frame = pd.DataFrame({"x": [1.5, np.nan, 3.0], "sky": ["sun", None, "fog"]})
    expected = pd.get_dummies(frame, dummy_na=True).to_numpy(np.float32)
    np.testing.assert_array_equal(Schema.learn(frame).encode(frame).one_hot, expected)


def test_a_category_that_no_training_row_holds_is_unknown():
    frame = pd.DataFrame({"sky": pd.Categorical(["sun", "fog", "hail"])})
    tested = Schema.learn(frame[:2], trust_declared=False).encode(frame[2:])
    assert np.isnan(tested.values).all()
    assert tested.one_hot.tolist() == [[0, 0]]


def test_rare_categories_share_one_indicator():
    frame = pd.DataFrame({"shop": [f"s{i}" for i in range(50_000)] + ["s49999"]})
    table = Schema.learn(frame).encode(frame)
    assert table.one_hot.shape == (50_001, MAX_INDICATORS + 1)
    assert (table.one_hot.sum(axis=1) == 1).all()
    assert table.one_hot[:, table.one_hot[-1].argmax()].sum() == 2
