import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from j48_cases import CASES, load_case
from uscboost import C45Classifier

FIXTURES = Path(__file__).parent.parent / "fixtures/j48"
J48_LINE = re.compile(r"((?:\|   )*)(\S+) (<=|>|=) ([^:\s]+)(?:: \S+ \(([\d.]+)/?([\d.]*)\))?")


def branches(model, X, index=0, depth=0):
    """Our tree in the order, and with the fields, in which J48 prints one."""
    node = model.tree_.nodes[index]
    name = X.columns[node["feature"]]
    for branch in range(node["n_children"]):
        child = node["first_child"] + branch
        if node["nominal"]:
            test = ("=", X[name].cat.categories[branch])
        else:
            test = (["<=", ">"][branch], node["threshold"])
        counts = model.tree_.counts[child]
        is_leaf = not model.tree_.nodes[child]["n_children"]
        yield depth, name, *test, (counts.sum(), counts.sum() - counts.max()) if is_leaf else None
        yield from branches(model, X, child, depth + 1)


@pytest.mark.parametrize("case", CASES)
def test_grows_the_tree_that_j48_grows(case):
    X, y, weights = load_case(case)
    model = C45Classifier(confidence=None if "unpruned" in case else 0.25).fit(X, y, weights)
    summary, *lines = (FIXTURES / f"{case}.txt").read_text().splitlines()
    lines = [line for line in lines if not line.startswith(":")]  # a tree of one leaf

    for ours, line in zip(branches(model, X), lines, strict=True):
        bars, name, relation, value, weight, errors = J48_LINE.fullmatch(line).groups()
        value = value if relation == "=" else pytest.approx(float(value), rel=1e-6, abs=1e-6)
        leaf = weight and pytest.approx((float(weight), float(errors or 0)), abs=0.0051)
        assert ours == (len(bars) // 4, name, relation, value, leaf)

    right, deviation = map(float, re.findall(r"[\d.]+", summary))
    gaps = np.abs(model.predict_proba(X) - (y.to_numpy()[:, None] == model.classes_))
    assert weights[model.predict(X) == y].sum() == pytest.approx(right, abs=1e-3)
    assert np.average(gaps.mean(axis=1), weights=weights) == pytest.approx(deviation, abs=1e-4)


@pytest.mark.parametrize(
    ("case", "expected"), [("pima", (20, 39, 646)), ("german-declared", (103, 140, 855))]
)
def test_gives_the_well_known_j48_counts(case, expected):
    X, y, _ = load_case(case)
    model = C45Classifier().fit(X, y)
    assert (model.get_n_leaves(), len(model.tree_.nodes), (model.predict(X) == y).sum()) == expected


def test_missing_and_unseen_values_blend_the_branches_by_weight():
    X = pd.DataFrame({"sky": ["sun"] * 6 + ["rain"] * 2})
    model = C45Classifier().fit(X, [1] * 6 + [0] * 2)
    proba = model.predict_proba(pd.DataFrame({"sky": [None, "hail", "rain"]}))
    assert proba[:, 1].tolist() == [0.75, 0.75, 0.0]


def test_the_scale_of_the_weights_does_not_matter():
    X, y, weights = load_case("glass-weights")
    small, large = (C45Classifier().fit(X, y, weights * scale) for scale in (1e-9, 1e9))
    np.testing.assert_allclose(small.predict_proba(X), large.predict_proba(X))


def test_stops_at_the_depth_limit():
    X, y, _ = load_case("vehicle")
    assert max(depth for depth, *_ in branches(C45Classifier(3).fit(X, y), X)) == 2


def test_a_tree_with_more_nodes_than_rows_still_grows():
    rng = np.random.default_rng(0)
    letters = pd.CategoricalDtype(list("abcdefghijklmnopqrstuvwxyz"))
    X = pd.DataFrame(rng.choice(["a", "b"], (256, 12))).astype(letters)
    y = rng.integers(2, size=256)
    model = C45Classifier(confidence=None, min_leaf_weight=1).fit(X, y)
    assert model.get_n_leaves() > 1000
    assert model.score(X, y) > 0.9


@pytest.mark.parametrize("seed", range(30))
def test_pruning_takes_its_shortcut_for_data_without_gaps_to_the_same_tree(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(30, size=(400, 3)).astype(float)
    y = (X[:, 0] // 4 + X[:, 1] // 9 + (rng.random(400) < 0.25)) % 2
    weights = rng.random(400)
    # A column of gaps splits nothing, and turns the shortcut off.
    short, long = (
        C45Classifier().fit(np.c_[X, np.full(400, extra)], y, weights) for extra in (0, np.nan)
    )
    assert short.tree_.nodes.tolist() == long.tree_.nodes.tolist()
