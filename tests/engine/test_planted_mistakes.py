"""Slips that are easy to make must be type errors."""

import re
from pathlib import Path

import pytest

from referee.engine import rulebook
from referee.games.hex import keys as hex_keys
from referee.games.quiz import keys as quiz_keys
from referee.games.situation import keys as situation_keys
from referee.games.strike import keys as strike_keys
from tests.driving import ROOT, keys_in

PLANTED = """
from referee.core.fields import Inputs
from referee.core.form import Form
from referee.games.hex import keys
from referee.games.hex.rules.combat import Fighter
from referee.games.hex.rules.movement import mark
from referee.games.hex.state import Unit
from referee.games.quiz.participants import SURGE
from referee.games.quiz.state import QUIZ, QuizState
from referee.games.strike.state import STRIKE

def sound(form: Form, inputs: Inputs, unit: Unit, fighter: Fighter) -> None:
    form.rules[keys.MONEY_CAP]
    table: QuizState | None = form.section(QUIZ)
    form.value(SURGE, 0)
    inputs.get(SURGE)
    print(unit.get("reaction") == "self-destruct", fighter.reaction == "self-destruct")
    mark(unit, "acted")

def planted(form: Form, inputs: Inputs, unit: Unit, fighter: Fighter) -> None:
    form.rules["money_cpa"]  # wrong
    form.rules[keys.MONEY_CPA]  # wrong
    table: QuizState | None = form.section(STRIKE)  # wrong
    form.value(SURGE, "none")  # wrong
    inputs.get("moneyby")  # wrong
    print(unit.get("reaction") == "selfdestruct")  # wrong
    print(fighter.reaction == "selfdestruct")  # wrong
    mark(unit, "atced")  # wrong
"""


def test_mypy_catches_each_planted_mistake(monkeypatch):
    mypy = pytest.importorskip("mypy.api")
    planted = Path("planted.py").resolve()
    planted.write_text(PLANTED, encoding="utf-8")
    monkeypatch.chdir(ROOT)
    report, _, _ = mypy.run([str(planted)])
    caught = {int(line) for line in re.findall(r"planted\.py:(\d+): error", report)}
    lines = enumerate(PLANTED.splitlines(), 1)
    assert caught == {number for number, line in lines if line.endswith("# wrong")}, report


@pytest.mark.parametrize(
    ("game", "keys"),
    [
        ("situation", situation_keys),
        ("strike", strike_keys),
        ("quiz", quiz_keys),
        ("hex", hex_keys),
    ],
)
def test_the_typed_keys_are_those_of_the_rulebook(game, keys):
    defaults = rulebook.defaults(game)
    assert {key.name: key.read(defaults[key.name]) for key in keys_in(keys)} == defaults
