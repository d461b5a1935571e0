"""What a session keeps of a quiz match."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from referee.core import values
from referee.core.call import Call
from referee.core.errors import BadInput, Illegal
from referee.core.explain import Standing, Step
from referee.core.fields import Field, Option, choice, named, switch
from referee.core.names import among, in_order, match, matches, owned_by
from referee.core.result import Change
from referee.games.quiz import rules

ABILITIES = {
    "firewall": "Firewall",
    "test_suite": "Test Suite",
    "zero_day": "Zero Day",
    "privilege_escalation": "Privilege Escalation",
    "data_warehouse": "Data Warehouse",
}


class Player(TypedDict):
    bp: int
    base: bool
    right: int
    asked: int


Unit = TypedDict(
    "Unit",
    {
        "owner": str,
        "class": str,
        "hp": float,
        "cap": float,
        "ap": int,
        "turn_ap": int,
        "surge": int,
        "abilities": list[str],
    },
)


class Table(TypedDict):
    difficulty: Literal["junior", "medior", "senior", "architect"]
    size: NotRequired[Literal["tutorial", "small", "medium", "large"]]
    order: list[str]
    players: dict[str, Player]
    units: dict[str, Unit]
    fallen: dict[str, str]
    turn: int
    to_play: NotRequired[str]
    winner: NotRequired[str]
    over: bool


class Bank(TypedDict, total=False):
    sha256: str
    format: str
    encoding: str
    columns: str
    answers_from: int
    domain: str
    tier: int


Banks = dict[str, Bank]
Classes = dict[str, str]
"""The group's own classes and mappings: class to domain."""

hit_points = values.halves(Fraction(1, 2))
DIFFICULTY = choice("difficulty", "Difficulty", list(rules.DIFFICULTIES))
SIZE = choice("size", "Match size", list(rules.REVENGE))
PLAYER = named("player", "Which player?")
BP = Field("bp", "The player's BP", values.points)
SURGE = Field("surge", "Its Surge", values.stat)
SWITCHES = {key: switch(key, f"It has {title}") for key, title in ABILITIES.items()}


def classes(state: values.Table) -> dict[str, str]:
    """Every class, with its domain."""
    own: Classes = state.get("quiz_classes", {})
    return {name: name for name in state["data"]["quiz"]["classes"]} | own


def units_of(table: Table, player: str) -> list[str]:
    return owned_by(table["units"], player)


def standing(table: Table) -> list[str]:
    """The players with a base, starting from the one whose turn it is."""
    order = table["order"]
    first = order.index(table["to_play"]) if "to_play" in table else 0
    return [name for name in order[first:] + order[:first] if table["players"][name]["base"]]


def fighter(unit: Unit) -> rules.Unit:
    abilities = dict.fromkeys(unit["abilities"], True)
    return rules.Unit(
        Fraction(unit["hp"]), Fraction(unit["cap"]), unit["ap"], unit["surge"], **abilities
    )


def store(unit: Unit, fighting: rules.Unit) -> None:
    unit["hp"], unit["cap"] = values.plain(fighting.hp), values.plain(fighting.cap)
    unit["ap"], unit["surge"] = fighting.ap, fighting.surge
    unit["abilities"] = [key for key in ABILITIES if getattr(fighting, key)]


def record(player: Player) -> Fraction | None:
    """The share of their questions that a player has got right."""
    return Fraction(player["right"], player["asked"]) if player["asked"] else None


def find_unit(call: Call, table: Table, raw: object, likely: Sequence[str]) -> str:
    """A unit by its name, or by its owner's and its own: "ann back"."""
    text, units = str(raw), table["units"]
    if call.mode.replaying or text in units:
        return call.match(text, list(units), "unit")
    owned = {f"{unit['owner']} {name}": name for name, unit in units.items()}
    found = matches(text, units) or [owned[each] for each in matches(text, owned)]
    if not found and (fallen := matches(text, table["fallen"])):
        raise BadInput(f"{fallen[0]} has been eliminated; `referee status` shows who is left.")
    found = [name for name in found if name in likely] or found
    return among(text, in_order(found)) if found else match(text, units, "unit")


def pick_player(call: Call, table: Table, players: Iterable[str], text: str = "") -> str:
    """One of these players. Naming another is refused with the reason."""
    offered = list(players)
    options = [Option(name) for name in offered]
    options += [
        Option(name, out=f"{name}'s base has fallen.")
        for name in table["order"]
        if not table["players"][name]["base"]
    ]
    if call.gave(PLAYER):
        options = [Option(name) for name in table["order"]]
    name = call.pick(PLAYER, options, "player", text=text)
    if not table["players"][name]["base"]:
        raise Illegal("Q16", f"{name}'s base has fallen, so they are out.")
    return name


def eliminate(table: Table, name: str) -> Change:
    table["fallen"][name] = table["units"].pop(name)["owner"]
    return Change(name, "in play", "eliminated")


def topple(call: Call, table: Table, player: str) -> tuple[list[Change], list[Step]]:
    """A base falls, its owner's units go, and the match may be over."""
    table["players"][player]["base"] = False
    changes = [Change(f"{player}'s base", "standing", "fallen")]
    changes += [eliminate(table, name) for name in units_of(table, player)]
    left = standing(table)
    if len(left) != 1:
        return changes, []
    table["winner"], table["over"] = left[0], True
    text = f"{left[0]} is the last player standing, and wins."
    return changes, [call.rules.step("end", text, standing=Standing.RULING)]
