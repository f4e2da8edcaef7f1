import re
from pathlib import Path

import pytest

from uscboost.bench import registry
from uscboost.cli.main import main
from uscboost.data.sources import DatasetSpec, load
from uscboost.paper.datasets import CONTENTS

QUICK = "algorithms=[adaboost,uscboost] cv.folds=2 cv.repeats=1 n_jobs=1 cache=null out=out".split()

pytestmark = pytest.mark.usefixtures("empty_folder")


@pytest.mark.parametrize("key", CONTENTS)
def test_each_bundled_dataset_is_known_as_itself_and_as_no_other(key):
    entry = load("any name", DatasetSpec(**registry.read(f"datasets/{key}")[key])).describe()
    for copy in (entry, entry | {"checksum": "other", "mirrored": True}):
        assert [name for name, content in CONTENTS.items() if content.matches(copy)] == [key]


def test_a_claim_follows_the_content_and_not_the_key():
    swapped = "datasets.letter_2.bundled=pima datasets.letter_2.positive=[tested_positive]"
    assert main(["run", "datasets=[letter_2]", *swapped.split(), *QUICK]) == 0
    assert "Measured:" not in Path("out/claims.md").read_text(encoding="utf-8")
    swapped = "datasets.pima.bundled=letter datasets.pima.positive=[B]"
    assert main(["run", "datasets=[pima]", *swapped.split(), *QUICK]) == 0
    assert "Measured: On pima it is −" in Path("out/claims.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "command",
    [
        "compare {table} --target class rows=[100] noise=[0.2]",
        "run datasets=[keel] datasets.keel.only=[glass0] rows=[100]",
    ],
)
def test_other_data_hears_nothing_of_the_paper(command, capsys):
    table = Path(__file__).parent.parent.parent / "datasets/haberman.csv"
    assert main([*(word.format(table=table) for word in command.split()), *QUICK]) == 0
    assert "paper's" not in capsys.readouterr().out
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "claim" not in re.sub(r"base64,[\w+/=]*", "", page)  # a figure can spell it by chance
    assert not Path("out/claims.md").exists()
