import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import parametrize_with_checks

from helpers import ESTIMATORS, TREES
from uscboost import AdaBoostClassifier, AdaCostClassifier, C45Classifier, CARTClassifier


def unmeetable_checks(estimator):
    if type(estimator) in (CARTClassifier, AdaBoostClassifier, AdaCostClassifier):
        return {}
    if type(estimator) is C45Classifier:
        reason = "C4.5 scales weights to sum to the number of rows, which repeating rows changes."
    else:
        reason = "Resampling draws rows, and a row repeated three times has three chances."
    return {"check_sample_weight_equivalence_on_dense_data": reason}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.filterwarnings("ignore:invalid value encountered in cast")
@parametrize_with_checks([kind() for kind in ESTIMATORS], expected_failed_checks=unmeetable_checks)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize(
    ("column", "message"),
    [
        ([1.0, np.inf], "Column 'x' holds infinity"),
        ([1.0, 1e300], "too large for float32"),
        (pd.to_datetime(["2020-01-01", "2021-01-01"]), "Column 'x' holds dates"),
    ],
)
def test_an_unusable_column_is_named(tree, column, message):
    with pytest.raises(ValueError, match=message):
        tree().fit(pd.DataFrame({"x": column}), [0, 1])


def test_text_in_a_column_that_was_numeric_is_named():
    model = CARTClassifier().fit(pd.DataFrame({"age": [1, 2]}), [0, 1])
    with pytest.raises(ValueError, match="Column 'age' must hold numbers"):
        model.predict(pd.DataFrame({"age": ["old"]}))


def test_the_classifiers_import_nothing_of_the_harness():
    code = (
        "import sys, uscboost; uscboost.USCBoostClassifier; "
        "print({'hydra', 'matplotlib', 'openml'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("kind", [CARTClassifier, AdaBoostClassifier])
def test_a_refit_that_fails_leaves_no_old_model_behind(kind):
    model = kind().fit(np.eye(4), [0, 0, 0, 1])
    with pytest.raises(ValueError, match="inconsistent"):
        model.fit(np.eye(2), [0, 0, 1])
    with pytest.raises(NotFittedError):
        model.predict(np.eye(2))
