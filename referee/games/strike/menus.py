"""The fields and menus that several commands share, and how they read a card's name."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import TypeVar, Unpack

from referee.core import values
from referee.core.command import under_way
from referee.core.fields import (
    ENCODING,
    NO_KEY,
    Field,
    Inputs,
    Option,
    Syntax,
    named,
    number,
    path,
    stored,
    switch,
)
from referee.core.form import Details, Form, require_one
from referee.core.table import Table
from referee.core.values import among, folded, listed, match, matches, one_of
from referee.files.columns import columns_field
from referee.games.strike import cards, state, view
from referee.games.strike.cards import Stats, Typed
from referee.games.strike.rules import Facility, Personnel
from referee.games.strike.state import STRIKE, OwnCards, StrikeState


def kelvins(name: str, label: str) -> Field[int]:
    """An amount of HEAT, which may be typed as 1000 or as "1,000 K"."""
    return number(name, label, values.measured(values.points, "K"))


PLAYER = named("player", "Which player?")
_UNTIL = named("until", "It lasts until this player's next Shift End", Syntax.OPTION)
UNTIL = _UNTIL._replace(metavar="PLAYER")
NEW = switch("new", "Make a new one, although its name is short for a known one's")
CARDS = path("cards", "The group's card file: TOML or a spreadsheet")
LOADED = stored("loaded", "the cards that were read", OwnCards)._replace(depends_on=[CARDS.name])
COLUMNS = columns_field("name=A,hp=def")
CARD_FILE = (CARDS, ENCODING, COLUMNS, LOADED)
P = TypeVar("P", Personnel, Facility)
_DIGITS = "123456789"
_THEIRS = "(the other player's)"


def player_options(game: StrikeState) -> list[Option]:
    return [Option(name, key=key) for name, key in zip(game["order"], "12", strict=False)]


def pick_player(form: Form, text: str = "") -> str:
    return form.pick(PLAYER, player_options(under_way(form, STRIKE)), "player", text=text)


def player_in(game: StrikeState, inputs: Inputs) -> str:
    return inputs.among(PLAYER, game["order"], "player")


def offer_until(form: Form, game: StrikeState) -> str | None:
    """The player at whose next Shift End a change is to end, if the referee names one."""
    options = [
        each._replace(label=f"{each.value}'s, shift {state.next_shift_of(game, each.value)}")
        for each in player_options(game)
    ]
    player = form.offer(
        UNTIL.reading(lambda raw: raw and match(str(raw), game["order"], "player")),
        "~",
        "until a Shift End",
        text="Until whose Shift End?",
        options=[*options, Option("", "It does not end", "0")],
        suggested=state.on_shift(game),
    )
    form.keep(UNTIL, player or None)
    return player or None


def last_shift(game: StrikeState, inputs: Inputs) -> int | None:
    """The shift with which a change is to end, if it is to."""
    if not inputs.has(UNTIL):
        return None
    return state.next_shift_of(game, inputs.among(UNTIL, game["order"], "player"))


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


def lines(
    game: StrikeState, pieces: Iterable[P], out: Callable[[P], str] = lambda piece: ""
) -> list[Option]:
    """A line for each piece, with its owner and stats. `out` says why one cannot be chosen."""
    titled = {each.name: each._replace(name=state.with_owner(game, each.name)) for each in pieces}
    return [Option(name, view.label(piece), out=out(piece)) for name, piece in titled.items()]


def ask_piece(form: Form, field: Field[str], menu: list[Option], **details: Unpack[Details]) -> str:
    """Ask for a piece from one player's lines, with one more that leads to the other player's.

    The player on shift comes first, if they have any. Lines that are no pieces come last.
    """
    game = STRIKE.of(form.state)
    first, second = state.shift_first(game)

    def lines_of(owner: str | None) -> list[Option]:
        return [line for line in menu if state.owner_of(game, line.value) == owner]

    mine, theirs = lines_of(first), lines_of(second)
    across = [Option(_THEIRS, f"One of {second}'s", "0")] if mine and theirs else []
    details["options"] = lambda: keyed(form, [*(mine or theirs), *across, *lines_of(None)])
    either = field.reading(lambda raw: _THEIRS if raw == _THEIRS else field.parse(raw))
    if (name := form.ask(either, **details)) == _THEIRS:
        details["options"] = lambda: keyed(form, theirs)
        second_step = field._replace(name=f"their {field.name}", syntax=Syntax.PASSING)
        name = form.ask(second_step, **details)
        form.keep(field, name)
    return name


def pick_piece(
    form: Form, field: Field[str], menu: list[Option], what: str, seat: str | None = None
) -> str:
    """As `ask_piece`, where nothing but a name on the menu will do."""
    if not form.gave(field):
        require_one(menu, what)
    by_name = field.reading(one_of([line.value for line in menu], what))
    return ask_piece(form, by_name, menu, other="Type a name", seat=seat)


def known_or_new(form: Form, raw: object, names: Collection[str]) -> str:
    """The known name that fits what was typed, or else that as a new card's name."""
    typed = cards.card_name(raw)
    fitting = matches(typed, names)
    if form.value(NEW):
        fitting = [name for name in fitting if folded(name) == folded(typed)]
    return among(typed, fitting) if fitting else typed


def ask_card_file(form: Form) -> None:
    """Read the card file, if one was named.

    The event keeps the cards, so the log stands alone, and a correction can do without the file.
    """
    if file := form.value(CARDS):
        from referee.games.strike.card_file.reading import read_or_ask

        kept = None if Path(file).exists() else form.value(LOADED)
        loaded = kept or read_or_ask(form, file, COLUMNS)
        form.keep(LOADED, loaded)
        state.shelve_loaded(form, loaded)


def whole_card(form: Form, typed: Typed, *, is_quick: bool) -> Typed:
    """A typed card under its whole names, with only the numbers that are its own (KR14).

    A name that fits no known card makes a new one. In a quick ruling, an ATK that counts the pack
    bonus also says that the card is in a pack.
    """
    library = state.library(form.state)
    gear = library.whole_gear(typed.gear)
    if not (typed.name and matches(typed.name, library.cards)):
        return Typed(typed.name and cards.card_name(typed.name), gear, typed.stats)
    name = match(typed.name, library.cards, "card")
    totals = cards.totals_among(typed.stats, library.cards[name], [library.gear[g] for g in gear])
    stats: Stats = {key: value for key, value in typed.stats.items() if key not in totals}
    if totals.pop("pack", False) and is_quick:
        stats["pack"] = True
    if totals:
        said = listed([f"{key.upper()} {value}" for key, value in totals.items()])
        form.reminders.append(f"{name}'s {said} is taken as a total (our ruling, KR14).")
    return Typed(name, gear, stats)
