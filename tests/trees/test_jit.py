import numba
import pytest
from numba.core.caching import IndexDataCacheFile

from uscboost.trees import jit


@pytest.fixture
def new_kernel(tmp_path, monkeypatch):
    """Make a kernel as a new process would. What it adds is compiled in, unseen by the cache."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    path = tmp_path / "kernels.py"

    def make(adds=0, remark=""):
        source = f"def code(option):\n    return ADDS + (1 if option is None else 2)\n{remark}"
        if not path.exists() or path.read_text() != source:
            path.write_text(source)
        names = {"__name__": __name__, "ADDS": adds}
        exec(compile(source, path, "exec"), names)
        return jit.kernel(names["code"])

    return make


def race(kernel, option):
    """Compile as a worker that found no index, and has written its own but not yet the code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(IndexDataCacheFile, "_load_index", lambda *_: {})
        patch.setattr(IndexDataCacheFile, "_save_data", lambda *_: None)
        kernel(option)


def test_each_signature_is_loaded_from_disk(new_kernel):
    first = new_kernel()
    assert (first(None), first(True)) == (1, 2)
    later = new_kernel(adds=10)
    assert (later(True), later(None)) == (2, 1)


def test_workers_that_compile_at_once_do_not_swap_signatures(new_kernel):
    assert new_kernel()(None) == 1
    race(new_kernel(), True)
    assert new_kernel()(True) == 2


def test_a_worker_does_not_load_the_code_of_another_numba(new_kernel, monkeypatch):
    assert new_kernel()(None) == 1
    monkeypatch.setattr(numba, "__version__", "0.0.1")
    race(new_kernel(adds=10), None)
    assert new_kernel(adds=10)(None) == 11


def test_a_worker_does_not_load_the_code_from_before_an_edit(new_kernel):
    assert new_kernel()(None) == 1
    race(new_kernel(adds=10, remark="# edited"), None)
    assert new_kernel(adds=10, remark="# edited")(None) == 11


def test_a_changed_helper_in_another_file_compiles_a_kernel_anew(new_kernel, monkeypatch):
    assert new_kernel()(None) == 1
    monkeypatch.setattr(jit, "_EDITION", "changed")
    assert new_kernel(adds=10)(None) == 11


def test_a_kernel_still_compiles_where_no_cache_can_be_written(monkeypatch):
    monkeypatch.setattr(numba.core.caching.CacheImpl, "_locator_classes", [])
    assert jit.kernel(lambda x: x + 1)(1) == 2


def test_compiling_tells_the_user_once(monkeypatch, capsys):
    monkeypatch.setattr(jit._NOTICE, "shown", False)
    for _ in range(2):
        numba.njit(eval("lambda x: x", {"__name__": "uscboost.trees.cart"}))(1)
    assert capsys.readouterr().err.count("compiling the trees") == 1
