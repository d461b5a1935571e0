"""Which keys the guided table shows, the hints that name them, and its timer."""

from pathlib import Path

import pytest

from referee import games
from referee.commands.catalog import CATALOG
from referee.core.errors import Advice, Remedy
from referee.core.result import Move
from referee.engine.requests import Options
from referee.session.store import Session
from referee.terminal.drawing.layout import Layout
from referee.terminal.table import keys
from referee.terminal.table.keys import with_keys
from referee.terminal.table.state import TableState
from tests.games.quiz.test_table import MATCH
from tests.games.strike.test_table import EXAMPLE
from tests.screen import CTRL_C, ENTER, MENU, guided_table

BEGUN = {
    "situation": ["situation start --exercise invoice"],
    "strike": EXAMPLE,
    "quiz": MATCH,
    "hex": ["hex start skirmish"],
}


@pytest.fixture(autouse=True)
def eighty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def table_now():
    session = Session(Path("session.toml"))
    session.refresh()
    table = TableState(CATALOG, session, Options())
    table.open(session)
    return table


def shown(table):
    return [key for row in keys.rows(table) for key in row]


@pytest.mark.parametrize("game", BEGUN)
def test_the_keys_take_few_rows_whatever_follows_a_ruling(night, game):
    night(*BEGUN[game])
    table = table_now()
    for under_way in (True, False):
        table.state[game]["over"] = not under_way
        table.after_ruling = [Move(f"{name * 40} won", "note") for name in "ABC"]
        assert sum(len(Layout().keys(row)) for row in keys.rows(table)) <= 3 + (game == "strike")
        assert {"1", "2", "3", "u", ".", "q"} <= set(shown(table))
        assert ("S" in shown(table)) is not under_way


@pytest.mark.parametrize("game", BEGUN)
def test_no_command_has_one_of_the_tables_own_keys(night, game):
    night(*BEGUN[game])
    taken = {command.key for command in games.load(game).commands}
    assert not taken & keys.table_keys(table_now()).keys()


def test_reveal_is_shown_while_a_plan_is_secret_and_never_without_seal(night):
    night(*BEGUN["situation"])
    assert "s" in shown(table_now()) and "v" not in shown(table_now())
    night("situation seal attackers Phish")
    assert {"s", "v"} <= set(shown(table_now()))
    night("situation reveal")
    assert "v" not in shown(table_now())


def test_a_remedy_is_a_key_if_it_has_one_and_users_words_stay(night):
    night(*EXAMPLE)
    table = table_now()
    advice = Advice("Use `strike adjust`.", Remedy("mend it", "strike.adjust", "A --heat 1"))
    assert with_keys(table, advice) == "Use `strike adjust`. To mend it, press `j`."
    advice = Advice("No.", Remedy("allow it", "rules.set", "a=1"))
    assert with_keys(table, advice) == "No. To allow it, press `:` and type `rules set a=1`."


def test_a_key_that_is_not_shown_works_and_is_listed_under_more(night):
    night("situation start")
    with guided_table(rows=24) as screen:
        assert "finding" not in screen.text
        screen.press(".").see("What else?").see("F\x1b[0m  finding")
        screen.answer("", "F" + ENTER, "follows a roll", "F").see("No round has been played")


def test_the_key_that_ends_a_game_asks_first(night):
    night("strike start Ann Bo")
    with guided_table(rows=24) as screen:
        screen.answer("", "E", "End the game?", ENTER).see(MENU)
        assert len(night.events()) == 1
        screen.answer("", "E", "End the game?", "y", "Bo won", "2").see("Bo wins")


def test_a_reopened_table_offers_what_follows_the_last_ruling(night):
    night(*BEGUN["situation"], "situation roll 14 9")
    assert list(keys.follow_ups(table_now())) == ["d", "i"]
    night("undo")
    assert not keys.follow_ups(table_now())


def test_the_brief_is_shown_once(night):
    night(*BEGUN["situation"])
    with guided_table(rows=70) as screen:
        text = screen.press("i").see("For the Attackers alone").see(MENU).text
        assert text.count("Monday at Quillmere") == text.count("Help her out") == 1


def test_the_timer_offers_the_rounds_minutes_and_counts_down_between_rulings(night):
    night(*BEGUN["situation"])
    with guided_table(rows=24) as screen:
        screen.answer("", "z", "8 min for this round", "r", "7 min 5", "r")
        screen.see("Attackers' die").see("Esc back  7 min").press(CTRL_C).see(MENU).press("z")
        screen.answer("how long?", "181m\r", "at most 180 minutes", "\x15" + "180m\r")
        screen.answer("179 min 5", "z", "how long?", "1\r", "Time is up", "z")
        screen.answer("how long?", "o").see(MENU).see_no("Time is up")
    assert len(night.events()) == 1


def test_a_reply_set_off_elsewhere_is_listed_as_it_was_there_under_the_whole_map(night):
    night("hex start skirmish --computer blue --seed 1")
    with guided_table(rows=24) as screen:
        there = " ".join(night.text("hex end-turn red").split())
        here = " ".join(screen.see("The computer, as blue").see(MENU).text.split())
    orders = there[there.index("The computer, as blue") : there.index(" Why ")]
    assert orders in here
    assert "looks elsewhere" not in here


def test_hex_hints_name_keys_and_the_legend_waits_to_be_asked_for(night):
    night(*BEGUN["hex"])
    *_, start, end = night("hex hint")["order"]
    with guided_table(rows=24) as screen:
        assert (
            f"Try this: Tank {start} to {end}."
            in screen.press("k").see("give this order").see(MENU).text
        )
        assert "cty city" not in screen.text
        screen.press("/").see("cty city")
        screen.answer("", "x", "Esc back", "c1 c2" + ENTER)
        screen.see("no unit on C1").see("press Esc then `h`")


def test_a_refusal_of_typed_words_names_the_key_and_keeps_the_words(night):
    night(*BEGUN["hex"])
    with guided_table(rows=24) as screen:
        screen.answer("", "v", "Which unit?", "c1" + ENTER).see("then `h`.")
        assert "no unit on C1. To see the map, press Ctrl-C then `h`." in screen.text
        assert "Which unit? c1" in screen.text and "run `referee" not in screen.text
        screen.answer("", CTRL_C, "Cancelled", "h").see("Skirmish: turn 1")


def test_more_finds_a_command_by_its_exact_name_or_by_a_word_of_its_help(night):
    night(*EXAMPLE)
    with guided_table(rows=24) as screen:
        for typed, found in (("card", "card:"), ("budget", "budget:"), ("return", "budget:")):
            screen.answer("", ".", "What else?", typed).see(f"a key: {typed}").see("choose")
            first = next(line for line in screen.text.splitlines() if "»" in line)
            assert found in first
            screen.press(CTRL_C).see(MENU)
