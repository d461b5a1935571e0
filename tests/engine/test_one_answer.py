"""A command gives one answer, however it is run."""

import ast
import shlex
from pathlib import Path

from referee.commands.catalog import CATALOG
from referee.core.command import Command
from referee.core.fields import Prompt
from referee.engine.requests import FrontEnd
from referee.engine.walkthrough import Walkthrough
from referee.session.store import Session
from referee.terminal import grammar
from tests.driving import ROOT, run

NIGHT = """
situation roll 5 11
situation roll 10 8
situation start --again --exercise ransomware
situation choose "Ring back"
situation inject --text "A journalist rings"
situation buy defenders "Call-back rule"
situation plan --attacker-plan Phish
situation reveal
situation seal defenders Wait
situation roll 9 12
situation debrief "We rushed"
situation finding --rating good
situation adjust attackers --by 5
situation end
situation start
strike start Ann Bo
strike deploy Ann "ranger atk=2 hp=3"
strike deploy Bo "watchman atk=1 hp=4"
strike equip ranger "hacking device"
strike shift
strike shift
strike resolve ranger watchman
strike adjust Ann --heat-by 50
strike base-load Ann --heat 100
strike card "Senior Guard atk=2 hp=4"
strike lockdown Ann
strike end
quiz start Ann Bo --difficulty junior --unit Ann=Security --unit Bo=Backend --starter
quiz class Frontend
quiz player Cy
quiz unit Cy QA
quiz attack ann bo --own-questions --hex-tier 2 --answers y,n,n
quiz attack ann bo --own-questions --answers y,n,y
quiz turn
quiz adjust Ann --bp-by 2
quiz base bo cy --own-questions --answers n
quiz end
hex start skirmish
hex attack D3 E3
hex fight tank infantry
hex end-turn
hex adjust red --money-by 5
hex end
note Pizza
"""


def enter(prompt):
    """What Enter gives."""
    usual = prompt.default if prompt.suggested is None else prompt.suggested
    return prompt.options[0].value if usual is None else usual


def test_enter_at_each_prompt_records_what_no_ask_records(night):
    assert run("new --session asked.toml").status == 0
    for line in NIGHT.strip().splitlines():
        night(f"{line} --no-ask")
        request = grammar.parse(CATALOG, shlex.split(line))
        walk = Walkthrough(FrontEnd(CATALOG), Session(Path("asked.toml")), request)
        step = walk.step()
        while isinstance(step, Prompt):
            step = walk.answer(enter(step))
        asked, scripted = (
            Session(Path(file)).history.events[-1] for file in ("asked.toml", night.file)
        )
        assert asked | {"at": 0} == scripted | {"at": 0}, line


def test_no_game_reaches_into_a_form_to_learn_how_it_is_being_run():
    trees = (ast.parse(file.read_bytes()) for file in (ROOT / "referee/games").rglob("*.py"))
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Attribute) and node.attr.startswith("_"):
            assert ast.unparse(node.value).rpartition(".")[2] not in ("form", "_form")
        if isinstance(node, ast.ImportFrom):
            assert not {"Given", "Missing", "ACCEPTED", "WANTED"} & {
                each.name for each in node.names
            }


def test_every_ruling_takes_only_a_table_and_inputs():
    for command in CATALOG.everything():
        if isinstance(command, Command):
            assert list(command.run.__code__.co_varnames[:2]) == ["table", "inputs"], command.kind
