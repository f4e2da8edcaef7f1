"""The real OpenML client, against a server of our own."""

import hashlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files

import arff
import numpy as np
import pytest
import yaml

from uscboost.cli.main import main
from uscboost.data.bundled import read_bundled
from uscboost.data.sources import DatasetSpec, load
from uscboost.errors import InputError

DESCRIPTION = """<oml:data_set_description xmlns:oml="http://openml.org/openml">
<oml:id>{id}</oml:id><oml:name>served</oml:name><oml:version>1</oml:version>
<oml:description>A table</oml:description><oml:format>ARFF</oml:format>
<oml:url>{root}/file/{id}</oml:url><oml:md5_checksum>{md5}</oml:md5_checksum>
<oml:default_target_attribute>{target}</oml:default_target_attribute>{extra}
</oml:data_set_description>"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, is_file = self.server, self.path.startswith("/file/")
        if server.fault == "down":
            return
        stalled = "stalled download" if is_file else "stalled"
        if server.fault in ("stalled", stalled) or not self.path.startswith(("/file/", "/api/")):
            server.released.wait()
            return
        body = server.table
        if not is_file:
            number, md5 = self.path.rpartition("/")[2], hashlib.md5(body).hexdigest()
            body = DESCRIPTION.format(id=number, md5=md5, **vars(server)).encode()
        elif server.fault == "truncated":
            body = body[: len(body) // 2]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CONFIG_HOME", "OPENML_CACHE_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("no_proxy", "*")
    import openml

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.root, server.extra = f"http://127.0.0.1:{server.server_port}", ""
        server.fault, server.released, server.target = "", threading.Event(), "Class"
        server.table = as_arff(read_bundled("haberman"))
        monkeypatch.setattr(openml.config, "server", f"{server.root}/api/v1/xml")
        monkeypatch.setattr(openml.config, "_root_cache_directory", tmp_path)
        monkeypatch.setattr(openml.config, "connection_n_retries", 1)
        before = set(threading.enumerate())
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.released.set()
        server.shutdown()
        for thread in set(threading.enumerate()) - before:  # while the client still points here
            thread.join(2)


def as_arff(frame):
    frame = frame.rename(columns={"class": "Class"})
    kinds = [
        (name, "REAL" if column.dtype.kind in "if" else [*column.dropna().unique(), "unused"])
        for name, column in frame.items()
    ]
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return arff.dumps({"relation": "served", "attributes": kinds, "data": rows}).encode()


def config_of(key):
    text = (files("uscboost.conf") / "datasets" / f"{key}.yaml").read_text()
    return DatasetSpec(**yaml.safe_load(text)[key])


AS_ON_OPENML = {
    "german": lambda frame: frame,
    "haberman": lambda frame: (
        frame.astype({"year": str, "class": str})
        .rename(columns={"year": "Patients_year_of_operation"})
        .replace({"class": {"survived": "1", "died": "2"}})
    ),
    "vowel_3": lambda frame: frame.assign(Speaker_Number="Andrew", Sex="Male"),
    "anneal_1_2": lambda frame: frame.mask(frame == "not_applicable"),
}


@pytest.mark.parametrize("key", AS_ON_OPENML)
def test_a_download_is_brought_to_the_form_of_the_bundled_copy(server, key):
    spec = config_of(key)
    server.table = as_arff(AS_ON_OPENML[key](read_bundled(spec.bundled)))
    theirs, ours = load(key, spec, "openml"), load(key, spec)
    assert theirs.notes == (f"From OpenML, dataset {spec.openml}.",)
    assert np.array_equal(theirs.features.astype(object), ours.features.astype(object))
    assert np.array_equal(theirs.labels, ours.labels)


def test_a_download_with_other_counts_is_refused(server):
    server.table = as_arff(read_bundled("haberman").head(300))
    with pytest.raises(InputError, match=r"should have 225 \+ 81 rows.*source=bundled"):
        load("haberman", config_of("haberman"), "openml")


@pytest.mark.parametrize("fault", ["down", "stalled", "stalled download", "truncated"])
def test_a_failing_server_gives_a_prompt_error_unless_the_cache_is_warm(server, fault):
    warm = load("data", DatasetSpec(openml=1))
    server.fault = fault
    assert load("data", DatasetSpec(openml=1)).checksum == warm.checksum
    started = time.monotonic()
    with pytest.raises(InputError, match=r"dataset 2 could not be fetched.*try again"):
        load("data", DatasetSpec(openml=2, timeout=0.3))
    assert time.monotonic() - started < 5


def test_a_truncated_download_is_not_kept(server):
    server.fault = "truncated"
    with pytest.raises(InputError, match="Checksum"):
        load("data", DatasetSpec(openml=1))
    server.fault = ""
    assert load("data", DatasetSpec(openml=1)).counts.tolist() == [225, 81]


def test_compare_takes_the_name_target_and_advice_from_openml(server, capsys):
    server.extra = "<oml:ignore_attribute>year</oml:ignore_attribute>"
    assert main(["compare", "openml:43", "cv.folds=90"]) == 2  # said before the folds are refused
    said = capsys.readouterr()
    assert said.out.startswith("served\n306 rows. Features: 2 numeric (age, positive_nodes)")
    assert "The positive class is 'died' (81)" in said.out
    assert "Dropped as OpenML advises: year." in said.out


def test_of_several_targets_one_is_asked_for_and_the_rest_are_dropped(server):
    server.target = "Class,positive_nodes"
    with pytest.raises(InputError, match=r"--target\. Choose from: Class, positive_nodes\."):
        load("data", DatasetSpec(openml=1))
    assert list(load("data", DatasetSpec(openml=1, target="Class")).features) == ["age", "year"]


def test_a_deactivated_dataset_has_a_note(server):
    server.extra = "<oml:status>deactivated</oml:status>"
    assert "lists this dataset as deactivated" in str(load("data", DatasetSpec(openml=1)).notes)


def test_a_cached_file_that_was_cut_at_a_line_end_is_refused(server, tmp_path):
    load("data", DatasetSpec(openml=1))
    (file,) = tmp_path.rglob("*.arff")
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:100]))
    with pytest.raises(InputError, match="checksum"):
        load("data", DatasetSpec(openml=1))


def test_the_arff_is_fetched_if_the_parquet_host_stalls(server):
    server.extra = f"<oml:parquet_url>{server.root}/bucket/dataset_1.pq</oml:parquet_url>"
    assert load("data", DatasetSpec(openml=1, timeout=1)).counts.tolist() == [225, 81]


def test_an_unknown_source_is_refused():
    with pytest.raises(InputError, match="Did you mean 'openml'"):
        load("pima", config_of("pima"), "opnml")
