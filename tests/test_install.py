import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parent.parent
UV = shutil.which("uv", path=Path(sys.executable).parent)
PACKAGED = {"src/uscboost": "", "conf": "conf", "datasets": "datasets"}


@pytest.mark.skipif(
    not (UV and shutil.which("git")), reason="needs git, and the uv of `make setup`"
)
def test_runs_from_an_empty_folder_when_installed_from_a_git_url(tmp_path):
    """Installing builds a wheel, so this also shows that the wheel is whole."""
    source, site, empty = tmp_path / "source", tmp_path / "site", tmp_path / "empty"
    for folder in PACKAGED:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    author = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
    ]
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "All"]):
        subprocess.run(["git", *command], cwd=source, check=True, capture_output=True)
    install = [
        UV,
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-cache",
        "--no-index",
    ]
    install += ["--python", sys.executable, "--target", site, f"git+{source.as_uri()}"]
    subprocess.run(install, check=True, capture_output=True)

    for folder, place in PACKAGED.items():
        files = [file.relative_to(source / folder) for file in (source / folder).rglob("*")]
        assert [file for file in files if not (site / "uscboost" / place / file).exists()] == []

    empty.mkdir()
    command = "run datasets=[ecoli_5] algorithms=[balanced_bagging] cv.repeats=1 n_jobs=1 out=out"
    environment = os.environ | {"PYTHONPATH": str(site)}
    subprocess.run(
        [site / "bin/uscboost", *command.split()], cwd=empty, env=environment, check=True
    )
    assert "Ecoli_5" in (empty / "out/report.html").read_text(encoding="utf-8")
