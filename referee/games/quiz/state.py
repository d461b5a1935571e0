"""What a session keeps of a quiz match."""

from collections.abc import Collection
from fractions import Fraction
from math import isfinite
from typing import Literal, NotRequired, TypedDict

from referee.core import values
from referee.core.errors import BadInput
from referee.core.result import Change, HouseRules, Step
from referee.core.stats import Profile, count
from referee.core.table import GameState, Section
from referee.core.values import listed, matches, owned_by
from referee.games.quiz.rules import Difficulty, Position, Size, Unit

Ability = Literal["firewall", "test_suite", "zero_day", "privilege_escalation", "data_warehouse"]
ABILITIES: dict[Ability, str] = {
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


PLAYER_STATS = Profile("{name}'s {label}", count("bp", "BP", most=values.MAX_POINTS))


TrackedUnit = TypedDict(
    "TrackedUnit",
    {
        "owner": str,
        "class": str,
        "hp": float,
        "cap": float,
        "ap": int,
        "turn_ap": int,
        "surge": int,
        "abilities": list[Ability],
    },
)


class QuizState(GameState):
    difficulty: Difficulty
    size: NotRequired[Size]
    order: list[str]
    players: dict[str, Player]
    units: dict[str, TrackedUnit]
    fallen: dict[str, str]
    """The owner of each unit that has been eliminated."""
    turn: int
    to_play: NotRequired[str]
    winner: NotRequired[str]


class UnitClass(TypedDict):
    """An entry of data/classes.toml."""

    abilities: NotRequired[list[Ability]]
    """Those that are offered when a unit of this class joins."""
    passives: NotRequired[list[Ability]]


class AskedBefore(TypedDict):
    questions: list[str]
    """Those of earlier nights, oldest first."""


ASKED_BEFORE = Section("quiz_asked", AskedBefore)
QUIZ = Section("quiz", QuizState)
OWN_CLASSES = Section("quiz_classes", dict[str, str])
"""The classes that the group has added or mapped, each with its domain."""
CLASS_ABILITIES = Section("quiz_abilities", dict[str, list[Ability]])
"""What the group has said that each class's new units start with (QR14)."""
SECURITY = "Security"
"""The class whose passive is Zero Day."""


def printed_classes(state: values.Data) -> dict[str, UnitClass]:
    """The session's copy of data/classes.toml."""
    copied: dict[str, UnitClass] = state["data"]["quiz"]["classes"]
    return copied


def classes(state: values.Data) -> dict[str, str]:
    """Every class, with its domain."""
    return {name: name for name in printed_classes(state)} | (OWN_CLASSES.get(state) or {})


def class_meant(state: values.Data, label: str) -> str:
    """In a quick ruling a name is only a label, which gives the class if it fits just one."""
    found = matches(label, classes(state))
    return found[0] if len(found) == 1 else ""


def starting_abilities(state: values.Data, class_name: str) -> list[Ability]:
    """What every new unit of this class has: its passives, unless the group has said otherwise."""
    passives = printed_classes(state).get(class_name, {}).get("passives", [])
    return (CLASS_ABILITIES.get(state) or {}).get(class_name, passives)


def titles(abilities: Collection[Ability]) -> str:
    """Such as "Firewall and Zero Day", or "" for none."""
    return listed([ABILITIES[ability] for ability in abilities])


def units_of(game: QuizState, player: str) -> list[str]:
    return owned_by(game["units"], player)


def standing(game: QuizState) -> list[str]:
    """The players with a base, starting from the one whose turn it is."""
    order = game["order"]
    if "to_play" in game:
        if game["to_play"] not in order:
            raise BadInput(f"The session has {game['to_play']} to play, who is not in the match.")
        first = order.index(game["to_play"])
        order = order[first:] + order[:first]
    return [name for name in order if game["players"][name]["base"]]


def switches(active: Collection[Ability]) -> values.Data:
    """Whether each ability is on."""
    return {ability: ability in active for ability in ABILITIES}


def fighter(unit: TrackedUnit) -> Unit:
    """A tracked unit as the rules take it."""
    if not (isfinite(unit["hp"]) and isfinite(unit["cap"])):
        raise BadInput(f"The session gives a unit of {unit['owner']}'s an HP that is no number.")
    hp, cap = Fraction(unit["hp"]), Fraction(unit["cap"])
    return Unit(hp, cap, unit["ap"], unit["surge"], **switches(unit["abilities"]))


def positions(game: QuizState) -> dict[str, Position]:
    found = {}
    for name in game["order"]:
        hp = sum(fighter(game["units"][unit]).hp for unit in units_of(game, name))
        player = game["players"][name]
        found[name] = Position(player["base"], Fraction(hp), player["bp"])
    return found


def store(kept: TrackedUnit, stats: values.Data) -> None:
    """Give a tracked unit the numbers and abilities that a sheet or a ruling has for it."""
    kept["hp"], kept["cap"] = values.plain(stats["hp"]), values.plain(stats["cap"])
    kept["ap"], kept["surge"] = stats["ap"], stats["surge"]
    kept["abilities"] = [ability for ability in ABILITIES if stats[ability]]


def eliminate(game: QuizState | None, name: str) -> Change:
    """Take a unit off the board. A quick ruling has no match to take it from."""
    if game:
        game["fallen"][name] = game["units"].pop(name)["owner"]
    return Change(name, "in play", "eliminated")


def topple(game: QuizState, player: str, rules: HouseRules) -> tuple[list[Change], list[Step]]:
    """A base falls, its owner's units go, and the match may be over."""
    game["players"][player]["base"] = False
    changes = [Change(f"{player}'s base", "standing", "fallen")]
    changes += [eliminate(game, name) for name in units_of(game, player)]
    left = standing(game)
    if len(left) != 1:
        return changes, []
    game["winner"], game["over"] = left[0], True
    return changes, [rules.step("end", f"{left[0]} is the last player standing, and wins.")]
