"""Finding the hand edits that make no sense, and naming their lines."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from referee import games
from referee.core.errors import NONSENSE, Advice, BadInput
from referee.core.table import Timeline
from referee.core.values import Data
from referee.engine import running
from referee.engine.checks import VERIFY, BadState, BadValue, blaming, check
from referee.engine.night import about_night, read_actions
from referee.engine.requests import Catalog, SessionCall
from referee.engine.rulebook import group_rules
from referee.session.format import Entry, Event
from referee.session.store import Session
from referee.session.verification import Disagreement, disagreements

_NAMED = 3


class BadEvent(NamedTuple):
    found: Disagreement
    where: str
    """The file and line."""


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
    history = session.history

    def rerun(event: Event, state: Data, earlier: Timeline) -> Entry:
        return running.replay(catalog.recorder_of(event), event, state, earlier, history).entry

    in_actions = {fault.event: fault for fault in read_actions(history.in_force())[1]}
    for found in disagreements(history, rerun):
        n = found.event["n"]
        cause = in_actions.pop(n, found.refusal)
        if isinstance(cause, BadState):
            yield BadEvent(found, session.blame(cause.path))
        else:
            path = cause.path if isinstance(cause, BadValue) else found.path
            yield BadEvent(found, session.where(n, path))
    for event in history.timeline():
        if fault := in_actions.get(event["n"]):
            found = Disagreement(event, [str(fault)], legal=False)
            yield BadEvent(found, session.where(event["n"], fault.path))


def why_unreadable(catalog: Catalog, session: Session) -> str:
    """The first few faults of a session with their lines, or "" if it has none."""
    try:
        check_header(session)
    except BadInput as error:
        return str(error)
    faults = [
        f"{where}, in event {found.event['n']}: {found.faults[0]}"
        for found, where in islice(bad_events(catalog, session), _NAMED)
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
    except NONSENSE:
        if why := why_unreadable(call.catalog, session):
            raise BadInput(why) from None
        raise
    except BadInput as refusal:
        # A stored input may have been refused in the words that a typed one would get.
        why = why_unreadable(call.catalog, session)
        if str(refusal) in why:
            raise BadInput(why) from None
        raise
