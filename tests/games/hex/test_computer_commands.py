"""Playing against the computer: its orders are ordinary events, saved and undone together."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from referee.commands.catalog import CATALOG
from referee.engine.requests import FrontEnd, Request
from referee.engine.rulebook import house_rules
from referee.engine.walkthrough import Done, Walkthrough
from referee.files import disk
from referee.games.hex import computer
from referee.games.hex.game import GAME
from referee.games.hex.state import orders_as_they_come
from referee.session.store import Session
from tests.driving import ROOT, pick
from tests.games.hex.positions import scenario

AGAINST = "hex start skirmish --computer blue --seed 1"


def by_computer(night):
    return [event for event in night.events() if event.get("by") == "computer"]


def game(night):
    return Session(night.file).state["hex"]


def verifies(night):
    return night("verify")["disagreements"] == []


def walk(night, kind, **given):
    opened = Walkthrough(FrontEnd(CATALOG), Session(night.file), Request(CATALOG[kind], given))
    opened.step()
    return opened


def plans(monkeypatch, *orders):
    turn = [*(tuple(order.split()) for order in orders), ("end-turn",)]
    monkeypatch.setattr(computer, "plan_turn", lambda board, level, seed: list(turn))


def test_end_turn_describes_the_persons_own_and_gains_the_reply(night):
    alone = night("hex start skirmish", "hex end-turn")
    found = night(f"{AGAINST} --again", "hex end-turn")
    own = ("turn", "to_play", "money", "captured", "changes")
    assert pick(found, *own) == pick(alone, *own)
    assert (alone["computer"], found["computer"][-1], found["recorded"]) == ([], ["end-turn"], 4)
    kinds = [f"hex.{order[0]}" for order in found["computer"]]
    assert [event["kind"] for event in by_computer(night)] == kinds
    assert pick(night("hex show"), "turn", "to_play", "computer_side") == (2, "red", "blue")


def test_its_orders_given_by_hand_make_the_same_position(night):
    reply = night(AGAINST, "hex end-turn")["computer"]
    units = night("hex show")["units"]
    night("hex start skirmish --again", "hex end-turn", *(["hex", *order] for order in reply))
    assert night("hex show")["units"] == units


@pytest.mark.parametrize(
    ("before", "line"),
    [
        ("note Ready", "hex start skirmish --computer red"),
        (AGAINST, "hex end-turn"),
        (AGAINST, "hex auto"),
        (AGAINST, "hex adjust --computer red"),
        (AGAINST, "hex adjust --to-play blue"),
        ("hex start skirmish", "hex auto --level easy --seed 3"),
    ],
)
def test_it_plays_when_its_turn_comes_and_one_undo_takes_it_all_back(night, before, line):
    start = night(before, "status")
    end = night(line, "status")
    assert by_computer(night)[-1]["kind"] == "hex.end-turn"
    assert end["hex"]["to_play"] != end["hex"].get("computer_side")
    assert night("undo", "status") == start
    assert night("redo", "status") == end
    assert verifies(night)


def test_auto_plays_the_persons_turn_and_the_computer_answers(night):
    found = night(AGAINST, "hex auto --note 'Ann is away'")
    assert found["orders"][-1] == found["computer"][-1] == ["end-turn"]
    assert len(by_computer(night)) == len(found["orders"]) + len(found["computer"])
    assert [event["n"] for event in night.events() if "note" in event] == [2]
    assert pick(found, "turn", "to_play") == (2, "red")


def test_a_seed_repeats_the_play_and_a_game_without_one_stores_one(night):
    first = night("hex start passes --computer red --level easy")["computer"]
    seed = night.events()[0]["inputs"]["seed"]
    again = night(f"hex start passes --computer red --level easy --seed {seed} --again")
    assert again["computer"] == first


def test_it_never_has_both_sides_and_can_be_relieved(night):
    night(AGAINST, "hex adjust --computer red --level hard")
    assert pick(game(night), "computer", "level", "seed", "to_play") == ("red", "hard", 1, "blue")
    assert night("hex adjust --computer none", "hex end-turn")["computer"] == []
    night.fails("hex adjust --computer both")
    night.fails("hex adjust B2 --computer red")


def test_a_dry_run_writes_nothing(night):
    night(AGAINST)
    before = night.content()
    assert "would play next" in night.text("hex end-turn --dry-run")
    assert night("hex auto --dry-run")["orders"][-1] == ["end-turn"]
    assert night.content() == before


def test_the_turn_is_one_save_so_a_kill_leaves_all_of_it_or_none(night, monkeypatch):
    night(AGAINST)
    saved, replace = [], disk.replace

    def noting(path, raw, *rest, **more):
        saved.append(path.name)
        replace(path, raw, *rest, **more)

    monkeypatch.setattr(disk, "replace", noting)
    night("hex end-turn")
    assert saved.count("session.toml") == 1


def test_nothing_that_reads_or_corrects_the_log_runs_the_player(night, monkeypatch):
    night(AGAINST, "hex end-turn --note Over")
    monkeypatch.delattr(computer, "plan_turn")
    assert [event["n"] for event in night.events() if "note" in event] == [2]
    assert verifies(night)
    assert "The computer chose" in night.text("why 3")
    assert "The computer chose" not in night.text("why 2")
    assert [event.get("by") for event in night("log")["events"]][:3] == [None, None, "computer"]
    assert "[computer]" in night.text("log")
    night("undo", "redo", "amend 2 --before hex adjust red --money 1")
    assert verifies(night)


def test_after_an_amend_it_waits_for_auto(night):
    night(AGAINST, "hex end-turn")
    assert "referee hex auto" in night.text(f"amend {night.events()[-1]['n']} --void")
    assert night("hex show")["to_play"] == "blue"
    assert "`referee hex auto`" in " ".join(night.text("status").split())
    night("hex adjust --level easy", "hex adjust red --money 5")
    assert night("hex show")["to_play"] == "blue"
    assert pick(night("hex auto"), "to_play", "computer") == ("red", [])
    assert "`hex auto`" not in night.text("status")
    assert verifies(night)


def test_auto_cannot_stand_as_an_event(night):
    night(AGAINST, "hex attack D3 E3")
    assert "hex auto" in night.fails("amend 2 hex auto")


def test_one_of_its_orders_can_be_corrected_or_struck_out(night, monkeypatch):
    plans(monkeypatch, "move F4 F3", "move F3 F2")
    night(scenario("blue recon F4") + " --computer blue", "hex end-turn")
    night("amend 4 hex move F3 E3")
    assert list(night("hex show")["units"]) == ["E3"]
    assert [event.get("by") for event in night("log")["events"]][2:] == [
        "computer",
        None,
        "computer",
    ]
    assert night("amend 3 --void --void-illegal")["voided"] == [4]
    assert verifies(night)
    assert list(night("undo", "undo", "hex show")["units"]) == ["F2"]
    assert list(night("undo", "hex show")["units"]) == ["F4"]


def test_a_file_cut_short_in_its_turn_is_recovered_and_auto_finishes_the_turn(night):
    night(AGAINST, "hex end-turn")
    text = night.file.read_text(encoding="utf-8")
    night.file.write_text(text[: text.rindex('kind = "hex.end-turn"') + 12], encoding="utf-8")
    recovered = f"--session {night('recover')['file']}"
    assert night(f"hex auto {recovered}")["to_play"] == "red"
    assert night(f"verify {recovered}")["disagreements"] == []


EVADING = ("red tank C2", "blue recon C3 armed=true")
WOOD_AT_B3 = ["B......", ".......", ".F.....", ".......", "......B"]


def test_it_chooses_its_recons_retreat_and_the_choice_is_stored(night):
    night(scenario(*EVADING, terrain=WOOD_AT_B3) + " --computer blue")
    assert isinstance(walk(night, "hex.attack", from_tile="C2", to_tile="C3").current, Done)
    assert night.events()[-1]["inputs"]["evade_to"] == "B3"
    assert night("amend 2 hex attack C2 C3 --evade-to C4", "why 2")["evaded_to"] == "C4"
    assert verifies(night)


def test_a_persons_recon_takes_the_usual_retreat_from_it(night, monkeypatch):
    plans(monkeypatch, "attack C2 C3")
    told = night.text(scenario(*EVADING, terrain=WOOD_AT_B3) + " --computer red")
    assert "it evades to C4" in " ".join(told.split())
    assert "C4" in night("hex show")["units"]
    assert verifies(night)


def test_an_amended_retreat_is_retold_as_it_was_amended(night, monkeypatch):
    """HR7: the Recon goes to the free tile that the referee names."""
    plans(monkeypatch, "attack C2 C3")
    night(scenario(*EVADING, terrain=WOOD_AT_B3) + " --computer red")
    night("amend 2 hex attack C2 C3 --evade-to B3")
    start, attack, _ = Session(night.file).history.in_force().moments()
    (told,) = GAME.retold(start.after, house_rules("hex", start.after, {}), [attack.event])
    assert "(it evades to B3)" in told.text


def test_a_whole_game_by_auto_ends_and_verifies(night):
    night("rules set hex.last_turn=4", AGAINST)
    while not night("hex show")["over"]:
        last = night("hex auto")
    assert last["winner"]
    night.forbids("hex auto", "H2")
    night.forbids("hex hint", "H2")
    assert verifies(night)


def test_a_hint_is_a_legal_order_and_records_nothing(night):
    night("hex start skirmish")
    before = night.content()
    found = night("hex hint")
    assert night.content() == before
    assert found["why"] in found["verdict"]
    assert night(["hex", *found["order"]])["recorded"] == 2


def test_setup_asks_who_plays_and_suggests_taking_orders_as_they_come(night):
    setup = walk(night, "hex.start")
    assert setup.answer("skirmish").text == "Who plays?"
    assert setup.answer("red").default == "normal"
    assert setup.answer("normal").more > 0
    assert orders_as_they_come(game(night))
    night("hex adjust --phones one")
    assert not orders_as_they_come(game(night))
    assert verifies(night)


def test_orders_from_phones_are_taken_as_they_come_unless_the_start_says_otherwise(night):
    night("hex start skirmish --phones one-by-one")
    assert not orders_as_they_come(game(night))
    night("hex start skirmish --again")
    assert orders_as_they_come(game(night))


def test_the_player_is_not_imported_until_it_plays(night):
    script = (
        "import sys; from referee.terminal import cli;"
        f"[cli.run_as_program(line.split())"
        f" for line in ({AGAINST!r}, 'hex attack D3 E3', 'status')];"
        "sys.exit('referee.games.hex.computer' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    assert len(night.events()) == 2


def test_the_frozen_game_against_the_computer_verifies(calculator):
    shutil.copy(ROOT / "tests" / "formats" / "session-1-hex-computer.toml", Path(calculator.file))
    assert verifies(calculator)
    assert calculator("undo", "hex show")["turn"] == 1


def test_the_computer_refuses_a_game_past_its_limits(night):
    night("hex start skirmish", "rules set hex.recon.moves=50")
    assert "50 moves a unit, the computer plays with at most 4 units" in night.fails("hex auto")
    night("rules set hex.recon.moves=20", "hex auto")
