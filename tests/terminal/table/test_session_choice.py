"""Opening the guided table on last week's session."""

import shutil
from pathlib import Path

import pytest

from tests.driving import ROOT
from tests.screen import Screen


@pytest.mark.parametrize("words", [(), ("play", "--session", "session.toml")])
def test_it_offers_the_next_night_and_every_command_then_follows_it(calculator, words):
    text = (ROOT / "tests" / "formats" / "session-1.toml").read_text(encoding="utf-8")
    year = text.partition("created = ")[2][:4]
    calculator.file.write_text(text.replace(f"= {year}-", "= 2020-"), encoding="utf-8")
    shutil.copy(calculator.file, "kept")
    with Screen(*words, rows=24) as screen:
        screen.answer("start the next night", "n")
        assert "Call back before any password reset" in screen.see("Any key").text
        screen.press(" ").see("Which game?")
    (shelved,) = Path().glob("session-*.toml")
    assert shelved.name.startswith("session-2020-")
    assert shelved.read_bytes() == Path("kept").read_bytes()
    assert calculator("note Hello")["recorded"] == 1
