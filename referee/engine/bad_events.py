"""Comparing a session with what today's rules give, and naming the lines that are at fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from referee import games
from referee.core.display import shortened
from referee.core.errors import NONSENSE, Advice, BadInput, Illegal, RefereeError
from referee.core.table import applied, unlike
from referee.core.values import Data
from referee.engine.checks import VERIFY, BadState, blaming, check
from referee.engine.night import about_night, read_actions
from referee.engine.requests import Catalog, SessionCall, ruled_again
from referee.engine.rulebook import group_rules
from referee.session import upgrade
from referee.session.format import Entry, Event
from referee.session.history import Place, places
from referee.session.store import Session

_NAMED = 3
_KINDS = {str: "text in quotes", bool: "true or false", int: "a number", float: "a number"}
KeyPath = tuple[str, ...]


class BadEvent(NamedTuple):
    event: Event
    faults: list[str]
    where: str
    """The file and line of the first fault."""
    legal: bool = False
    """Whether the event's inputs still make a ruling at all."""


def check_header(session: Session) -> None:
    """Refuse house rules or anything carried over that makes no sense. No event is to blame."""
    history = session.history
    opening = history.state_after(())
    with blaming(session):
        group_rules(opening)
        for name in games.GAMES:
            check(games.load(name), opening)
        about_night("", opening)
        for fault in read_actions(history.in_force())[1]:
            if fault.event is None:
                raise fault


def bad_events(catalog: Catalog, session: Session) -> Iterator[BadEvent]:
    """Each event in force that disagrees with the rules, or holds a value that makes no sense."""
    history, sound = session.history, True
    in_actions = {fault.event: fault for fault in read_actions(history.in_force())[1]}
    for at in places(history):
        n = at.event["n"]
        try:
            bad = _disagreement(catalog, session, at)
        except NONSENSE as error:
            if sound:  # nothing that it could have read is wrong, so the mistake is ours
                raise
            nonsense = f"Its inputs or the state before it make no sense ({error!r:.120})."
            bad = BadEvent(at.event, [nonsense], session.where(n))
        if fault := in_actions.get(n):
            where = session.where(n, fault.path)
            bad = bad._replace(where=where) if bad else BadEvent(at.event, [str(fault)], where)
        if bad:
            sound = False
            yield bad
    added_up = history.state_after(history.timeline())
    if faults := [_fault(*each) for each in unlike(history.state, added_up)]:
        last = (history.timeline() or history.events)[-1]
        said = ["An undo, redo or amend does not add up.", *faults]
        yield BadEvent(last, said, session.where(last["n"]), legal=True)


def _disagreement(catalog: Catalog, session: Session, at: Place) -> BadEvent | None:
    """How an event's record differs from what the rules give from the record before it."""
    event = at.event
    try:
        again = ruled_again(catalog, session.history, at).entry
    except BadState as wrong:
        return BadEvent(event, [str(wrong)], session.blame(wrong.path))
    except RefereeError as refusal:
        stands = isinstance(refusal, Illegal) and upgrade.follows_an_old_rule(event, at.before)
        return None if stands else BadEvent(event, [str(refusal)], session.where(event["n"]))
    mistyped = dict(_mistyped(event["inputs"], again["inputs"], ("inputs",)))
    if faults := mistyped | differences(event, again, at.before):
        where = session.where(event["n"], next(iter(faults)))
        return BadEvent(event, list(faults.values()), where, legal=not mistyped)
    return None


def _mistyped(stored: object, read: object, path: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    """Inputs that a ruling can read, but that a report cannot, such as a number for a name."""
    if isinstance(stored, dict) and isinstance(read, dict):
        for key in filter(read.__contains__, stored):
            yield from _mistyped(stored[key], read[key], (*path, key))
    elif isinstance(stored, list) and isinstance(read, list):
        for index, (old, new) in enumerate(zip(stored, read, strict=False)):
            yield from _mistyped(old, new, (*path, str(index)))
    elif (kind := _KINDS.get(type(read))) and kind != _KINDS.get(type(stored)):
        yield path, f"Its input `{'.'.join(path[1:])}` must be {kind}."


def differences(event: Entry, again: Entry, before: Data) -> dict[KeyPath, str]:
    """Where an event's record differs from its rerun, and how. A summary may be reworded."""
    recorded, ruled = ({"result": each.get("result", {})} for each in (event, again))
    if any(event.get(key) != again.get(key) for key in ("set", "remove")):
        recorded["set"], ruled["set"] = applied(before, event), applied(before, again)
    if recorded == ruled or upgrade.follows_an_old_rule(event, before):
        return {}
    return {
        path: _fault(path[1:], old, new)
        for path, old, new in unlike(recorded, ruled)
        if not upgrade.excuses(event["kind"], path, old, new)
    }


def _fault(path: KeyPath, recorded: object, ruled: object) -> str:
    old, new = ("nothing" if each is None else shortened(str(each)) for each in (recorded, ruled))
    return f"{'.'.join(path)} is {old} in the file; the rules give {new}."


def why_unreadable(catalog: Catalog, session: Session) -> str:
    """The first few faults of a session with their lines, or "" if it has none."""
    try:
        check_header(session)
    except BadInput as error:
        return str(error)
    faults = [
        f"{bad.where}, in event {bad.event['n']}: {bad.faults[0]}"
        for bad in islice(bad_events(catalog, session), _NAMED)
    ]
    return Advice(f"{' '.join(faults)} Mend it.", VERIFY) if faults else ""


@contextmanager
def naming_bad_events(call: SessionCall, session: Session | None = None) -> Iterator[None]:
    """For code that trusts what is stored in the call's session, or in another that is given.

    If it fails and the session has a fault, that fault is named. If the session has none, the
    failure is ours and is not blamed on the file.
    """
    session = session or call.session
    try:
        with blaming(session):
            yield
    except (BadInput, *NONSENSE) as error:
        why = why_unreadable(call.catalog, session)
        # A stored input may have been refused in the words that a typed one would get.
        if why and (isinstance(error, NONSENSE) or str(error) in why):
            raise BadInput(why) from None
        raise
