import json
import threading
from pathlib import Path

import pytest

from uscboost.bench.folder import check_destination, destination, replacing
from uscboost.errors import InputError, RunStoppedError

RUN = {"format": 1, "datasets": [], "algorithms": [], "protocol": {}, "metric": "f1"}


def publish(out, complete=True, **files):
    with replacing(out, RUN | {"complete": complete}) as staging:
        for name, text in files.items():
            (staging / name).write_text(text)


def contents(out):
    return {file.name: file.read_text() for file in out.glob("[!.]*") if file.name != "run.json"}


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
    assert [file.read_text() for file in tmp_path.glob("[!.]*")] == ["mine"]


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


def test_two_runs_into_one_folder_take_turns(tmp_path):
    second = threading.Thread(target=publish, args=(tmp_path, False), kwargs={"folds": "2"})
    with replacing(tmp_path, RUN | {"complete": True}) as staging:
        (staging / "folds").write_text("1")
        second.start()
        second.join(0.3)  # time enough to do harm
        (staging / "timings").write_text("1")
    second.join()
    run = json.loads((tmp_path / "run.json").read_text())
    assert (contents(tmp_path), run["complete"], run["files"]) == ({"folds": "2"}, False, ["folds"])


def test_a_redrawing_does_not_go_over_a_newer_run(tmp_path):
    publish(tmp_path, folds="1")
    read = json.loads((tmp_path / "run.json").read_text())
    publish(tmp_path, complete=False, folds="2")
    with pytest.raises(RunStoppedError, match="Another run"), replacing(tmp_path, read, ["folds"]):
        pass


@pytest.mark.parametrize("moves", range(3))
def test_a_stop_between_two_files_mixes_no_runs(moves, tmp_path, monkeypatch):
    publish(tmp_path, folds="1", timings="1")
    left, move = iter(range(moves)), Path.replace

    def interrupted(file, target):
        if next(left, None) is None:
            raise KeyboardInterrupt
        move(file, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        publish(tmp_path, folds="2", timings="2")
    assert "1" not in contents(tmp_path).values()
    check_destination(tmp_path, ["run.json", "folds", "timings"])
