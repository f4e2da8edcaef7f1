"""What users do with a model, besides predicting."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

import uscboost

rng = np.random.default_rng(0)
KINDS = np.arange(300) % 6 // 2
X = pd.DataFrame({"size": rng.normal(KINDS), "age": rng.normal(size=300)})
WORDS = np.array(["ok", "late", "fraud"])[KINDS]


def saved(y, **arguments):
    return uscboost.compare(X, y, [LogisticRegression()], repeats=1, **arguments).model


@pytest.mark.parametrize(
    ("y", "positive", "again"),
    [
        (WORDS, ["fraud"], WORDS),
        (WORDS, ["fraud", "late"], WORDS),
        (WORDS, ["fraud"], np.where(KINDS == 2, "fraud", "not fraud")),
        (KINDS, [2], KINDS),
        (KINDS, [1, 2], KINDS.astype(float)),
        (KINDS // 2, [1], KINDS == 2),
    ],
)
def test_a_model_fitted_again_knows_which_labels_are_positive(y, positive, again):
    model = clone(saved(y, positive=positive)).fit(X, again)
    peer = LogisticRegression().fit(X, np.isin(y, positive))
    name = model[-1].labels[1]
    assert (model.predict(X) == name).tolist() == peer.predict(X).tolist()
    place = model.classes_.tolist().index(name)
    assert model.predict_proba(X)[:, place] == pytest.approx(peer.predict_proba(X)[:, 1])


@pytest.mark.parametrize(
    ("y", "positive", "again", "cause"),
    [
        (KINDS // 2, None, KINDS // 2 + 1, "Unknown class '2'"),
        (WORDS, ["fraud", "late"], np.where(X["age"] > 1, "lost", WORDS), "Unknown class 'lost'"),
        (WORDS, None, np.where(X["age"] > 1, "lost", WORDS), "Unknown class 'lost'"),
        (WORDS, "fraud", KINDS, "Every label counts as 'not fraud'"),
        (WORDS, "fraud", [None, *WORDS[1:]], "Rows without one: 1"),
    ],
)
def test_a_model_is_not_fitted_again_on_labels_that_it_cannot_name(y, positive, again, cause):
    with pytest.raises(ValueError, match=cause):
        saved(y, positive=positive).fit(X, again)
