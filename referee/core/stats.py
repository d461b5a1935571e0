"""Players, pieces and their stats. Each is declared once, for both `adjust` and `log`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar, cast

from referee.core import values
from referee.core.errors import BadInput, Illegal
from referee.core.fields import Field, Inputs, number
from referee.core.result import Change, HouseRules, changed
from referee.core.table import Moment
from referee.core.values import Data, measured

THE_GAME = ""
"""The name under which a game keeps the facts that are nobody's, such as the round."""


class Fact(NamedTuple):
    title: str
    """As a ruling's changes name it: "Ann's HEAT", "Federal Ranger 1, damage"."""
    label: str
    """As it reads in its owner's own row: "HEAT", "damage". A condition needs none."""
    value: object


class Roster(NamedTuple):
    """Each function takes the whole state, which has the game's own section."""

    names: Callable[[Data], Iterable[str]]
    """Everything in play, once each, and THE_GAME."""
    facts: Callable[[Data, HouseRules, str], Sequence[Fact]]
    """How one thing stands; nothing if it is not in play."""
    took_part: Callable[[Moment], Iterable[str]]
    """Every name of everything that took part in one of the game's events, owners included.

    It is called for every event in the log, so it reads the event and runs no rule. A quick
    ruling's moment may lack the game's section.
    """
    pieces: Callable[[Data, Data], Iterable[tuple[str, str]]] = lambda before, after: ()
    """For a game whose pieces are named by where they stand: each name that differs in two states.

    The name is "" in a state where the piece is not in play. Either state may lack the section.
    """


def renamed(moment: Moment) -> dict[str, str]:
    """The old name and the new, if this event is an `adjust NAME --name`."""
    inputs = moment.event["inputs"]
    return {inputs["name"]: inputs["new_name"]} if "new_name" in inputs else {}


def rename(game: Mapping[str, Any], old: str, new: str) -> list[Change]:
    """Give a player another name, in a game whose `players` own pieces and have an `order`."""

    def follow(name: str) -> str:
        return new if name == old else name

    held = cast(Data, game)
    held["order"] = [follow(name) for name in game["order"]]
    held["players"] = {follow(name): player for name, player in game["players"].items()}
    held["fallen"] = {piece: follow(owner) for piece, owner in game["fallen"].items()}
    for piece in (*game["units"].values(), *game.get("facilities", {}).values()):
        piece["owner"] = follow(piece["owner"])
    held.update({key: follow(game[key]) for key in ("to_play", "winner") if key in game})
    return changed(f"{old}'s name", old, new)


def with_owners(moment: Moment, game: str, named: Iterable[str]) -> set[str]:
    """In such a game: these names, all that the event changed, and the owners of those pieces."""
    found, state = set(named), moment.after[game]
    for part in ("players", "units", "facilities", "fallen"):
        found.update(moment.event.get("set", {}).get(game, {}).get(part, ()))
    pieces = state["units"] | state.get("facilities", {})
    owners = state["fallen"] | {name: pieces[name]["owner"] for name in found if name in pieces}
    return found | {owners[name] for name in found if name in owners}


T = TypeVar("T")


class Stat(NamedTuple):
    """One value that a piece has. With no `to` field it is shown, but cannot be adjusted."""

    key: str
    """Its key in the piece's table of the state."""
    label: str
    to: Field[Any] | None = None
    """The field that sets it."""
    by: Field[Any] | None = None
    """The field that adds to it."""
    least: float = 0
    most: float = values.MAX_STAT
    stops: bool = False
    """Whether taking too much leaves it at `least`. Otherwise that is refused."""
    rule: str = ""
    """The rule behind that refusal, if there is one."""

    @property
    def fields(self) -> list[Field[Any]]:
        return [field for field in (self.by, self.to) if field]

    def of(self, piece: Mapping[str, Any]) -> object:
        """A number that the piece lacks is 0, as in a game older than the stat. None is unknown."""
        return piece.get(self.key, 0 if self.by else None)

    def adjusted(self, now: T, inputs: Inputs, title: str) -> T:
        """Its value once it has been set, and then added to. `title` names it in a refusal."""
        value: Any = inputs.get(self.to, now) if self.to else now
        if self.by is None or not inputs.has(*self.fields):
            return cast(T, value)
        if value is None:
            raise BadInput(f"{title} is not known yet; set it before adding to it.")
        total = values.plain(value + inputs.get(self.by, 0))
        if total > self.most:
            raise BadInput(f"{title} cannot go above {values.bound(self.most)}.")
        if total < self.least and not self.stops:
            reason = f"{title} is {now} and cannot go below {self.least}."
            raise Illegal(self.rule, reason) if self.rule else BadInput(reason)
        total = max(total, self.least)
        return cast(T, int(total) if total == int(total) else total)


def count(
    key: str,
    label: str,
    *,
    least: float = 0,
    most: int = values.MAX_STAT,
    stops: bool = False,
    rule: str = "",
    unit: str = "",
    halves: bool = False,
    flags: tuple[str, str] | None = None,
) -> Stat:
    """Declare a stat that --KEY sets and --KEY-by adds to, unless `flags` names those two."""
    read: Callable[[object], object]
    read_signed: Callable[[object], object]
    if halves:
        read, read_signed, metavar = values.halves(), values.signed_halves, "X"
    else:
        read, read_signed, metavar = values.whole(int(least), most), values.whole(-most, most), "N"
    if unit:
        read, read_signed = measured(read, unit), measured(read_signed, unit)
    to, by = flags or (key, f"{key}_by")
    title = label[0].upper() + label[1:]
    sets = number(to, f"{title} to set", read, metavar=metavar)
    adds = number(by, f"{title} to add, or with a minus to take", read_signed, metavar=metavar)
    return Stat(key, label, sets, adds, least, most, stops, rule)


class Profile:
    """The stats of a player, or of one kind of piece."""

    def __init__(self, title: str, *stats: Stat) -> None:
        """`title` is how a change names one of them, such as "{name}'s {label}"."""
        self.title, self.stats = title, stats
        self.fields = [field for stat in stats for field in stat.fields]

    def __getitem__(self, key: str) -> Stat:
        return next(stat for stat in self.stats if stat.key == key)

    def titled(self, name: str, stat: Stat) -> str:
        return self.title.format(name=name, label=stat.label)

    def facts(self, name: str, piece: Mapping[str, Any]) -> list[Fact]:
        return [Fact(self.titled(name, s), s.label, s.of(piece)) for s in self.stats]

    def adjust(self, name: str, piece: Mapping[str, Any], inputs: Inputs) -> list[Change]:
        """Set and add to the piece's stats, in place, as the inputs say."""
        changes: list[Change] = []
        for stat in self.stats:
            if inputs.has(*stat.fields):
                after = stat.adjusted(stat.of(piece), inputs, f"{name}'s {stat.label}")
                changes += changed(self.titled(name, stat), stat.of(piece), after)
                cast(Data, piece)[stat.key] = after
        return changes

    def add(self, name: str, piece: Mapping[str, Any], key: str, amount: int) -> list[Change]:
        """Add to one number, in place, within the bounds that hold for `adjust`."""
        by, _ = self[key].fields
        return self.adjust(name, piece, Inputs({by.name: amount}))
