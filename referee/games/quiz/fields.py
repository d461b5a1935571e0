"""The facts that several quiz commands take, most of them about an attack."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from referee.core import values
from referee.core.errors import BadInput
from referee.core.fields import Field, Syntax, Takes, choice, each, named, number, switch
from referee.core.names import match
from referee.games.quiz.rules import DIFFICULTIES, PHASES, SIZES, Role
from referee.games.quiz.state import ABILITIES, Ability

_hit_points = values.halves(Fraction(1, 2))


def _read_shifts(raw: object, phases: Sequence[str] = PHASES) -> dict[str, int]:
    """Typed, they are words such as breach=+1. Stored, they are a table."""
    if isinstance(raw, dict):
        pairs = list(raw.items())
    else:
        pairs = []
        for item in each(str)(raw):
            for word in re.split(r"[,\s]+", item.strip()):
                phase, _, by = word.partition("=")
                pairs.append((phase, by))
    shifts: dict[str, int] = {}
    for phase, by in pairs:
        if by == "":
            raise BadInput(f"{values.quoted(phase)} needs a number, as in breach=+1.")
        phase = match(phase, phases, "phase")
        shifts[phase] = shifts.get(phase, 0) + values.modifier(by)
    return shifts


def _read_domain(raw: object) -> str:
    """An empty one means any domain."""
    return values.name(raw) if raw else ""


DIFFICULTY = choice("difficulty", "Difficulty", list(DIFFICULTIES))
SIZE = choice("size", "Match size", SIZES)
PLAYER = named("player", "Which player?")
BP = number("bp", "The player's BP", values.points)
HP = number("hp", "Its HP", _hit_points, metavar="X")
CAP = number("cap", "Its HP cap", _hit_points, metavar="X")
AP = number("ap", "Its AP", values.stat)
SURGE = number("surge", "Its Surge", values.stat)

ATTACKER = named("attacker", "Who attacks?")
DEFENDER = named("defender", "Who is attacked?")
ATTACKER_BP = BP._replace(label="The attacker's BP")
HEX_TIER = number("hex_tier", "The tier of the defender's hex", values.positive_stat)
HEX_DOMAIN = Field(
    "hex_domain", "The domain of the defender's hex", _read_domain, metavar="TEXT", takes=Takes.NAME
)
SHIFT: Field[dict[str, int]] = Field(
    "shift",
    "Tier shifts from a danger field, Exploit Den or Firewall Node",
    _read_shifts,
    Syntax.REPEATED,
    "PHASE=N",
    spell=lambda shifts: [f"{phase}={by}" for phase, by in shifts.items()],
)
BASE_SHIFT = SHIFT._replace(parse=lambda raw: _read_shifts(raw, ["base"]), metavar="base=N")
ATTACKER_HP = number("attacker_hp", "The attacker's HP", _hit_points, metavar="X")
ATTACKER_CAP = number("attacker_cap", "The attacker's HP cap", _hit_points, metavar="X")
ATTACKER_SURGE = SURGE._replace(label="The attacker's Surge")
ATTACKER_SAVED = switch("attacker_saved", "An ability saves the attacker from a fatal miss")
DEFENDER_HP = number("defender_hp", "The defender's HP", _hit_points, metavar="X")
NODE = switch("firewall_node", "A Firewall Node is near the defender")
SAVED = switch("saved", "An ability saves the defender from a fatal hit")

ABILITIES_OF: dict[Role, tuple[Ability, ...]] = {
    "attacker": ("zero_day", "privilege_escalation"),
    "defender": ("firewall", "test_suite", "data_warehouse"),
}
"""The abilities that matter to each side of an attack."""
HAS = {
    ability: switch(ability, f"The {role} has {ABILITIES[ability]}")
    for role, abilities in ABILITIES_OF.items()
    for ability in abilities
}

OF_AN_ATTACK: tuple[Field[Any], ...] = (
    ATTACKER,
    DEFENDER,
    DIFFICULTY,
    SIZE,
    ATTACKER_BP,
    HEX_TIER,
    HEX_DOMAIN,
    SHIFT,
    ATTACKER_HP,
    ATTACKER_CAP,
    ATTACKER_SURGE,
    DEFENDER_HP,
    *HAS.values(),
    NODE,
    SAVED,
    ATTACKER_SAVED,
)
