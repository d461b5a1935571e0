"""The fields and menus that several commands share. A piece keeps its digit while it is in play."""

from collections.abc import Callable, Iterable, Sequence
from typing import Unpack

from referee.core import values
from referee.core.command import under_way
from referee.core.fields import NO_KEY, Field, Inputs, Option, Syntax, named, number
from referee.core.form import Details, Form, require_one
from referee.core.names import match
from referee.core.table import Table
from referee.core.values import measured
from referee.games.strike import state
from referee.games.strike.state import STRIKE, StrikeState


def kelvins(name: str, label: str, read: Callable[[object], int] = values.points) -> Field[int]:
    """An amount of HEAT, which may be typed as 1000 or as "1,000 K"."""
    return number(name, label, measured(read, "K"))


PLAYER = named("player", "Which player?")
_DIGITS = "123456789"
_THEIRS = "(the other player's)"


def player_options(game: StrikeState) -> list[Option]:
    return [Option(name, key=key) for name, key in zip(game["order"], "12", strict=False)]


def pick_player(form: Form, text: str = "") -> str:
    return form.pick(PLAYER, player_options(under_way(form, STRIKE)), "player", text=text)


def player_in(game: StrikeState, inputs: Inputs) -> str:
    return inputs.among(PLAYER, game["order"], "player")


def keyed(form: Form, options: Iterable[Option]) -> list[Option]:
    """The options, each unit or Facility with its own digit. Any other line has 0 or no key."""
    digits = _digits(form) if STRIKE.get(form.state) else {}
    return [
        option if option.key == "0" else option._replace(key=digits.get(option.value, NO_KEY))
        for option in options
    ]


def _digits(table: Table) -> dict[str, str]:
    """The digit that each piece in play was given as it arrived.

    Each player has nine. One is used again only when all nine have been, and its piece has left
    play. A piece that arrives while all nine are held has none.
    """
    changes = [event.get("set", {}).get(STRIKE.name, {}) for event in table.this_game(STRIKE)]
    game = STRIKE.of(table.state)
    digits: dict[str, str] = {}
    for player in game["order"]:
        own: dict[str, str] = {}
        unused = list(_DIGITS)
        for change in reversed(changes):
            for name in {**change.get("units", {}), **change.get("facilities", {})}:
                if name not in own and state.owner_of(game, name) == player:
                    free = [digit for digit in _DIGITS if digit not in own.values()]
                    own[name] = unused.pop(0) if unused else [*free, NO_KEY][0]
            for name in change.get("fallen", ()):
                own.pop(name, None)
        digits |= own
    return digits


def ask_piece(
    form: Form,
    field: Field[str],
    pieces: Callable[[str], list[Option]],
    more: Sequence[Option] = (),
    **details: Unpack[Details],
) -> str:
    """Ask for a piece from one player's menu, whose last line leads to the other player's.

    The player on shift comes first, if they have any. `more` are lines that are no pieces.
    """
    first, second = state.shift_first(STRIKE.of(form.state))
    details.setdefault("other", "Type a name")

    def menu() -> list[Option]:
        mine, theirs = keyed(form, pieces(first)), keyed(form, pieces(second))
        switch = [Option(_THEIRS, f"One of {second}'s", "0")] if mine and theirs else []
        return [*(mine or theirs), *switch, *more]

    details["options"] = menu
    either = field.reading(lambda raw: _THEIRS if raw == _THEIRS else field.parse(raw))
    if (name := form.ask(either, **details)) == _THEIRS:
        details["options"] = lambda: keyed(form, pieces(second))
        name = form.ask(
            field._replace(name=f"their {field.name}", syntax=Syntax.PASSING), **details
        )
        form.keep(field, name)
    return name


def pick_piece(
    form: Form,
    field: Field[str],
    pieces: Callable[[str], list[Option]],
    what: str,
    more: Sequence[Option] = (),
    seat: str | None = None,
) -> str:
    """As `ask_piece`, where nothing but a name on the menus will do."""
    every = [*(o for player in STRIKE.of(form.state)["order"] for o in pieces(player)), *more]
    if not form.gave(field):
        require_one(every, what)
    named = field.reading(lambda raw: match(str(raw), [option.value for option in every], what))
    return ask_piece(form, named, pieces, more, seat=seat)


def facility_option(game: StrikeState, name: str, out: str = "") -> Option:
    integrity = game["facilities"][name]["integrity"]
    title = state.with_owner(game, name)
    return Option(name, f"{title}  Integrity {integrity}", out=out.replace(name, title, 1))
