"""What a page sends when it is tapped, and the answer to a prompt that this amounts to."""

import re
from collections.abc import Sequence
from hashlib import blake2s
from typing import Any
from urllib.parse import parse_qs

from referee.core.errors import BadInput, NotAllowed, Stale
from referee.core.fields import Prompt, Takes
from referee.core.result import Move

MOVED_ON = "The game had already moved on, so that tap did nothing."
_MOST_FIELDS = 500


class BadForm(BadInput):
    def __init__(self) -> None:
        super().__init__("That request is not a form from this page.")


class Tap:
    """A submitted form."""

    def __init__(self, body: bytes) -> None:
        try:
            self._fields = parse_qs(
                body.decode(), True, True, errors="strict", max_num_fields=_MOST_FIELDS
            )
        except ValueError:
            raise BadForm from None

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    def __getitem__(self, name: str) -> str:
        """A field's text, which is empty if it was not sent."""
        return self._fields.get(name, [""])[-1].replace("\r\n", "\n")

    def every(self, name: str) -> list[str]:
        return self._fields.get(name, [])


def handle(thing: object) -> str:
    """What a page sends to name a choice, a seat or a phone, in place of the thing itself."""
    return blake2s(ascii(str(thing)).encode(), digest_size=8).hexdigest()


def move_handle(move: Move) -> str:
    return handle((move.kind, dict(move.given), move.target))


def move_among(moves: Sequence[Move], sent: str) -> Move:
    """The move that has this handle, provided that it can be given."""
    move = next((move for move in moves if move_handle(move) == sent), None)
    if move is None:
        raise Stale("That is not on offer now.")
    if move.locked:
        raise NotAllowed(move.locked)
    return move


def answer_in(tap: Tap, prompt: Prompt) -> Any:
    if prompt.many and prompt.options:
        return [_chosen(prompt, each) for each in tap.every("alone") or tap.every("choice")]
    if "choice" in tap:
        return _chosen(prompt, tap["choice"])
    if "keep" in tap and prompt.suggested is not None:
        die, modifier = parts_of_roll(prompt.suggested)
        return _roll(die, (tap.every("modifier") or [modifier])[-1])
    if prompt.takes is Takes.FILE and ("skip" not in tap or tap["answer"]):
        raise BadInput("A page cannot name a file; choose from the list, or use the terminal.")
    if typed := tap["answer"].strip():
        return typed
    if "die" in tap:
        return _roll(tap["die"], tap["modifier"])
    if prompt.dice:
        raise BadInput("Tap the die, or type it.")
    if any(option.value == prompt.suggested for option in prompt.options):
        return prompt.suggested
    return "" if prompt.default is None else prompt.default


def parts_of_roll(roll: object) -> tuple[str, str]:
    """The die and its modifiers: "14+3 (honeypot)" gives "14" and "+3 (honeypot)"."""
    typed = "" if roll is None else str(roll)
    die = re.split("[-+\N{MINUS SIGN}(]", typed)[0]
    return die.strip(), typed.removeprefix(die)


def _roll(die: str, modifier: str) -> str:
    modifier = modifier.strip()
    if modifier in ("", "0"):
        return die
    return die + ("+" if modifier[0].isdigit() else "") + modifier


def _chosen(prompt: Prompt, sent: str) -> Any:
    for option in prompt.options:
        if handle(option.value) == sent:
            return option.value
    raise BadInput("That is not one of the choices.")
