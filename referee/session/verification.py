"""Comparing what a session recorded with what today's rules give."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.core.display import shortened
from referee.core.errors import NONSENSE, RefereeError
from referee.core.sections import applied, apply, unlike
from referee.core.values import Data
from referee.session import upgrade
from referee.session.corrections import Rerun
from referee.session.format import Entry, Event
from referee.session.history import History

_KINDS = {str: "text in quotes", bool: "true or false", int: "a number", float: "a number"}
_Fault = tuple[Sequence[str], str]
"""The path of a value, and what is wrong with it."""


class Disagreement(NamedTuple):
    event: Event
    faults: list[str]
    legal: bool
    """Whether the event's inputs still make a ruling at all."""
    path: Sequence[str] = ()
    """Where the first fault is in the event, if that is known."""
    refusal: Exception | None = None
    """Why the inputs make no ruling."""


def disagreements(history: History, rerun: Rerun) -> Iterator[Disagreement]:
    """Each event whose record is not what the rules give from the record before it.

    Summaries are not compared: a release may reword them.
    """
    state = history.state_after(())
    timeline = history.timeline()
    earlier: list[Event] = []
    so_far = history.in_force()._replace(events=earlier)
    sound = True
    for event in timeline:
        try:
            again = rerun(event, state, so_far)
        except RefereeError as error:
            sound = False
            yield Disagreement(event, [str(error)], legal=False, refusal=error)
        except NONSENSE as error:
            if sound:  # nothing that it could have read is wrong, so the mistake is ours
                raise
            fault = f"Its inputs or the state before it make no sense ({error!r:.120})."
            yield Disagreement(event, [fault], legal=False)
        else:
            mistyped = list(_mistyped(event["inputs"], again["inputs"], ("inputs",)))
            if found := mistyped + _differences(event, again, state):
                sound = False
                yield Disagreement(event, [fault for _, fault in found], not mistyped, found[0][0])
        apply(state, event)
        earlier.append(event)
    if history.events and (faults := [fault for _, fault in _faults(history.state, state)]):
        last = (timeline or history.events)[-1]
        yield Disagreement(last, ["An undo, redo or amend does not add up.", *faults], legal=True)


def _mistyped(stored: object, read: object, path: tuple[str, ...]) -> Iterator[_Fault]:
    """Inputs that a ruling can read, but that a report cannot, such as a number for a name."""
    if isinstance(stored, dict) and isinstance(read, dict):
        for key in filter(read.__contains__, stored):
            yield from _mistyped(stored[key], read[key], (*path, key))
    elif isinstance(stored, list) and isinstance(read, list):
        for index, (old, new) in enumerate(zip(stored, read, strict=False)):
            yield from _mistyped(old, new, (*path, str(index)))
    elif (kind := _KINDS.get(type(read))) and kind != _KINDS.get(type(stored)):
        yield path, f"Its input `{'.'.join(path[1:])}` must be {kind}."


def differences(event: Entry, again: Entry, before: Data) -> list[str]:
    """How an event's record differs from its rerun."""
    return [fault for _, fault in _differences(event, again, before)]


def _differences(event: Entry, again: Entry, before: Data) -> list[_Fault]:
    recorded, ruled = ({"result": each.get("result", {}), "state": {}} for each in (event, again))
    if any(event.get(key) != again.get(key) for key in ("set", "remove")):
        recorded["state"], ruled["state"] = applied(before, event), applied(before, again)
    if recorded == ruled or upgrade.follows_an_old_rule(event, before):
        return []
    ruled, recorded = upgrade.comparable(ruled, recorded, event["kind"])
    return [
        ((key, *path), fault)
        for part, key in (("result", "result"), ("state", "set"))
        for path, fault in _faults(recorded[part], ruled[part])
    ]


def _faults(recorded: Data, ruled: Data) -> list[_Fault]:
    return [
        (path, f"{'.'.join(path)} is {_brief(old)} in the file; the rules give {_brief(new)}.")
        for path, old, new in unlike(recorded, ruled)
    ]


def _brief(value: object) -> str:
    return "nothing" if value is None else shortened(str(value))
