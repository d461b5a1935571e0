"""Menus of players, units and Facilities, in which each keeps its own key."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from referee.core.call import Call
from referee.core.errors import Ambiguous
from referee.core.fields import NO_KEY, Field, Missing, Option, Prompt, Syntax, named
from referee.games.strike import state
from referee.games.strike.state import STRIKE, StrikeState

T = TypeVar("T")
PLAYER = named("player", "Which player?")
_DIGITS = "123456789"


def player_options(game: StrikeState) -> list[Option]:
    return [Option(name, key=key) for name, key in zip(game["order"], "12", strict=False)]


def pick_player(call: Call, game: StrikeState, text: str = "") -> str:
    return call.pick(PLAYER, player_options(game), "player", text=text)


def keyed(call: Call, options: Iterable[Option]) -> list[Option]:
    """The options, each unit or Facility with its own digit. Any other line has 0 or no key."""
    if not call.mode.prompting:
        return list(options)
    digits = _digits(call)
    return [
        option if option.key == "0" else option._replace(key=digits.get(option.value, NO_KEY))
        for option in options
    ]


def _digits(call: Call) -> dict[str, str]:
    """The digit that each piece in play was given as it arrived.

    A digit is used again only when all nine have been, and its piece has left play. A piece that
    arrives while all nine are held has none.
    """
    changes = []
    for event in reversed(call.mode.timeline().events):
        if event["kind"] == state.STARTED_BY:
            break
        changes.append(event.get("set", {}).get(STRIKE.name, {}))
    digits: dict[str, str] = {}
    unused = list(_DIGITS)
    for change in reversed(changes):
        for name, piece in {**change.get("units", {}), **change.get("facilities", {})}.items():
            if "owner" in piece and name not in digits:  # renaming a player sets the owner too
                free = [digit for digit in _DIGITS if digit not in digits.values()]
                digits[name] = unused.pop(0) if unused else [*free, NO_KEY][0]
        for name in change.get("fallen", ()):
            digits.pop(name, None)
    return digits


def facility_option(game: StrikeState, name: str, out: str = "") -> Option:
    integrity = game["facilities"][name]["integrity"]
    title = state.with_owner(game, name)
    return Option(name, f"{title}  Integrity {integrity}", out=out.replace(name, title, 1))


def offered_switch(call: Call, field: Field[bool], key: str, turn_on: str, turn_off: str) -> bool:
    """A rare switch, which one key at the prompts that follow turns the other way."""
    on = call.value(field, False)
    if call.offer(field, key, turn_off if on else turn_on):
        on = not on
        call.keep(field, on)
    return on


def as_given(call: Call, field: Field[Any]) -> Any:
    """A field's flag or answer, unread."""
    return call.value(field._replace(parse=lambda raw: raw, syntax=Syntax.PASSING))


def settle_ambiguity(call: Call, field: Field[T], options: Sequence[Option]) -> None:
    """If what was typed fits several of a menu's lines, ask which, with their keys and owners."""
    if not (call.mode.prompting and call.gave(field)) or (raw := as_given(call, field)) is None:
        return
    try:
        field.parse(raw)
    except Ambiguous as unclear:
        fitting = [option._replace(out="") for option in options if option.value in unclear.matches]
        if len(fitting) < len(unclear.matches):
            digits = _digits(call)
            fitting = [Option(name, key=digits.get(name, "")) for name in unclear.matches]
        prompt = Prompt(field.name, "Which one?", field.parse, options=fitting, takes=field.takes)
        raise Missing(prompt) from None


def pick_piece(
    call: Call, field: Field[str], options: Iterable[Option], what: str, seat: str | None = None
) -> str:
    """One of some units or Facilities."""
    menu = keyed(call, options)
    names = [option.value for option in menu]
    settle_ambiguity(call, field._replace(parse=lambda raw: call.match(raw, names, what)), menu)
    return call.pick(field, menu, what, seat=seat)
