"""Shared fixtures, and settings that keep the tests quick."""

import gc

import pytest

gc.set_threshold(100_000)  # as the command does, or collections keep scanning the imports


@pytest.fixture(autouse=True, scope="module")
def quick_pdf_fonts(request):
    """Embedding TrueType is half of a figure's time, so it is left to the tests in report/."""
    with pytest.MonkeyPatch.context() as patch:
        if request.path.parent.name != "report":
            from uscboost.report import drawing

            patch.setitem(drawing._STYLE, "pdf.fonttype", 3)
        yield


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
