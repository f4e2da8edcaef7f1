"""The configs of LightGBM, XGBoost and CatBoost leave categories to the library."""

import pickle
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from helpers import toy_dataset
from uscboost.bench import registry
from uscboost.bench.builder import build_study
from uscboost.data.encoder import Encoder
from uscboost.errors import InputError
from uscboost.saved_model import refit

SMALL = {
    "lightgbm": {"n_estimators": 20},
    "xgboost": {"n_estimators": 20},
    "catboost": {"iterations": 20, "learning_rate": 0.3},
}


def shops(rows=6000):
    """A fifth of 300 shops are risky."""
    rng = np.random.default_rng(0)
    shop = rng.integers(300, size=rows)
    X = pd.DataFrame({"shop": [f"s{each:03}" for each in shop], "size": rng.normal(size=rows)})
    y = rng.random(rows) < np.where(shop % 5, 0.03, 0.8)
    return X.astype({"shop": "category"}), y.astype(int)


def model_of(key, X, y, goal=None, **changes):
    entry = registry.method(key)[1] | SMALL[key] | changes
    config = {"algorithms": {key: entry}, "goal": goal, "cv": {"folds": 2, "repeats": 1}}
    return refit(build_study(config, [replace(toy_dataset(), features=X, labels=y)]), key)


def by_itself(key):
    """The library's classifier, with the arguments of our config."""
    from catboost import CatBoostClassifier
    from lightgbm import LGBMClassifier
    from xgboost import XGBClassifier

    quiet = {"verbose": False, "allow_writing_files": False, "thread_count": 1}
    return {
        "lightgbm": LGBMClassifier(verbose=-1, n_jobs=1),
        "xgboost": XGBClassifier(enable_categorical=True, n_jobs=1),
        "catboost": CatBoostClassifier(cat_features=["shop"], random_state=0, **quiet),
    }[key].set_params(**SMALL[key])


@pytest.mark.parametrize("new_as_rare", [False, True])
def test_a_new_category_and_a_gap_each_get_a_number(new_as_rare):
    known = pd.DataFrame({"age": [0.1, 2, 3], "town": ["b", "a", None]})
    rows = pd.DataFrame({"age": [0.1, np.nan, 3, 4], "town": ["b", "z", None, "a"]})
    towns = pd.Categorical([1, 2, 3, 0], range(4))
    pd.testing.assert_frame_equal(
        Encoder("coded", new_as_rare).fit(known).transform(rows),
        pd.DataFrame({0: [0.1, np.nan, 3, 4], 1: towns}),
    )


@pytest.mark.parametrize("key", SMALL)
def test_a_config_gives_what_its_library_gives_on_the_table(key):
    X, y = shops()
    ours, theirs = model_of(key, X, y).predict_proba(X), by_itself(key).fit(X, y).predict_proba(X)
    assert ours == pytest.approx(theirs, abs=1e-6)


@pytest.mark.parametrize("goal", [None, "f1"])
@pytest.mark.parametrize("key", SMALL)
def test_a_stored_model_takes_the_names_and_cells_that_its_library_would_not(key, goal):
    X, y = shops(2000)
    X = X.rename(columns={"shop": 'shop: "a", [<b]', "size": "size {m}"})
    X["grade"] = pd.Categorical(np.where(y, None, "fine"))
    model = pickle.loads(pickle.dumps(model_of(key, X, y, goal)))
    rows = X.head(2).assign(grade=["fine", None]).assign(**{X.columns[0]: "new"})
    with pytest.warns(UserWarning, match="training did not see"):
        assert model.predict(rows).tolist() == list(model.classes_)


def test_catboost_can_be_told_its_categories_or_given_a_matrix():
    X, y = shops(1000)
    named = model_of("catboost", X.astype({"shop": "str"}), y, cat_features=["shop"])
    assert named[-1].estimator_.feature_names_ == ["shop", "size"]
    assert model_of("catboost", X, y, coded_input=False)[-1].estimator_.n_features_in_ == 102


@pytest.mark.parametrize("key", SMALL)
def test_a_library_that_is_not_installed_is_named_with_its_extra(key, monkeypatch):
    import uscboost.baselines

    monkeypatch.setitem(sys.modules, key, None)
    monkeypatch.delitem(sys.modules, "uscboost.baselines.catboost", raising=False)
    monkeypatch.delattr(uscboost.baselines, "catboost", raising=False)
    with pytest.raises(InputError, match=f"{key} needs the extra"):
        model_of(key, *shops(100))
