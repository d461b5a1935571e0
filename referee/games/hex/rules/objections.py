"""Why a rule forbids an order.

Each rule has two halves. Its objection only looks at the board, and gives None if the order is
allowed. Its effect upholds that objection and then changes the board. The list of legal orders,
the locked buttons and the refusal of a command all ask the same objection.
"""

from collections.abc import Callable

from referee.core.errors import Illegal

Objection = Callable[[], Illegal] | None
"""A function that words the refusal. Most are never shown, so the wording is put off."""


def uphold(objection: Objection) -> None:
    """Raise the refusal, if there is one."""
    if objection:
        raise objection()


def reason(objection: Objection) -> str:
    """The refusal in words, or "" if there is none."""
    return str(objection()) if objection else ""
