"""The paper's datasets, as we read and completed them, and how a run is known to hold one."""

from dataclasses import replace
from typing import Any, NamedTuple

from uscboost.bench.results import COLUMNS, Results

NAMED = ("anneal_1_2", "vowel_3", "ecoli_5", "letter_2")
STAND_INS = ("pima", "german", "haberman", "vehicle_van", "segment_1", "glass_7")
TEN = (*STAND_INS, *NAMED)
# Other readings of a class number, with the dataset that each would replace.
ALTERNATIVES = {"ecoli_5_imu": "ecoli_5", "letter_2_a": "letter_2", "letter_2_d": "letter_2"}
MARKS = {
    "stand-in": ("†", "Our stand-in: our copy of the paper does not name six of its ten datasets."),
    "alternative": ("‡", "Another reading of a class number that the paper leaves ambiguous."),
}


class _Content(NamedTuple):
    checksum: str  # how it begins
    table: str
    counts: list[int]

    def matches(self, entry: dict[str, Any]) -> bool:
        """OpenML's copy has other names and another order, and so another checksum."""
        if entry["mirrored"]:
            return (entry["family"], entry["counts"]) == (self.table, self.counts)
        return bool(entry["checksum"].startswith(self.checksum))


CONTENTS = {
    "pima": _Content("c4fe28f30d514514", "pima", [500, 268]),
    "german": _Content("a258488073e673c6", "german", [700, 300]),
    "haberman": _Content("88eba3222cd68b30", "haberman", [225, 81]),
    "vehicle_van": _Content("b46188b8244e161c", "vehicle", [647, 199]),
    "segment_1": _Content("82f87187c65714fc", "segment", [1980, 330]),
    "glass_7": _Content("206b1e0edd4611f7", "glass", [185, 29]),
    "anneal_1_2": _Content("c333603e3fb41c1c", "anneal", [791, 107]),
    "vowel_3": _Content("f38304031dfed629", "vowel", [900, 90]),
    "ecoli_5": _Content("21250efdf0516888", "ecoli", [316, 20]),
    "letter_2": _Content("328aca913dd5841e", "letter", [19234, 766]),
    "ecoli_5_imu": _Content("303dccd175e73a5e", "ecoli", [301, 35]),
    "letter_2_a": _Content("714313000a014321", "letter", [19211, 789]),
    "letter_2_d": _Content("ef5b66be2cddc533", "letter", [19195, 805]),
}


def keys_in(results: Results) -> dict[str, str]:
    """For each of these datasets that the run holds, its key there. Names decide nothing."""
    found: dict[str, str] = {}
    for entry in results.run["datasets"]:
        for name, content in CONTENTS.items():
            if entry["key"] == entry["base"] and content.matches(entry):
                found.setdefault(name, entry["key"])
    return found


def papers_part(results: Results) -> Results:
    """The results on these datasets and their variants alone, under the names above."""
    names = {key: name for name, key in keys_in(results).items()}
    entries, keys = [], {}
    for entry in results.run["datasets"]:
        if base := names.get(entry["base"]):
            keys[entry["key"]] = base + entry["key"].removeprefix(entry["base"])
            entries.append(entry | {"key": keys[entry["key"]], "base": base})
    frames = {}
    for name in COLUMNS:
        frame = getattr(results, name)
        kept = frame[frame["dataset"].isin(keys)]
        frames[name] = kept.assign(dataset=kept["dataset"].map(keys))
    return replace(results, run=results.run | {"datasets": entries}, **frames)
