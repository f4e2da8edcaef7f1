import pytest

from uscboost.cli.compose import Composer, to_values
from uscboost.cli.settings import read_settings
from uscboost.data import bundled
from uscboost.errors import InputError

COUNTS = {  # rows, features, nominal features, minority rows
    "pima": (768, 8, 0, 268),
    "german": (1000, 20, 13, 300),
    "haberman": (306, 3, 0, 81),
    "vehicle_van": (846, 18, 0, 199),
    "segment_1": (2310, 19, 0, 330),
    "glass_7": (214, 9, 0, 29),
    "anneal_1_2": (898, 38, 32, 107),
    "vowel_3": (990, 10, 0, 90),
    "ecoli_5": (336, 7, 0, 20),
    "letter_2": (20000, 16, 0, 766),
    "ecoli_5_imu": (336, 7, 0, 35),
    "letter_2_a": (20000, 16, 0, 789),
    "letter_2_d": (20000, 16, 0, 805),
}


def test_each_config_gives_the_counts_that_uci_describes():
    config = Composer().compose([f"datasets=[{','.join(COUNTS)}]"])
    datasets = read_settings(to_values(config)).study.datasets
    found = {
        d.key: (*d.features.shape, (d.features.dtypes == "category").sum(), d.labels.sum())
        for d in datasets
    }
    assert found == COUNTS
    assert not any(dataset.features.isna().any(axis=None) for dataset in datasets)


def test_a_changed_file_is_refused(monkeypatch):
    monkeypatch.setattr(bundled, "_checksums", lambda: {"pima.csv": "0" * 64})
    with pytest.raises(InputError, match="does not match its checksum"):
        bundled.read_bundled("pima")
