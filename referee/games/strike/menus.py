"""Menus of players, units and Facilities, in which each keeps its own key."""

from collections.abc import Iterable

from referee.core.command import under_way
from referee.core.fields import NO_KEY, Inputs, Option, named
from referee.core.form import Form
from referee.core.table import Table
from referee.games.strike import state
from referee.games.strike.state import STRIKE, StrikeState

PLAYER = named("player", "Which player?")
_DIGITS = "123456789"


def player_options(game: StrikeState) -> list[Option]:
    return [Option(name, key=key) for name, key in zip(game["order"], "12", strict=False)]


def pick_player(form: Form, text: str = "") -> str:
    return form.pick(PLAYER, player_options(under_way(form, STRIKE)), "player", text=text)


def player_in(game: StrikeState, inputs: Inputs) -> str:
    return inputs.among(PLAYER, game["order"], "player")


def keyed(form: Form, options: Iterable[Option]) -> list[Option]:
    """The options, each unit or Facility with its own digit. Any other line has 0 or no key."""
    digits = _digits(form)
    return [
        option if option.key == "0" else option._replace(key=digits.get(option.value, NO_KEY))
        for option in options
    ]


def _digits(table: Table) -> dict[str, str]:
    """The digit that each piece in play was given as it arrived.

    A digit is used again only when all nine have been, and its piece has left play. A piece that
    arrives while all nine are held has none.
    """
    changes = []
    for event in reversed(table.timeline().events):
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
