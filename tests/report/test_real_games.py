"""What a season says of real games. Every figure is worked out by hand from the rules."""

import re
import shutil
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

import pytest

from tests.driving import ROOT, pick
from tests.games.hex.positions import scenario
from tests.report.test_report import rows_of

FORMATS = ROOT / "tests" / "formats"
CARD_KEYS = ("deployed", "strikes", "blocks", "damage", "heat", "destroyed", "won", "lost")


def games(night, *keys, place="."):
    return [pick(game, *keys) for game in night(f"season {place}")["games"]]


def cards(night, place="."):
    return {
        name: pick(card, *CARD_KEYS) for name, card in night(f"season {place}")["cards"].items()
    }


def page(night):
    night("season . -o season.md")
    return Path("season.md").read_text("utf-8").replace("\\", "").splitlines()


def ten_minutes_apart(file, first="2026-03-03T19:00:00+00:00"):
    times = (datetime.fromisoformat(first) + timedelta(minutes=10 * n) for n in count())
    text = re.sub("(?m)^at = .*", lambda _: f"at = {next(times)}", Path(file).read_text("utf-8"))
    Path(file).write_text(text, "utf-8")


def test_games_of_every_kind_come_in_the_order_played(night):
    night("strike resolve conscript reactor", "situation roll 8 14", "strike start Ann Bo")
    night("strike shift", "strike end --winner Bo", "hex start skirmish", "strike start Bo Ann")
    night("quiz attack --difficulty junior --answers wrong", "situation roll 8 14")
    ten_minutes_apart(night.file)
    assert games(night, "game", "first", "winner", "turns", "minutes", "over") == [
        ("situation", None, None, 2, 70, False),
        ("strike", "Ann", "Bo", 2, 20, True),
        ("hex", "red", None, 1, 0, False),
        ("strike", "Bo", None, 1, 0, False),
    ]


def test_two_tables_games_are_interleaved_by_the_clock(calculator):
    calculator("new a.toml", "new b.toml", "strike start Cy Di --session b.toml")
    calculator(*["strike start Ann Bo --again --session a.toml"] * 2)
    ten_minutes_apart("a.toml")
    ten_minutes_apart("b.toml", "2026-03-03T20:05:00+01:00")
    assert games(calculator, "file") == [("a.toml",), ("b.toml",), ("a.toml",)]


def test_only_games_with_a_winner_count_for_or_against_the_first_player(night):
    night("strike start Ann Bo", "strike adjust Ann --name Anna", "strike end --winner Anna")
    night("strike start Ann Bo", "strike start Ann Bo --again", "strike shift", "strike shift")
    night("strike end --winner Ann", "undo", "strike end --winner Bo", "situation roll 8 14")
    ten_minutes_apart(night.file)
    assert games(night, "first", "winner")[:3] == [("Anna", "Anna"), ("Ann", None), ("Ann", "Bo")]
    lines = page(night)
    # Wilson's interval for 1 of 2 is 9.5% to 90.5%, to one decimal place.
    assert "| Reactor strikes | 1 of 2 | 50% (9–91) |" in lines
    assert "| Reactor strikes | 2 of 3 | 2 (1–3) | 35 (20–50) |" in lines
    assert [line for line in lines if line.startswith("| Situations")] == [
        "| Situations | 0 of 1 | – | – |"
    ]


def test_what_is_recorded_after_the_end_does_not_lengthen_a_game(night):
    night("strike start Ann Bo", "strike shift", "strike end", "strike end --winner Bo")
    night("strike resolve conscript reactor", "amend 2 --before strike deploy Ann conscript")
    ten_minutes_apart(night.file)
    assert games(night, "winner", "minutes") == [("Bo", 20)]


def test_a_round_with_a_plan_has_been_begun(night):
    night("situation roll 8 14", "situation plan --attacker-plan Phish")
    assert games(night, "turns") == [(2,)]


def test_hex_games_say_who_began_and_whether_the_computer_played(night):
    night(scenario("red tank C3"), "hex adjust --to-play blue", "hex end-turn", "hex end")
    night("hex start skirmish", "hex auto --level easy", "hex end")
    night("hex start skirmish", "hex end-turn", "hex end-turn --rule hex.last_turn=1")
    night(scenario("red tank C3"), "hex end-turn", "hex end-turn --rule hex.last_turn=1")
    assert games(night, "first", "turns", "computer", "draw", "winner") == [
        ("blue", 2, False, False, None),
        ("red", 1, True, False, None),
        ("red", 1, False, True, None),
        ("red", 1, False, False, "red"),
    ]
    lines = page(night)
    assert "| Hex wargame | 1 of 1 | 100% (21–100) |" in lines
    assert any(line.startswith("| Hex wargame, with the computer | 1 of 1 | 1 |") for line in lines)


def test_cards_are_counted_by_name_and_a_strike_is_a_row(night):
    night("strike card 'Rat atk=2 hp=2 raider'", "strike card 'Wall atk=1 hp=3'")
    night("strike start Ann Bo", *["strike deploy Ann Rat --ready"] * 3)
    night("strike deploy Bo 'Wall stationed' --ready", "strike deploy Bo Rat")
    night("strike resolve 'Rat 1' reactor", "undo")
    night("strike resolve 'Rat 1' reactor --blocker wall", "strike resolve 'Rat 2' reactor")
    night("strike resolve 'Rat 3' wall --blocker none", "strike adjust 'Rat 4' --remove")
    night("strike adjust Ann --name @Anna", "strike end --winner @Anna")
    assert cards(night) == {
        "Rat": (4, 3, 0, 4, 200, 1, 1, 1),
        "Wall": (1, 0, 1, 2, 0, 1, 0, 1),
    }
    keys = ("player", "striker_card", "target", "blocker_card", "heat", "damage_dealt")
    assert [pick(row, *keys, "foe_destroyed") for row in rows_of(night, "strikes")] == [
        ("'@Anna", "Rat", "reactor", "Wall", "0", "2", "false"),
        ("'@Anna", "Rat", "reactor", "", "200", "0", "false"),
        ("'@Anna", "Rat", "Wall 1", "", "0", "2", "true"),
    ]


def test_a_quick_ruling_counts_for_the_cards_that_it_names_and_is_no_game(night):
    night("strike card 'night guard atk=3 hp=2 raider'")
    night("strike resolve 'night guard' 'facility integrity=2'")
    night("strike resolve 'atk=2 hp=1 raider' reactor --blocker 'night guard'")
    night("strike resolve 'night guard' reactor", "amend 4 --void")
    assert cards(night) == {"night guard": (0, 1, 1, 6, 0, 1, 0, 0)}
    assert games(night) == []


def test_quiz_classes_are_counted_and_an_attack_is_a_row(night):
    night("quiz start Ann Bo --difficulty junior --size small --starter")
    night("quiz unit Ann QA", "quiz unit Bo Backend --hp 1", "quiz adjust Ann --bp 9")
    for answers in ("back", "wrong", "right,right", "right,wrong,right"):
        night(f"quiz attack qa backend --answers {answers}")
    night("quiz adjust Bo --name Bob", "quiz turn", "quiz turn", "quiz base qa Bob --answers right")
    night("quiz adjust Ann --name Anna")
    found = night("season .")["classes"]
    assert pick(found["QA"], "attacks", "hits", "kills", "blocks", "bases") == (3, 1, 1, 0, 1)
    assert pick(found["Backend"], "attacks", "attacked", "blocks") == (0, 3, 1)
    assert games(night, "first", "winner", "turns") == [("Anna", "Anna", 3)]
    rows = rows_of(night, "exchanges")
    assert {pick(row, "player", "defending_player") for row in rows} == {("Anna", "Bob")}
    assert [pick(row, "turn", "outcome", "bp_spent") for row in rows] == [
        ("1", "backed-out", "0"),
        ("1", "breach-missed", "1"),
        ("1", "blocked", "1"),
        ("1", "hit", "1"),
        ("3", "base-destroyed", "1"),
    ]


def test_a_night_of_an_earlier_release_gives_what_it_stored(calculator):
    shutil.copy(FORMATS / "session-1-full-night.toml", "old.toml")
    assert games(calculator, "game", "first", "winner", "turns", "minutes")[:3] == [
        ("situation", None, None, 3, 0.2),
        ("strike", "Bo", "Bo", 2, 0.2),
        ("quiz", "Ann", None, 2, 0.1),
    ]
    assert cards(calculator) == {
        "Federal Ranger": (1, 1, 0, 0, 0, 0, 1, 0),
        "Junior Watchman": (1, 0, 1, 2, 0, 0, 0, 1),
        "WNAF Conscript": (2, 2, 0, 0, 100, 1, 1, 0),
    }
    assert "| Quiz combat, 3 players | no winner yet | – |" in page(calculator)


@pytest.mark.parametrize("file", sorted(FORMATS.glob("session-*.toml")), ids=lambda file: file.stem)
def test_every_frozen_session_is_read(calculator, file):
    shutil.copy(file, calculator.file)
    assert calculator("season .")["damaged"] == []


@pytest.mark.parametrize(
    ("short", "table"), [("r", "rounds"), ("q", "questions"), ("a", "actions")]
)
def test_a_released_abbreviation_still_picks_its_table(night, short, table):
    assert night.text(f"report --table {short}") == night.text(f"report --table {table}")
