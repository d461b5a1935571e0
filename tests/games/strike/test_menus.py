"""The prompts of a strike game, whose they are, and what a public screen is given."""

from pathlib import Path

import pytest

from referee.commands.catalog import CATALOG
from referee.core.display import Figure, Piece, seen_by
from referee.core.fields import NO_KEY
from referee.core.table import Handover
from referee.engine.requests import FrontEnd, Request
from referee.engine.running import board
from referee.engine.walkthrough import Done, Walkthrough
from referee.games.strike.game import GAME
from referee.session.store import Session
from tests.games.strike.test_table import EXAMPLE


@pytest.fixture
def table(night):
    night(*EXAMPLE)
    return night


def begin(verb, names=(), **given):
    session = Session(Path("session.toml"))
    request = Request(CATALOG[f"strike.{verb}"], given)
    walk = Walkthrough(FrontEnd(CATALOG, names=names), session, request)
    walk.step()
    return walk


def keys(verb, **given):
    return {option.value: option.key for option in begin(verb, **given).current.options}


def labels(prompt):
    return [option.label for option in prompt.options if not option.out]


def state():
    session = Session(Path("session.toml"))
    session.refresh()
    return session.history.state


def test_a_menu_lists_one_player_s_pieces_which_keep_their_keys(table):
    assert sorted(keys("resolve").values()) == list("01234")
    theirs = begin("resolve").answer(begin("resolve").current.options[-1].value)
    assert [option.key for option in theirs.options if "(A)" in option.label] == ["1", "2"]
    assert keys("deploy") == {"B": "1", "A": "2"}
    before = keys("equip")
    table("strike resolve 'conscript 1' reactor --blocker watchman", "strike deploy B conscript")
    del before["WNAF Conscript 1"]
    assert keys("resolve") == keys("equip") == before | {"WNAF Conscript 4": "5"}


def test_each_player_has_nine_digits_and_a_tenth_piece_is_chosen_by_name(table):
    table(*["strike deploy A 'watchman stationed'", "strike deploy B ranger --ready"] * 6)
    digits = {name: key for name, key in keys("resolve").items() if key != "0"}
    assert sorted(digits.values()) == [NO_KEY, *"123456789"]
    for verb in ("options", "station", "equip", "adjust"):
        assert keys(verb).items() >= digits.items()
    assert begin("equip").answer("ranger 7").name != "unit"
    targets = keys("resolve", striker="ranger 4")
    table("strike shift", "strike adjust A --name Ann")
    assert list(keys("equip").values()) == [*list(targets.values())[1:], "0"]


def test_each_decision_is_its_players_and_each_block_shows_what_it_would_come_to(table):
    table("strike card 'Federal Ranger hp=3'")
    walk = begin("resolve")
    assert walk.current.seat == "B"
    assert all("(B)" in label for label in labels(walk.current)[:-1])
    assert walk.answer("Federal Ranger 1").seat == "B"
    assert all("(A)" in label for label in labels(walk.current)[1:])
    blocks = walk.answer("reactor")
    assert blocks.seat == "A"
    assert labels(blocks) == [
        "Nobody: 200 K of HEAT, or 2 HACK counters",
        "Junior Watchman 1 (A): it takes 2; striker takes 2",
    ]
    assert walk.answer("none").seat == "B"


def test_an_unclear_blocker_is_asked_about_with_owners(table):
    table("strike deploy A 'watchman stationed'")
    walk = begin("resolve", striker="conscript 1", target="reactor", blocker=["watchman"])
    assert [label[:21] for label in labels(walk.current)] == [
        "Junior Watchman 1 (A)",
        "Junior Watchman 2 (A)",
    ]
    assert walk.answer("Junior Watchman 2").entry["inputs"]["blocker"] == "Junior Watchman 2"


def test_setup_suggests_names_and_offers_a_card_file(night):
    Path("a.csv").write_text("Name,ATK\n" + "".join(f"Mole {n},1\n" for n in range(50)))
    walk = begin("start", names=["Ann", "Bo"])
    assert walk.current.suggested == "Ann"
    walk.take_offer("cards")
    walk.answer("a.csv")
    assert walk.answer("Ann").suggested == "Bo"
    for answer in ("Bo", 0, 0):
        walk.answer(answer)
    cards = list(keys("deploy", player="Ann"))
    assert cards[:51] == [*(f"Mole {n}" for n in range(50)), "Junior Watchman"]
    kept = GAME.hand_on(Handover(state(), lambda undone: (), Path(), Path(), ()))
    assert (kept.said, kept.names) == (["50 cards"], ["Ann", "Bo"])


@pytest.mark.parametrize(("offered", "condition"), [(False, "orientation"), (True, "ready")])
def test_ready_is_a_key_and_the_prompt_shows_how_to_add_gear(table, offered, condition):
    walk = begin("deploy", player="A")
    assert " + " in walk.current.text
    if offered:
        walk.take_offer("ready")
    assert isinstance(walk.answer("ranger + hacking"), Done)
    assert table.status("strike")["condition"]["Federal Ranger 2"] == condition
    assert table("verify")["disagreements"] == []


def test_the_winner_is_a_key_after_the_end(table):
    moves = begin("end").current.result.follow_ups
    assert [(move.key, move.given) for move in moves] == [
        ("1", {"winner": "B"}),
        ("2", {"winner": "A"}),
    ]


def test_the_public_scoreboard_holds_both_sides(table):
    table("strike resolve 'conscript 1' watchman", "strike resolve 'conscript 2' reactor")
    table("strike resolve ranger reactor --hack", "strike raid A", "strike lockdown A")
    (scoreboard,) = seen_by(board("strike", state()).blocks, None)
    raiders, defenders = scoreboard.sides
    assert [(side.seat, side.to_play) for side in scoreboard.sides] == [("B", True), ("A", False)]
    assert defenders.figures == [Figure("HEAT", 200), Figure("HACK", 2)]
    assert defenders.marks == ["LOCKDOWN", "Raid pending"]
    assert defenders.pieces[0] == Piece(
        "Junior Watchman 1 + Weston SMG",
        [Figure("ATK", 2), Figure("HP", 2, 4, as_hearts=True), Figure("Damage", 2)],
        ["stationed", "GUARD", "DEFENSE"],
    )
    assert [piece.marks[0] for piece in raiders.pieces] == ["exhausted", "exhausted", "ready"]
