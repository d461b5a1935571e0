"""`next`, and what it shares with `new --after`: carrying one night over into another."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from referee import games
from referee.commands.about import TITLE
from referee.commands.actions import action_blocks
from referee.core.command import Use
from referee.core.names import counted, listed
from referee.core.nights import Carried, CarriedAction, Handover
from referee.core.result import Result
from referee.core.values import Data
from referee.engine.about import about_night
from referee.engine.actions import Action, actions_in, last_action_id
from referee.engine.checks import check
from referee.engine.exports import loaded_files
from referee.engine.requests import AnyCommand, Catalog, SessionCall, SessionCommand
from referee.engine.settings import group_rules
from referee.files import disk
from referee.files.text import read_bytes
from referee.live.noticeboard import Noticeboard
from referee.session.format import Follows, header_text
from referee.session.history import History
from referee.session.store import Session, now

_NIGHTS_NAMED = 20
"""How far back a header names the nights it follows, for a screen that slept through some."""


class NewNight(NamedTuple):
    text: str
    """The whole of its file."""
    house: Data
    said: list[str]
    """What was carried over, in a few words each."""
    open_actions: list[Action]

    def announced(self, result: Result) -> Result:
        """A result that also says what was carried over."""
        said = listed(self.said) if self.said else "nothing"
        return result._replace(
            verdict=f"{result.verdict} Carried over: {said}.",
            data={**result.data, "carried": self.said},
            blocks=action_blocks(self.open_actions, "Still open"),
        )


def night_after(
    catalog: Catalog, session: Session, old_file: Path, new_file: Path, title: str, house: Data
) -> NewNight:
    """`old_file` is where the old night will be found, and `house` holds any new house rules."""
    old = session.history
    timeline = old.in_force()
    kept_rules = group_rules(old.state)
    said = [counted(len(kept_rules), "house rule")] if kept_rules else []
    state: dict[str, Data] = {}
    names = dict(timeline.carried.get("names", {}))
    people = about_night("", old.state).get("attendees", [])
    handover = Handover(
        old.state, old.past, old_file.parent, new_file.parent, people, session.spent()
    )
    for name in games.GAMES:
        game = games.load(name)
        check(game, old.state)
        keepsakes = game.hand_on(handover)
        state |= keepsakes.sections
        said += keepsakes.said
        if keepsakes.names:
            names[name] = list(keepsakes.names)
    if names:
        said.append("the names to suggest")
    still_open = [action for action in actions_in(timeline) if not action.done]
    if still_open:
        said.append(counted(len(still_open), "open action"))
    carried = Carried(
        last_action=last_action_id(timeline, old.past(True)),
        actions=[_carried(action, old.id) for action in still_open],
        names=names,
        files=loaded_files(catalog, timeline.carried, old.past(True)),
        state=state,
    )
    earlier = old.header["follows"]["nights"] if "follows" in old.header else []
    follows = Follows(file=old_file.name, nights=[old.id, *earlier][:_NIGHTS_NAMED])
    house = kept_rules | house
    return NewNight(header_text(title, house, now(), follows, carried), house, said, still_open)


def _carried(action: Action, night: str) -> CarriedAction:
    carried = CarriedAction(id=action.id, night=action.night or night, text=action.text)
    if action.owner:
        carried["owner"] = action.owner
    if action.due:
        carried["due"] = action.due
    return carried


def _shelf_for(present: Path, history: History, content: bytes) -> Path:
    """The name under which a night is put away. A `next` that was killed may have got that far."""
    day = history.day or now().date()
    for number in count(1):
        ending = f"-{day}" if number == 1 else f"-{day}-{number}"
        shelf = present.with_stem(present.stem + ending)
        if not os.path.lexists(shelf) or (_is_copy(shelf, content) and not shelf.samefile(present)):
            break
    return shelf


def _is_copy(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and read_bytes(path) == content


def next_night(night: SessionCall) -> Result:
    """Start the next night. This session is kept in a file named after its date.

    House rules, banks, classes, cards, open actions, names and the questions already asked carry
    over. Scores and games under way stay behind.
    """
    present, title = night.session.path, night.call.value(TITLE, "")
    content = read_bytes(present)
    shelf = _shelf_for(present, night.history, content)
    new = night_after(night.catalog, night.session, shelf, present, title, night.rule)
    verdict = f"Would put this night away as {shelf}."
    if not night.options.dry_run:
        night.front_end.committing()
        Noticeboard(night.session).save()  # the phones' names, while the log still shows renames
        # In this order, a kill at any moment leaves the old night whole under one name or both.
        if not os.path.lexists(shelf):
            disk.create(shelf, content)
            shelf.chmod(present.stat().st_mode)
        disk.replace(present, new.text.encode())
        night.session.refresh()
        verdict = f"A new night begins in {present}. The last is put away as {shelf}."
    data = {"file": str(present), "previous": str(shelf), "title": title, "house": new.house}
    return new.announced(Result(verdict, data=data))


COMMANDS: Sequence[AnyCommand] = (
    SessionCommand("next", next_night, 'next --title "Week two"', (TITLE,), Use.TRACKS),
)
