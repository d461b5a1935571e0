"""The TV shows the moment, and not the last line of the log."""

import re

import pytest

from referee.core.display import MapArrow
from referee.live.public import PublicView
from tests.live.elsewhere import begin, snapshot

STORY = """name = "Plot"
[[round]]
brief = "BRIEF-1"
questions = ["QUESTION-1"]
[[round]]
brief = "BRIEF-2"
"""


@pytest.fixture
def story(night, tmp_path):
    (tmp_path / "plot.toml").write_text(STORY)
    night("situation start --exercise plot.toml")


def tv():
    return PublicView(snapshot(), None)


def verdict(page):
    found = re.search(r'class="verdict[^>]*>(.*?)</p>', page.text)
    return found and re.sub("<[^>]*>", "", found[1])


def test_a_verdict_stays_through_bookkeeping_until_the_next_brief_is_opened(night, story, served):
    assert "BRIEF-1" in served.tv.text
    night("situation roll 15 2")
    for line in (
        "situation debrief Oops",
        "situation buy attackers Kite --cost 5 --bonus 1",
        "note Hi",
        "situation brief --round 1",
    ):
        night(line)
        assert verdict(served.tv).startswith("Major breach") and "QUESTION-1" in served.tv.text
    assert "Kite (+1) for 5" in served.tv.received and "BRIEF-2" not in served.tv.received
    night("situation brief")
    assert "BRIEF-2" in served.tv.text and "Major breach" not in served.tv.text


def test_the_pages_brief_button_opens_the_round_too(night, story, served):
    night("situation roll 15 2")
    served.referee.tap("Brief")
    assert "BRIEF-2" in served.tv.text


def test_a_plan_opens_the_round_and_each_die_is_shown_as_it_comes(night, story):
    night("situation roll 15 2", "situation seal attackers Wait")
    assert tv().coming and tv().moment is None
    night("situation buy attackers Kite --cost 5 --bonus 1")
    rolling = begin("situation.roll")
    rolling.answer([])
    rolling.answer("14+3")
    assert tv().moment.verdict == "Attackers roll 14+3."


def test_the_night_ends_on_a_summary(night, story):
    night("situation roll 15 2", "situation roll 2 15")
    assert tv().moment.verdict.startswith("Attack stopped")
    night("situation debrief Oops")
    assert tv().moment.verdict == "Game over." and "1 breach in 2 rounds" in tv().heading
    assert tv().passing == "Debrief added to round 2."


def test_a_correction_says_what_to_change_and_not_what_was_corrected(night, served):
    night("situation start", "situation roll 15 2 --debrief SECRET", "undo")
    page = re.sub("<[^>]*>", "", served.tv.text)
    assert "has made a correction" in page and "Attackers 125 → 100" in page
    assert "SECRET" not in served.tv.received
    night("situation roll 10 10")
    assert "correction" not in served.tv.text


def test_a_quiz_shows_the_turn_the_attack_and_the_ranking(night, quiz):
    assert tv().moment.verdict == "Turn 1: Ann to play."
    night("quiz attack backend security --answers wrong", "quiz adjust Bo --bp-by 1")
    assert tv().moment.verdict.startswith("Breach missed") and "Adjusted" in tv().passing
    night("quiz turn")
    assert tv().moment.verdict == "Turn 2: Bo to play."
    night("quiz end")
    assert [row[:2] for row in tv().moment.blocks[-1].rows] == [(1, "Bo"), (2, "Ann")]


def test_a_card_game_shows_the_shift_the_strike_and_the_winner(night):
    night("strike start Ann Bo", "strike deploy Ann conscript --ready")
    assert tv().moment.verdict == "Shift 1: Ann to play."
    struck = night("strike resolve conscript reactor")["verdict"]
    night("strike deploy Bo conscript")
    assert tv().moment.verdict == struck
    night("strike end --winner Bo")
    assert "Bo wins" in tv().moment.verdict


def test_a_map_shows_the_last_order_and_a_victory_its_reason(night, served):
    night("rules set hex.last_turn=1", "hex start skirmish", "hex attack D3 E3")
    assert snapshot().spotlight.arrows == [MapArrow("D3", "E3", aimed=True)]
    assert 'class="orders"' in served.tv.text
    night("hex end-turn")
    assert "captures D3" in tv().moment.verdict and not tv().moment.changes
    night("hex end-turn")
    assert "The game is over" in tv().moment.verdict and "Cities: red" in tv().moment.blocks[0].text
