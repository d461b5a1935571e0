"""Naming one more copy of a card, a unit or an item."""

from collections.abc import Iterable
from typing import TypedDict

from referee.core.errors import BadInput
from referee.core.fields import Inputs, stored
from referee.core.form import Form
from referee.core.names import folded


class Copy(TypedDict):
    of: str
    number: int


COPY = stored("copy", "the copy's name", Copy)


def ask_copy(
    form: Form, start: str, base: str, taken: Iterable[str], *, bare: bool = False
) -> None:
    """Store the number of one more of something. A correction keeps the number that it had.

    `start` is the kind of the command that begins the game, from which the numbers count.
    Numbers come from the log and not from state, so that voiding or slipping in an event
    never hands one out twice.
    """
    copy = form.value(COPY)
    if copy is None or copy["of"] != base:
        number, game = 1, start.partition(".")[0]
        for kind, inputs in form.session.past(False):
            if kind == start:
                break
            if kind.startswith(f"{game}.") and inputs.get(COPY.name, {}).get("of") == base:
                number = max(number, inputs[COPY.name]["number"] + 1)
        used = {folded(name) for name in taken}
        while folded(_titled(base, number, bare)) in used:
            number += 1
        copy = Copy(of=base, number=number)
    form.keep(COPY, copy)


def copy_name(inputs: Inputs, taken: Iterable[str], *, bare: bool = False) -> str:
    """The new copy's name, such as "Conscript 3". With `bare`, the first has no number."""
    name = _titled(inputs[COPY]["of"], inputs[COPY]["number"], bare)
    if folded(name) in map(folded, taken):
        raise BadInput(f"There is already a {name}.")
    return name


def _titled(base: str, number: int, bare: bool) -> str:
    return base if bare and number == 1 else f"{base} {number}"
