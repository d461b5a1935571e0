"""The referee's page and the screen, for each game."""

import re
from pathlib import Path

import pytest

from referee.commands.catalog import CATALOG
from referee.core.fields import Takes
from referee.web import menus, rendering


def kinds(night):
    return [event["kind"] for event in night.events()]


def test_a_round_is_two_dice_and_a_confirmation(night, served):
    night("situation start --attackers 100 --defenders 60")
    served.referee.tap("14", modifier="3")
    assert kinds(night) == ["situation.start"]
    served.referee.tap("Confirm", die="9", modifier="-1")
    assert night.events()[-1]["inputs"] == {"attack": "14+3", "defence": "9-1"}
    screen = served.tv.text
    assert "= 17" in screen and "= 8" in screen and "Defenders debrief" in screen


def test_a_night_runs_from_choosing_a_game_to_the_report(night, served):
    referee = served.referee
    referee.tap("Situation", "No exercise")
    while "data-prompt" in referee.text and not served.server.sessions[0].edition.now.under_way:
        referee.tap("No:" if "No: the old bonus" in referee.text else "OK")
    referee.tap("20")
    referee.tap("Confirm", die="1")
    referee.tap("Undo", "Redo", "Note")
    referee.tap("OK", answer="Pizza at nine")
    referee.tap("Amend event 2", "Correct it", "Keep 20")
    referee.tap("19", "Yes")
    assert kinds(night)[1:] == ["situation.roll", "undo", "redo", "note", "amend"]
    referee.tap("Log")
    assert "Pizza at nine" in referee.text
    referee.tap("Close", "Why event 2")
    assert "How it was worked out" in referee.text
    referee.tap("Close", "More", "Set a house rule")
    referee.tap("OK", answer="quiz.miss_hp=1")
    assert kinds(night)[-1] == "rules.set"
    report = referee.get("/downloads/report.html")
    assert "attachment" in report.headers["content-disposition"] and "Pizza at nine" in report.text
    assert referee.get("/downloads/report.csv").content.startswith(b"\xef\xbb\xbf")
    night("verify")


def test_a_command_takes_its_options_from_a_form(night, served):
    served.referee.tap("More", "Note with options")
    served.referee.tap(
        "Go", **{"given.text": "Buy dice", "given.action": "yes", "given.owner": "Ann"}
    )
    assert night.events()[-1]["inputs"]["owner"] == "Ann"


@pytest.mark.parametrize(
    "game",
    [
        "situation start",
        "strike start Ann Bo",
        "quiz start Ann Bo --difficulty junior --size small",
        "hex start skirmish",
    ],
)
def test_every_command_can_be_begun_and_drawn(night, served, game):
    night(game)
    referee, own = served.referee, game.split()[0]
    for command in CATALOG.everything():
        first = command.kind.split(".")[0]
        if first not in (
            own,
            "log",
            "rules",
            "status",
            "about",
            "actions",
            "verify",
        ) or command.kind.endswith((".end", ".simulate")):
            continue
        assert referee.post({"act": "panel", "panel": command.kind}).status_code == 200
        response = referee.post(referee.form("Go"))
        assert response.status_code in (200, 422), command.kind
        assert served.tv.get().status_code == 200
        if 'name="cancel"' in referee.text:
            referee.tap("Cancel")
    night("verify")


def test_no_form_has_a_field_for_a_file():
    fields = [field for command in CATALOG.everything() for field in menus.option_fields(command)]
    assert fields and all(field.takes is not Takes.FILE for field in fields)


def test_a_page_cannot_name_a_file(night, served):
    night("hex start skirmish", "hex show -o mine.toml", "hex end")
    referee = served.referee
    referee.post(referee.form("Hex") | {"given.scenario": "mine.toml"})
    typed = referee.form("Cancel")
    del typed["cancel"]
    assert "cannot name a file" in referee.refused(typed | {"answer": "mine.toml"}, 422)
    for kind in ("new", "recover", "report", "serve"):
        assert "no such command" in referee.refused(referee.form("Undo") | {"kind": kind}, 422)
    assert kinds(night) == ["hex.start", "hex.end"]


def test_a_quiz_answer_is_one_tap_and_the_screen_has_it_only_afterwards(night, served, quiz):
    served.referee.tap("Attack", "Backend", "Security")
    n = re.search(r"Question (\d)", served.tv.text)[1]
    assert (
        "Backend 1 (Ann) attacks" in served.tv.text
        and 'aria-current="step">Breach' in served.tv.text
    )
    assert re.search(rf"Answer: .\) right-{n}", served.referee.text)
    assert "nswer: " not in served.tv.received and "answer was" not in served.tv.received
    served.referee.tap("Wrong")
    assert re.search(rf"The answer was: .\) right-{n}", served.tv.text)
    assert 'aria-label="HP 2.5 of 3"' in served.tv.text


def test_the_screen_shows_a_strike(night, served):
    night("strike start Ann Bo", 'strike deploy Ann "WNAF Conscript" --ready')
    night("strike resolve conscript reactor")
    assert re.search(r"HEAT</dt><dd><span data-count>100<", served.tv.text)
    assert "exhausted" in served.tv.text


def test_a_tile_offers_the_rules_own_orders(night, served):
    night("hex start skirmish")
    card = served.referee.get("/tiles/A4").text
    assert "Red sapper at A4" in card and "Repairs need a city or base" in card
    served.referee.tap("Move to B4", path="/tiles/A4")
    assert night.events()[-1]["inputs"] == {"from_tile": "A4", "to_tile": "B4"}
    assert re.search(r"<title>B4: [^<]*red sapper", served.tv.text)
    served.referee.tap("End turn")
    assert "Yet to act" in served.referee.text
    assert served.referee.get("/downloads/map.svg").text.startswith("<svg")
    assert served.referee.get("/tiles/Z99").status_code == 422


def test_a_repeated_or_stale_tap_is_refused_with_the_present_state(night, served):
    night("situation start", "situation roll 14 9", "situation roll 3 9")
    undo = served.referee.form("Undo")
    assert served.referee.post(undo).status_code == 200
    again = served.referee.post(undo)
    assert again.status_code == 409 and "round 2 is next" in again.json()["html"]
    served.referee.tap("14")
    confirm = served.referee.form("Confirm") | {"die": "9"}
    assert [served.referee.post(confirm).status_code for _ in range(2)] == [200, 409]
    assert kinds(night)[3:] == ["undo", "situation.roll"]


def test_a_refused_answer_leaves_its_prompt_open(night, served):
    night("situation start")
    served.referee.tap("14")
    assert "1 to 20" in served.referee.refused(served.referee.form("Confirm") | {"die": "21"}, 422)
    served.referee.tap("Confirm", die="2")
    assert kinds(night)[-1] == "situation.roll"


def test_a_stream_brings_what_another_program_records(night, served):
    with served.tv.states() as states:
        assert "Scan to join" in next(states)
        night("strike start Ann Bo")
        assert "Strike: shift 1" in next(states)


def test_a_restart_in_the_middle_of_an_attack_loses_nothing(night, served, quiz):
    served.referee.tap("Attack", "Backend", "Security", "Right")
    asked = re.search(r'class="asked">([^<]*)', served.tv.text)[1]
    right = served.referee.form("Right")
    served.restart()
    assert asked in served.tv.text
    assert served.referee.post(right).status_code == 200
    assert night.events()[-1]["inputs"]["answers"] == {"breach": "right", "detection": "right"}


def test_a_damaged_session_is_reported_and_taken_up_once_mended(night, served):
    night("situation start")
    die, path = served.referee.form("14"), Path("session.toml")
    whole = path.read_text()
    path.write_text(whole + "\n[[event\n")
    assert "session.toml" in served.referee.text
    assert "session.toml" in served.referee.refused(die, 422)
    assert "cannot be read" in served.tv.text and "session.toml" not in served.tv.received
    path.write_text(whole)
    assert served.referee.post(die).status_code == 200


def test_a_vanished_session_can_be_put_back_from_the_page(night, served):
    night("situation start", "situation roll 14 9")
    whole = night.content()
    served.tv.get()
    Path("session.toml").unlink()
    assert "moved or deleted" in served.referee.text
    served.referee.tap("Save the night")
    assert night.content() == whole and "moved or deleted" not in served.referee.text


def test_the_next_night_keeps_the_links_and_drops_the_open_prompt(night, served):
    night("situation start")
    served.referee.tap("14")
    confirm = served.referee.form("Confirm") | {"die": "9"}
    night("next")
    served.referee.refused(confirm, 409)
    assert "Which game?" in served.referee.text


@pytest.mark.parametrize("game", ["situation start --exercise ransomware", "hex start frontier"])
def test_a_first_load_is_under_150_kb(night, served, game):
    night(game)
    base = served.visitor(served.links.screen.split("/s/")[0])
    shared = sum(len(base.get(f"/{name}").content) for name in ("pages.css", *rendering.scripts()))
    for page in (served.referee, served.tv, served.phone()):
        assert len(page.get().content) + shared < 150_000
