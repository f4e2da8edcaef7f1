import pytest

from uscboost.bench.folder import check_destination, destination, replacing
from uscboost.errors import InputError

RUN = {"format": 1, "datasets": [], "algorithms": [], "protocol": {}, "metric": "f1"}


def publish(out, complete=True, **files):
    with replacing(out, RUN | {"complete": complete}) as staging:
        for name, text in files.items():
            (staging / name).write_text(text)


def contents(out):
    return {file.name: file.read_text() for file in out.iterdir() if file.name != "run.json"}


def test_a_new_run_replaces_our_files_and_leaves_the_users(tmp_path):
    publish(tmp_path, folds="1", noise="1")
    (tmp_path / "notes").write_text("mine")
    publish(tmp_path, folds="2")
    assert contents(tmp_path) == {"folds": "2", "notes": "mine"}


@pytest.mark.parametrize("name", ["config.yaml", "run.json"])
def test_a_users_file_with_one_of_our_names_is_never_overwritten(name, tmp_path):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        check_destination(tmp_path, ["config.yaml", "run.json"])
    with pytest.raises(InputError, match="would be overwritten"):
        publish(tmp_path, **{"config.yaml": "ours"})
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_incomplete_results_replace_only_incomplete_ones(tmp_path):
    publish(tmp_path, complete=False)
    assert destination(tmp_path, complete=False) == tmp_path
    publish(tmp_path, complete=True)
    assert destination(tmp_path, complete=False) == tmp_path / "incomplete"
    assert destination(tmp_path, complete=True) == tmp_path


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="not a writable folder"):
        check_destination(tmp_path / "file/below", [])
