import pytest

from uscboost.data.keel import load_keel
from uscboost.errors import InputError


def test_the_suite_is_split_by_family():
    development, test = load_keel("development"), load_keel("test")
    families = [{dataset.family for dataset in part} for part in (development, test)]
    assert (len(development), len(test)) == (60, 40)
    assert [len(part) for part in families] == [13, 12]
    assert not families[0] & families[1]
    assert all(5 <= data.counts[1] < data.counts[0] for data in development + test)


def test_sets_have_the_counts_and_types_that_keel_lists():
    sets = {data.key: data for data in load_keel(only=["yeast4", "car", "cleveland"])}
    assert sets.keys() == {
        "keel_yeast4",
        "keel_car-good",
        "keel_car-vgood",
        "keel_cleveland-0_vs_4",
    }
    assert sets["keel_yeast4"].counts.tolist() == [1433, 51]
    assert (sets["keel_car-good"].features.dtypes == "category").all()
    assert sets["keel_cleveland-0_vs_4"].features.isna().sum().sum() == 4


def test_an_unknown_set_is_refused_with_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'yeast'"):
        load_keel(only=["yaest"])
