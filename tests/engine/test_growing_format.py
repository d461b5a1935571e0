"""A later release may add keys to format 1 without old events failing `verify`."""

import pytest

from referee.engine import rulebook
from referee.engine.settings import house_rules
from referee.session.verification import differences
from tests.driving import run

RULED = {
    "result": {"heat": 2, "ranking": [1], "asked": [{"slot": "breach", "said": "B"}]},
    "set": {"strike": {"players": {"Ann": {"heat": 2, "raid": 0}}}},
}
OLD = {
    "result": {"heat": 2, "asked": [{"slot": "breach"}]},
    "set": {"strike": {"players": {"Ann": {"heat": 2}}}},
}
ADDED = ["result.ranking", "result.asked.*.said", "state.strike.players.*.raid"]


def test_an_old_event_may_lack_the_keys_declared_as_added():
    assert differences(OLD, RULED, {}, ADDED) == []


@pytest.mark.parametrize("undeclared", ADDED)
def test_it_may_lack_no_other(undeclared):
    assert len(differences(OLD, RULED, {}, [path for path in ADDED if path != undeclared])) == 1


def test_an_added_key_that_is_there_must_be_right():
    wrong = {**RULED, "result": RULED["result"] | {"ranking": [2]}}
    assert differences(wrong, RULED, {}, ADDED) == [
        "ranking is [2] in the file; the rules give [1]."
    ]


def test_a_line_deleted_by_hand_is_still_caught(night):
    night("situation roll 14+3 9+2")
    night.edit("margin = 6\n", "")
    assert run("verify").status == 1


def test_a_session_that_lacks_a_new_key_keeps_the_earlier_behaviour(monkeypatch):
    monkeypatch.setitem(rulebook.page("hex")["keys"]["cover"], "earlier", 0)
    today = rulebook.defaults("hex")
    lacking = {key: value for key, value in today.items() if key != "cover"}

    def cover(defaults, **house):
        state = {"data": {"hex": {"defaults": defaults}}, "house": house}
        return house_rules("hex", state, {}).settings["cover"]

    assert (cover(today), cover(lacking), cover(lacking, **{"hex.cover": 2})) == (1, 0, 2)
    assert house_rules("hex", {}, {}).settings["cover"] == 1


def test_a_mistake_of_ours_in_a_replay_is_not_blamed_on_the_file(night, monkeypatch):
    night("situation roll 14+3 9+2")
    monkeypatch.setattr("referee.games.situation.rules.stake", lambda: 0)
    with pytest.raises(TypeError):
        run("verify")
