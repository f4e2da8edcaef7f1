"""help() must be enough to use each public name, and docs/api.md must list them as they are."""

import inspect
from pathlib import Path

import pytest
from numpydoc.docscrape import NumpyDocString
from numpydoc.validate import validate

import uscboost

OPTIONAL = {"GL01", "ES01", "SA01", "EX01"}  # a blank first line, more summary, See Also, Examples
API_PAGE = (Path(__file__).parent.parent / "docs/api.md").read_text(encoding="utf-8")


def faults(path, allowed=OPTIONAL):
    return [text for code, text in validate(path)["errors"] if code not in allowed]


@pytest.mark.parametrize("name", uscboost.__all__)
def test_a_public_name_meets_numpydoc(name):
    public = getattr(uscboost, name)
    if name == "Comparison":  # which only compare makes
        assert faults("uscboost.Comparison", OPTIONAL | {"PR01"}) == []
        described = NumpyDocString(inspect.getdoc(public))["Attributes"]
        assert {each.name for each in described} >= {
            field for field in public.__dataclass_fields__ if not field.startswith("_")
        }
    else:
        assert faults(f"uscboost.{name}", OPTIONAL - {"EX01"}) == []
    for method, function in inspect.getmembers(public, inspect.isfunction):
        if not method.startswith("_") and function.__module__.startswith("uscboost."):
            assert faults(f"uscboost.{name}.{method}") == []


@pytest.mark.parametrize("name", sorted(set(uscboost.__all__) - {"Comparison"}))
def test_the_docstring_and_the_page_give_every_argument_with_its_default(name):
    public = getattr(uscboost, name)
    described = {p.name: p.type for p in NumpyDocString(inspect.getdoc(public))["Parameters"]}
    (row,) = [line for line in API_PAGE.splitlines() if line.startswith(f"| `{name}`")]
    for parameter in inspect.signature(public).parameters.values():
        if parameter.default is not parameter.empty:
            default = repr(parameter.default).replace("'", '"')
            assert described[parameter.name].endswith(f"default={default}")
            shared = parameter.name in ("estimator", "n_estimators", "pos_label", "random_state")
            assert f"`{parameter.name}={default}`" in (API_PAGE if shared else row)
