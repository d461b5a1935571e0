"""The package as users get it, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.driving import ROOT, not_on_windows


def call(*words, **more):
    return subprocess.run(
        list(map(str, words)), check=True, capture_output=True, text=True, **more
    ).stdout


def sources(folder):
    return {
        path.relative_to(folder)
        for path in folder.rglob("*")
        if path.suffix in (".py", ".toml", ".jinja")
    }


@not_on_windows("bin/referee script")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_rules_a_strike_by_card_name_and_records_it(tmp_path, source):
    copy, target, pip = tmp_path / "copy", tmp_path / "target", (sys.executable, "-m", "pip")
    for folder in ("referee", "data"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    if source == "wheel":
        call(*pip, "wheel", "--no-deps", "-w", tmp_path, copy)
        (wanted,) = tmp_path.glob("*.whl")
    else:
        for words in ("init", "add .", "-c user.name=T -c user.email=t@example.org commit -m Copy"):
            call("git", *words.split(), cwd=copy)
        wanted = f"git+{copy.as_uri()}"
    call(*pip, "install", "--no-deps", "--target", target, wanted)
    shipped = sources(ROOT / "referee") | {"data" / path for path in sources(ROOT / "data")}
    assert sources(target / "referee") == shipped

    # -S leaves out the checkout's own editable install; its dependencies are still wanted.
    libraries = [entry for entry in sys.path if Path(entry).name == "site-packages"]
    apart = {"env": os.environ | {"PYTHONPATH": os.pathsep.join([str(target), *libraries])}}
    referee = (sys.executable, "-S", target / "bin" / "referee")
    call(*referee, "new", **apart)
    assert "200 K" in call(*referee, "strike", "resolve", "Federal Ranger", "reactor", **apart)
    assert 'kind = "strike.resolve"' in Path("session.toml").read_text()


def test_a_clone_finds_its_data_without_an_editable_install():
    """Python looks in the current folder first, so there a plain install is passed over."""
    libraries = [entry for entry in sys.path if Path(entry).name == "site-packages"]
    apart = os.environ | {"PYTHONPATH": os.pathsep.join(libraries)}
    program = "import referee.api, referee.files.toml as b; print(b.shipped('rules/quiz')['title'])"
    assert call(sys.executable, "-S", "-c", program, cwd=ROOT, env=apart) == "Quiz combat\n"
