"""What is kept of a hex game: its log, its corrections, its report and its saved positions."""

import shutil
from pathlib import Path

import pytest

from referee.core.chapters import Play
from referee.engine.rulebook import house_rules
from referee.games.hex.game import GAME
from referee.session.finding import find_session
from tests.driving import ROOT, pick
from tests.games.hex.positions import random_game, scenario

FORMATS = ROOT / "tests" / "formats"


def numbers(night, name):
    return [event["n"] for event in night(["log", name])["events"]]


def test_the_log_follows_tiles_sides_and_units(night):
    night(scenario("red tank C2", "blue recon C4", "red sapper F1"))
    night("hex move F1 F2", "hex attack C2 C4 --via C3", "hex adjust blue --money 5")
    assert numbers(night, "c3") == [1, 3]
    assert numbers(night, "Blue Recon C4") == [1, 3]
    assert numbers(night, "blue") == [1, 3, 4]
    assert numbers(night, "red") == [1, 2, 3]
    assert "Blue Recon → Red Tank" in night.text("log C4")
    assert night("hex show --at 2")["units"]["C4"]["side"] == "blue"


def test_an_undo_resets_the_table_in_the_rulings_words(night):
    night(scenario("red tank C3", "blue tank C4"))
    ruled = {change["label"] for change in night("hex attack C3 C4")["changes"]}
    assert ruled <= {change["label"] for change in night("undo")["changes"]}
    night("hex adjust C4 --remove")
    assert "health 10, supply 3" in night.text("undo")


def test_adjust_adds_to_every_number_even_after_the_end(night):
    night(scenario("red tank C3"), "hex end")
    night("hex adjust C3 --health-by -3 --supply-by -1 --moves-by 1", "hex adjust --turn-by 2")
    found = night("hex show")
    assert pick(found["units"]["C3"], "health", "supply", "moves") == (7, 2, 3)
    assert pick(found, "turn", "over") == (3, True)
    assert "hex.tank.health" in night.fails("hex adjust C3 --health-by 4")
    night.fails("hex adjust C3 --supply-by -3")
    night.fails("hex adjust --turn-by -3")
    assert night("hex adjust C3 --health-by -7", "hex show")["units"] == {}
    assert night("verify")["disagreements"] == []


def test_the_report_puts_a_note_beside_its_event(night):
    night(scenario("red tank C3"), "hex move C3 C4 --note Bold", "hex fight tank recon --note Side")
    lines = night.text("report --format md").splitlines()
    assert any("moves to C4" in line and "Bold" in line for line in lines)
    assert any("Recon is destroyed" in line and "Side" in line for line in lines)


def test_a_season_is_told_who_won(night):
    def record():
        history = find_session().history
        moments = list(history.in_force().moments())
        return GAME.record(Play(moments, house_rules("hex", history.state, {})))

    night("rules set hex.last_turn=1", scenario("red tank C3"), "hex end-turn")
    assert (record().result, record().winner) == ("Hex: Trial, unfinished.", None)
    night("hex end-turn")
    assert (record().result, record().winner) == ("Hex: Trial, red wins.", "Red")


def test_a_session_of_the_first_release_verifies_and_can_be_asked(calculator):
    shutil.copy(FORMATS / "session-1-hex.toml", calculator.file)
    assert calculator("verify")["disagreements"] == []
    assert numbers(calculator, "C3") == [1, 6]


def reopened(night):
    before = night("hex show -o position.toml")
    night("hex start position.toml --again")
    after = night("hex show")
    keys = ("name", "turn", "to_play", "money", "owners", "buildings", "units", "orders")
    keys += ("demolishing", "facing", "terrain")
    assert pick(after, *keys) == pick(before, *keys)
    return before


@pytest.mark.parametrize("length", [0, 45, 90])
def test_a_saved_position_opens_as_it_stood(night, length):
    orders, _ = random_game(1, "skirmish")
    night("hex start skirmish", *(["hex", *order] for order in orders[:length]))
    assert reopened(night)["reminders"] == []
    assert night("verify")["disagreements"] == []


def test_a_saved_position_keeps_a_captured_base_works_and_spent_actions(night):
    night("hex start skirmish", "hex build factory B3", "hex attack D3 E3", "hex react B2")
    night("hex adjust C5 --owner red --building battery", "hex demolish C5")
    night("hex adjust A3 --owner blue")
    found = reopened(night)
    assert pick(found, "orders", "demolishing") == ({"B3": "factory"}, {"C5": "battery"})
    night.forbids("hex attack D3 E3", "H14")
    night.forbids("hex buy tank A3", "HR15")


def test_a_saved_position_says_what_it_cannot_hold_and_spares_a_session(night):
    night("hex start skirmish", "rules set hex.cover=2", "hex end")
    assert "Would write" in night.text("hex show -o position.toml --dry-run")
    assert not Path("position.toml").exists()
    rules, result = reopened(night)["reminders"]
    assert ("hex.cover" in rules, "no result" in result) == (True, True)
    shutil.copy(night.file, "other.toml")
    for name in ("session.toml", "other.toml"):
        night.fails(f"hex show -o {name} --session session.toml")
    assert Path("other.toml").read_bytes() == night.content()


def test_the_frozen_saved_position_opens(night):
    found = night(["hex", "start", str(FORMATS / "scenario-1-position.toml")])
    assert pick(found, "to_play", "money") == ("blue", {"red": 70, "blue": 170})


@pytest.mark.parametrize(
    ("units", "more", "named"),
    [
        ([], "turn = 0", "`turn`"),
        ([], 'to_play = "green"', "`to_play`"),
        ([], 'turn_begun = "soon"', "`turn_begun`"),
        ([], 'bases = { red = "B2" }', "B2"),
        ([], 'orders = { B2 = "factory" }', "only a city"),
        ([], 'demolishing = ["B2"]', "no building"),
        (["red tank C3 armed=true"], "", "`facing`"),
        (['red tank C3 done="flown"'], "", "`done`"),
        (["red tank C3 health=11"], "", "hex.tank.health"),
    ],
)
def test_a_bad_position_names_its_fault(night, units, more, named):
    assert named in night.fails(scenario(*units, more=more))
