"""Every way a command can stop short, each with its exit status."""

from collections.abc import Callable, Sequence

NONSENSE = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError)
"""What code raises when a stored value is not of the kind that it expects."""


class RefereeError(Exception):
    """A message for the referee. Nothing has been recorded when one is raised."""

    status = 2


class BadInput(RefereeError):
    """Usage, a value or a file is wrong."""


class Lacking(BadInput):
    """A fact with no default was not given, and cannot be asked for."""


class Ambiguous(BadInput):
    """A name fits several things; a terminal offers them."""

    def __init__(self, message: str, matches: Sequence[str]) -> None:
        super().__init__(message)
        self.matches = tuple(matches)


class Stale(BadInput):
    """A request or an answer was made for a session or a prompt that has moved on since."""


class EventsLost(BadInput):
    """The session's file is gone, or no longer holds every event that was read from it."""


class Orphaned(BadInput):
    """An event is about an earlier one that is no longer in force, so an amend voids it too."""


class NotAllowed(RefereeError):
    """A choice that a menu marks as out."""

    status = 1


class Illegal(NotAllowed):
    """The game's rules forbid it."""

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(f"{reason} ({rule})")
        self.rule = rule
        self.reason = reason


class Cancelled(RefereeError):
    """A walk-through ended without recording: the referee left it, unless a reason is given."""

    status = 130

    def __init__(self, reason: str = "") -> None:
        super().__init__(f"Cancelled. Nothing was recorded. {reason}".strip())


def objection(check: Callable[..., object], *arguments: object) -> str:
    """Why a rule would refuse, or "" if it would not: menus ask the rule itself."""
    try:
        check(*arguments)
    except Illegal as refusal:
        return str(refusal)
    return ""
