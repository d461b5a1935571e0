"""The guided table beside pages and phones, which another process stands in for here."""

import re
import signal
import socket
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from referee.core.display import QuestionCard
from referee.terminal.drawing.layout import qr_code
from referee.terminal.input import keyboard
from referee.terminal.table.server import Screens
from referee.web.server import Server
from tests.live.elsewhere import begin, open_walks, propose, reply
from tests.screen import CTRL_C, DELETE, ESC, MENU, TAB, guided_table

MATCH = ("quiz start Ann Bo --difficulty junior", "quiz unit Ann QA", "quiz unit Bo QA")


def test_a_kill_in_the_middle_of_an_attack_resumes_at_the_same_question(night):
    night(*MATCH, "bank add starter")
    with guided_table() as screen:
        screen.answer("", "a12", "Answer:", "y").see("Bo answers").see("Wrong")
        screen.child.kill(signal.SIGKILL)
    (card,) = [each for each in open_walks()[0].current.intro if isinstance(each, QuestionCard)]
    with guided_table(ready="Wrong") as screen:
        assert card.text[:40] in screen.text
        screen.press("y").see("Event 5")
    assert night.events()[-1]["result"]["outcome"] == "blocked"


def test_a_prompt_that_another_screen_answers_moves_on_with_no_key(night):
    night("situation start")
    with guided_table() as screen:
        screen.press("r").see("Attackers' die")
        (walk,) = open_walks()
        walk.answer("14+3")
        screen.see("Defenders' die")
        walk.answer("9+2")
        assert "rolled 14 + 3" in screen.see("Event 2").text
        screen.answer("", "u", "Undo event 2", CTRL_C, "Cancelled", "r", "Attackers' die", CTRL_C)
        screen.see("Cancelled")
    assert open_walks() == []


def test_a_walk_through_that_a_page_opens_can_be_answered_here(night):
    night("situation start")
    with guided_table() as screen:
        begin("situation.roll")
        screen.answer("answer it here", TAB, "Attackers' die", "14\r9\r").see("Event 2")


def test_a_proposal_appears_without_wiping_what_is_typed_and_one_key_takes_it(night):
    night("situation start")
    with guided_table() as screen:
        screen.answer("", "r", "Attackers' die", "7")
        reply("attackers", "14+3")
        assert "attackers proposes: 14+3" in screen.see("take it").text.lower()
        assert "(as 14+3): 7\n" in screen.text
        screen.answer("", TAB, "Defenders' die", "9\r").see("Event 2")
    assert night.events()[-1]["inputs"]["attack"] == "14+3"


def test_a_typed_quiz_answer_is_shown_beside_the_accepted_one_and_logged(night):
    Path("bank.csv").write_text("question,answer\nCapital of France?,Paris\n")
    night(*MATCH, "bank add bank.csv")
    with guided_table() as screen:
        screen.press("a12").see("Wrong")
        reply("Ann", "Lyon")
        shown = screen.see("send it back").text
        assert "Answer: Paris" in shown
        assert "Ann answers: Lyon" in shown
        screen.press("n").see("Event 5")
    assert b"Lyon" in night.content()


def test_a_whole_request_waits_at_the_table_to_be_taken_or_turned_down(night):
    night("situation start")
    with guided_table() as screen:
        for name in ("Drone", "Kite"):
            given = {"side": "attackers", "item": name, "cost": 10, "bonus": 2}
            propose("attackers", f"Buy {name}", "situation.buy", given)
        screen.answer("1 more waiting", DELETE, "Buy Kite", TAB).see("Event 2")
    assert [event["inputs"].get("item") for event in night.events()] == [None, "Kite"]


def test_a_key_starts_the_server_which_follows_the_table_and_stops_with_it(night, monkeypatch):
    monkeypatch.setenv("REFEREE_PORT", "0")
    night("situation start --attacker-name Foxes")
    with guided_table(columns=120) as screen:
        screen.answer("", "T", "Who may open", "l").see("back to the table")
        url = re.search(r"Screen +(\S+)", screen.text)[1]
        assert "Foxes" in httpx.get(url, follow_redirects=True, trust_env=False).text
        assert screen.answer("", ESC, MENU, "q").status() == 0
    with pytest.raises(httpx.ConnectError):
        httpx.get(url, trust_env=False)


def test_a_server_that_cannot_start_says_why_and_the_table_stays_open(night, monkeypatch):
    night("situation start")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        monkeypatch.setenv("REFEREE_PORT", port)
        with guided_table() as screen:
            screen.answer("", "T", "Who may open", "l").see("did not start")
            assert port in screen.see(MENU).text


def test_a_steps_through_the_laptops_addresses(night, monkeypatch, capsys):
    night("situation start")
    server, pressed, shown = Server([Path("session.toml")], False, 0), ["a", "a", "q"], []
    server.addresses.hosts = ["127.0.0.1", "127.0.0.2"]

    def key(last_line):
        shown.append(set(re.findall(r"http://([\d.]+)", capsys.readouterr().out)))
        return pressed.pop(0)

    monkeypatch.setattr(keyboard, "key", key)
    try:
        Screens(SimpleNamespace(hiding=False))._browse(server)
    finally:
        server.stop()
    assert shown == [{"127.0.0.1"}, {"127.0.0.2"}, {"127.0.0.1"}]


def test_the_qr_code_fits_under_the_links_in_24_rows():
    assert len(qr_code("http://192.168.100.100:8020/join/ABCD2345")) <= 24 - 5


def test_the_next_night_ends_an_open_attack_and_shows_the_open_actions(night):
    night(*MATCH, "note 'Buy dice' --action")
    with guided_table() as screen:
        screen.press("a12").see("Wrong")
        night("next")
        assert "Buy dice" in screen.see("The next night has begun").see(MENU).text
        assert "Error" not in screen.text


def test_a_rounds_notes_stay_off_the_scoreboard_and_hide_with_the_answers(night):
    night("situation start --exercise invoice")
    notes = "A good answer stays friendly"
    with guided_table() as screen:
        assert "A friendly caller" in screen.text and notes not in screen.text
        screen.press("i").see(notes)
        screen.press("H").see_no(notes)


def test_the_next_night_may_begin_while_the_table_asks_which_game(night):
    night("note Hello")
    with guided_table(ready="Which game?") as screen:
        night("next")
        screen.press("").see("Which game?").press("1").see("Which exercise?")
