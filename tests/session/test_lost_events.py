"""An open session whose file is replaced, cut short, moved or edited."""

from datetime import timedelta
from pathlib import Path

import pytest

from referee.core.errors import BadInput, EventsLost
from referee.session import store
from referee.session.store import Session


@pytest.mark.parametrize("fate", ["older", "grown again", "cut short", "emptied", "deleted"])
def test_what_the_file_has_lost_is_kept_and_can_be_saved(night, monkeypatch, fate):
    night("note A")
    older = night.content()
    night("note B")
    whole, session = night.content(), Session(night.file)
    if fate == "deleted":
        night.file.unlink()
    else:
        night.file.write_bytes({"cut short": whole[:-30], "emptied": b""}.get(fate, older))
    if fate == "grown again":
        later = store.now() + timedelta(minutes=1)
        monkeypatch.setattr(store, "now", lambda: later)
        night("note C", "note D")
    before = night.content()
    with pytest.raises(EventsLost):
        session.refresh()
    with pytest.raises(EventsLost):
        session.append({"kind": "note", "inputs": {"text": "E"}, "summary": "E"})
    session.save_copy(Path("copy.toml"))
    assert (Path("copy.toml").read_bytes(), night.content()) == (whole, before)
    with pytest.raises(BadInput, match="never overwritten"):
        session.save_copy(Path("copy.toml"))


def test_an_edit_that_loses_no_event_is_taken(night):
    night("note Befor")
    session = Session(night.file)
    night.edit('text = "Befor"', 'text = "Before"')
    assert session.refresh()
    night.edit("\nat = 2", "\nat = 3")
    assert session.refresh()
    assert session.history.events[0]["inputs"] == {"text": "Before"}


def test_a_slip_while_editing_is_not_called_a_loss(night):
    night("note A")
    session = Session(night.file)
    night.edit('summary = "A"', 'summary = "A')
    with pytest.raises(BadInput) as raised:
        session.refresh()
    assert not isinstance(raised.value, EventsLost)


def test_the_next_night_is_no_loss_while_the_last_is_beside_it(night):
    night("note A")
    follower, sleeper = Session(night.file), Session(night.file)
    shelf = Path(night("next")["previous"])
    assert (follower.refresh(), follower.history.events) == (True, [])
    shelf.unlink()
    with pytest.raises(EventsLost):
        sleeper.refresh()
