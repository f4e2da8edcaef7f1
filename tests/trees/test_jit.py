import numba

from uscboost.trees import jit


def test_a_kernel_still_compiles_where_no_cache_can_be_written(monkeypatch):
    monkeypatch.setattr(numba.core.caching.CacheImpl, "_locator_classes", [])
    assert jit.kernel(lambda x: x + 1)(1) == 2


def test_compiling_tells_the_user_once(monkeypatch, capsys):
    monkeypatch.setattr(jit._NOTICE, "shown", False)
    for _ in range(2):
        numba.njit(eval("lambda x: x", {"__name__": "uscboost.trees.cart"}))(1)
    assert capsys.readouterr().err.count("compiling the trees") == 1
