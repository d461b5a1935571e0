"""What the guided table keeps on the screen: small windows, long answers, the log and the map."""

import re

from tests.screen import DOWN, ENTER, ESC, LEFT, MENU, PAGE_DOWN, RIGHT, UP, guided_table


def test_at_40_by_12_the_menu_gives_way_to_the_verdict_and_an_error_is_whole(night):
    night("situation start")
    with guided_table(rows=12, columns=40, ready="›") as screen:
        screen.answer("", "r", "Esc", "14+1d4\r").see("rolled")
        said = " ".join(screen.text.split())
        assert " ".join(night.fails("situation roll 14+1d4 9").split()[-6:]) in said
        screen.answer("", "\x15" + "14+3\r9+2\r").see("Event 2")
        assert "Successful breach" in screen.text
        assert "points 100 → 107" in screen.text
        assert "undo" not in screen.text
        assert "Successful" not in screen.press(ENTER).see("r\x1b[0m roll").text


def test_a_long_answer_scrolls(night):
    night("hex start skirmish")
    with guided_table(rows=24) as screen:
        screen.answer("", ":", "referee", "rules hex\r", "lines 1-20", DOWN)
        screen.answer("lines 2-21", PAGE_DOWN, "lines 22-41", ENTER).see(MENU)


def test_the_log_scrolls_shows_the_table_then_and_explains_or_amends_with_one_key(night):
    night("situation start", *["situation roll 10 10"] * 30)
    points = night("status --at 2")["situation"]["attackers"]
    with guided_table(rows=24) as screen:
        screen.answer("", "l", "Just after event 31", UP * 29).see("Just after event 2.")
        assert f"Attackers  {points}" in screen.see("find a name").text
        screen.answer("", "w", "Event 2: referee situation roll 10 10", ESC, "find a name", "m")
        screen.answer("Strike it out", "s", "Event 32", "w").see("Struck out event 2")
    assert night.events()[-1]["inputs"] == {"event": 2, "mode": "void"}


def test_the_log_finds_a_name(night):
    night("strike start Ann Bo", "strike deploy Ann conscript", "strike deploy Bo ranger")
    with guided_table() as screen:
        screen.answer("", "l", "find a name", "f", "Which player", "ranger\r")
        screen.see("1 event in which Federal Ranger 1 took part")


def test_a_large_map_fits_and_pans_at_the_table_and_in_a_prompt(night):
    night("hex start frontier")
    with guided_table(rows=24, ready="legend") as screen:
        first = screen.text
        assert first.startswith("Red Money")
        lower = screen.press(DOWN).see("legend").text
        assert lower != first
        screen.answer("", "x", "Turn 1, red:", UP).see("Turn 1, red:")
        assert screen.text.startswith("Red Money")
        assert screen.text.splitlines()[4:8] != lower.splitlines()[4:8]
        assert screen.press("/").see("red Tank").see("Turn 1, red:").text.startswith("Red Money")


def test_a_narrow_window_pans_sideways(night):
    night("hex start frontier")
    with guided_table(rows=40, columns=40, ready="legend") as screen:
        first = screen.text
        assert screen.press(RIGHT).see("legend").text != first
        assert screen.press(LEFT).see("legend").text == first


def test_the_end_of_a_turn_keeps_its_list_beside_the_map(night):
    night("hex start skirmish", "hex move B2 D5")
    changes = night("hex end-turn red --dry-run")["changes"]
    with guided_table(rows=24, ready="legend") as screen:
        screen.answer("", ":", "referee", "hex end-turn red --no-ask\r").see("Event 3")
        assert changes
        assert all(change["label"] in screen.text for change in changes)
        assert "\\___" in screen.text


def test_the_legend_is_in_reach_at_40_by_12(night):
    night("hex start frontier")
    with guided_table(rows=12, columns=40, ready="Event 1") as screen:
        screen.answer("", ENTER, "legend", "/", "red Tank", "/").see("Hex")


def test_a_long_scoreboard_scrolls_to_its_last_line_above_the_keys(night):
    night(f"quiz start {' '.join(f'P{n}' for n in range(9))} --difficulty junior")
    with guided_table(rows=10, ready="Event 1") as screen:
        screen.answer("", ENTER, "lines 1-", "\x1b[F").see("P8")
        last, count = re.search(r"lines \d+-(\d+) of (\d+)", screen.see(MENU).text).groups()
        assert last == count
