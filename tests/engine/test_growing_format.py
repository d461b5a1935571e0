"""A later release may add keys to format 1 without old events failing `verify`."""

import pytest

from referee.engine import rulebook
from referee.engine.bad_events import differences
from referee.engine.running import copy_used
from referee.session import upgrade
from tests.driving import run

RULED = {
    "result": {"heat": 2, "ranking": [1], "asked": [{"slot": "breach", "said": "B"}]},
    "set": {"strike": {"players": {"Ann": {"heat": 2, "raid": 0}}}},
}
OLD = {
    "kind": "strike.end",
    "result": {"heat": 2, "asked": [{"slot": "breach"}]},
    "set": {"strike": {"players": {"Ann": {"heat": 2}}}},
}


@pytest.fixture
def newer(monkeypatch):
    result, state = ["ranking", "asked.*.said"], ["strike.players.*.raid"]
    monkeypatch.setattr(upgrade, "_NEWER_RESULT_KEYS", {"strike.end": result})
    monkeypatch.setattr(upgrade, "_NEWER_STATE_KEYS", state)
    return result, state


def test_an_old_event_may_lack_the_keys_declared_as_newer(newer):
    assert differences(OLD, RULED, {}) == {}


@pytest.mark.parametrize(("part", "undeclared"), [(0, 0), (0, 1), (1, 0)])
def test_it_may_lack_no_other(newer, part, undeclared):
    del newer[part][undeclared]
    assert len(differences(OLD, RULED, {})) == 1


def test_a_newer_key_that_is_there_must_be_right(newer):
    wrong = {**OLD, "result": RULED["result"] | {"ranking": [2]}}
    faults = list(differences(wrong, RULED, {}).values())
    assert faults == ["ranking is [2] in the file; the rules give [1]."]


def test_a_game_under_way_keeps_its_defaults_and_a_new_one_takes_todays(night, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setitem(rulebook.defaults("strike"), "base_load", 70)
        night("strike start Ann Bo")
    assert night("strike base-load Ann")["base"] == 70
    night("strike start Ann Bo --again")
    assert night.events()[-1]["set"]["data"] == {"strike": {"defaults": {"base_load": 0}}}
    assert night("verify")["disagreements"] == []
    assert night("amend 1 --before note Early")["changed"] == []


def test_a_line_deleted_by_hand_is_still_caught(night):
    night("situation roll 14+3 9+2")
    night.edit("margin = 6, ", "")
    assert run("verify").status == 1


def test_a_mistake_of_ours_in_a_replay_is_not_blamed_on_the_file(night, monkeypatch):
    night("situation roll 14+3 9+2")
    monkeypatch.setattr("referee.games.situation.rules.stake", lambda: 0)
    with pytest.raises(TypeError):
        run("verify")


def test_replaying_a_note_never_searches_the_log_for_a_games_files():
    assert copy_used({"kind": "note"}, {}, history=None) == {}
