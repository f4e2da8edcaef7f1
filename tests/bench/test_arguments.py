"""What LightGBM and CatBoost take can be tuned, and what LightGBM ignores is named."""

import numpy as np
import pytest
from catboost import CatBoostClassifier
from lightgbm import LGBMClassifier
from lightgbm.basic import _ConfigAliases
from sklearn.datasets import make_classification
from sklearn.pipeline import make_pipeline

import uscboost
from uscboost.bench import registry
from uscboost.bench.algorithm import Algorithm
from uscboost.bench.arguments import ignored_arguments
from uscboost.bench.builder import build_study
from uscboost.errors import NEXT_WARNING, InputError
from uscboost.saved_model import refit

X, Y = make_classification(300, random_state=0)
FELT = {  # values that change a fit
    "boosting": "rf",
    "feature_fraction": 0.3,
    "learning_rate": 0.5,
    "min_data_in_leaf": 60,
    "min_sum_hessian_in_leaf": 9,
    "num_iterations": 2,
    "num_leaves": 2,
    "objective": "cross_entropy_lambda",
    "lambda_l1": 5,
    "lambda_l2": 5,
    "scale_pos_weight": 5,
}


def light(**arguments):
    usual = {"n_estimators": 5, "verbose": -1, "n_jobs": 1, "subsample": 0.8, "subsample_freq": 1}
    return LGBMClassifier(**usual | {"objective": "binary"} | arguments)


def study_of(key, sweep=None, **changes):
    entry = registry.method(key)[1] | {"iterations" if key == "catboost" else "n_estimators": 5}
    config = {"algorithms": {key: entry | changes}, "sweep": {key: sweep}}
    return build_study(config | {"datasets": {"h": {"bundled": "haberman"}}})


@pytest.mark.filterwarnings("ignore:Found .* in params")
@pytest.mark.parametrize("main", FELT)
def test_a_name_is_called_ignored_exactly_if_lightgbm_fits_the_same_without_it(main):
    usual = light().fit(X, Y).predict_proba(X)
    for name in [*_ConfigAliases.get(main), f"{main}z"]:
        model = light(**{name: FELT[main]})
        same = np.array_equal(model.fit(X, Y).predict_proba(X), usual)
        assert bool(list(ignored_arguments(model))) == same, name


def test_each_fit_names_what_was_ignored_also_in_a_pipeline():
    algorithms = {"a": make_pipeline(light(eta=0.01)), "b": light(leafs=3), "c": light(max_bin=9)}
    messages = uscboost.compare(X, Y, algorithms, folds=2, repeats=1).messages
    each = messages.set_index("algorithm")["message"].str.split(NEXT_WARNING).explode()
    ours = each[~each.str.contains("valid feature names")]  # older LightGBM warns of any array
    assert ours.groupby("algorithm").agg(list).to_dict() == {
        "a": ["LightGBM ignores 'eta'. Set 'learning_rate' instead."] * 2,
        "b": ["LightGBM has no argument 'leafs', and ignores it."] * 2,
    }


def test_lightgbm_runs_without_its_private_table(monkeypatch):
    monkeypatch.delattr(_ConfigAliases, "_get_all_param_aliases")
    assert Algorithm("a", "A", light(leafs=3)).model(0, [0, 1]).get_params()["leafs"] == 3


@pytest.mark.parametrize(("key", "name"), [("catboost", "depth"), ("lightgbm", "scale_pos_weight")])
def test_a_grid_or_a_sweep_may_name_what_the_config_does_not_set(key, name):
    def probabilities(study):
        model = refit(study, study.algorithms[-1].key)
        return model.predict_proba(study.datasets[0].features).tolist()

    fixed = probabilities(study_of(key, **{name: 2}))
    assert probabilities(study_of(key, grid={name: [2]})) == fixed
    assert probabilities(study_of(key, sweep={name: [2]})) == fixed
    assert probabilities(study_of(key)) != fixed
    with pytest.raises(InputError, match=f"Did you mean '{name}'"):
        study_of(key, grid={f"{name}z": [2]})


def test_a_grid_reaches_into_a_pipeline_but_takes_no_name_that_lightgbm_would_ignore():
    Algorithm("a", "A", make_pipeline(light()), {"lgbmclassifier__max_bin": [9]}).check()
    with pytest.raises(InputError, match="Unknown argument of a 'eta'"):
        Algorithm("a", "A", light(), {"eta": [0.5]}).check()


def test_a_plain_catboost_takes_tuples_as_the_docs_advise():
    quiet = {"iterations": 5, "verbose": False, "allow_writing_files": False, "thread_count": 1}
    plain = CatBoostClassifier(class_weights=(1, 5), **quiet)
    ours = uscboost.compare(X, Y, [plain], positive=1, folds=2, repeats=1).model
    assert ours.predict_proba(X) == pytest.approx(plain.fit(X, Y).predict_proba(X))
