"""`hex fight`: one exchange, for groups that keep the board on the table."""

import re
from typing import NamedTuple

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, Use
from referee.core.errors import BadInput, Illegal
from referee.core.explain import Step
from referee.core.fields import Field, Option, Syntax, Takes, each, number, switch
from referee.core.names import one_of
from referee.core.result import Change, Result, changed
from referee.games.hex import keys
from referee.games.hex.participants import SPECIAL
from referee.games.hex.rules.actions import SPECIALS, fight_verdict
from referee.games.hex.rules.combat import Fighter, Ground, resolve_fight
from referee.games.hex.state import REACTIONS, TYPES, UnitType
from referee.games.hex.view import fight_facts


class _TypedUnit(NamedTuple):
    type: UnitType
    health: int | None

    def __str__(self) -> str:
        return f"{self.type} {self.health or ''}".strip()


def _read(raw: object) -> _TypedUnit:
    found = re.fullmatch(r"([a-z]+)[ :]*(?:health ?= ?)?([0-9]+)?", str(raw).strip().casefold())
    if not found:
        raise BadInput(
            f'{values.quoted(raw)} is not a unit; give its type and health, as "tank 7".'
        )
    return _TypedUnit(
        one_of(TYPES, "unit type")(found[1]), values.positive_stat(found[2]) if found[2] else None
    )


_MENU = [Option(type, type.title(), type[0]) for type in TYPES]
ATTACKER = Field(
    "attacker",
    'The attacker, as "tank" or "tank 7"',
    _read,
    Syntax.ARGUMENT,
    options=_MENU,
    takes=Takes.NAME,
)
DEFENDER = Field(
    "defender", "The defender", _read, Syntax.ARGUMENT, options=_MENU, takes=Takes.NAME
)
COVER = switch("cover", "The defender is in a forest, city or base")
NO_SUPPLY = switch("no_supply", "The defender has no supply")
ARMED = switch("armed", "The defender's reaction is armed (and overwatch faces the attacker)")
CORNERED = switch("cornered", "An evading Recon has nowhere to retreat")
HELPER = number(
    "helper",
    "The health of Infantry that joins the defence",
    each(values.positive_stat),
    Syntax.REPEATED,
)
_HELPED = switch("helped", "Infantry on overwatch joins the defence", Syntax.PASSING)


def _read_healths(raw: object) -> list[int]:
    """One answer may hold several, as in "6, 4"."""
    return HELPER.parse(raw.replace(",", " ").split() if isinstance(raw, str) else raw)


def _fighter(
    call: Call, field: Field[_TypedUnit], role: str, walking: bool
) -> tuple[Fighter, list[Step]]:
    """The unit, and a step that says so if its health is only assumed."""
    typed = call.ask(field)
    name, key = f"{role} {typed.type.title()}", keys.STATS[typed.type].health
    health, full = typed.health, call.rules[key]
    if health is None and walking:
        asked = number(f"{field.name} health", "Its health", values.positive_stat, Syntax.PASSING)
        if (said := call.ask(asked, full)) != full:
            health = said
            call.keep(field, typed._replace(health=health))
    if health is not None:
        return Fighter(name, typed.type, health), []
    assumed = call.rules.step("setup", f"{name} is at full health, {full}.", key)
    return Fighter(name, typed.type, full), [assumed]


def _switches(attacker: Fighter, defender: Fighter) -> list[Field[bool]]:
    """Those that could apply to these two."""
    switches = [COVER, NO_SUPPLY]
    if defender.type in REACTIONS:
        switches.append(ARMED)
    if defender.type == "recon":
        switches.append(CORNERED)
    if attacker.type == "tank":
        switches.append(SPECIAL)
    return [*switches, _HELPED]


def fight(call: Call) -> Result:
    """Rule on one fight between two units, when the board is on your own table."""
    walking = call.mode.prompting and not call.flagged(DEFENDER)
    attacker, attacker_steps = _fighter(call, ATTACKER, "Attacking", walking)
    defender, defender_steps = _fighter(call, DEFENDER, "Defending", walking)
    on = call.ticked(_switches(attacker, defender), "Does any of this apply?", ask=walking)
    special = SPECIALS[attacker.type]
    if special != "fire" and call.value(SPECIAL):
        raise Illegal("H14", f"{attacker.type.title()}'s range action ({special}) is no fight.")
    if defender.type not in REACTIONS and call.value(ARMED):
        raise Illegal("H21", "A Battery has no reaction.")
    if on.has(_HELPED):
        healths = call.ask(HELPER._replace(parse=_read_healths), text="Each one's health")
    else:
        healths = call.value(HELPER, list[int]())
    defender = defender._replace(
        supply=0 if on.has(NO_SUPPLY) else 1,
        reaction=REACTIONS[defender.type] if on.has(ARMED) else None,
    )
    ground = Ground(
        indirect=on.has(SPECIAL) or attacker.type == "battery",
        cover=on.has(COVER),
        helpers=[Fighter("Allied Infantry", "infantry", health) for health in healths],
        can_retreat=not on.has(CORNERED),
    )
    ruled = resolve_fight(attacker, defender, ground, call.rules)
    changes: list[Change] = []
    for unit, health in ((defender, ruled.defender_health), (attacker, ruled.attacker_health)):
        changes += changed(f"{unit.name}, health", unit.health, health or "destroyed")
    steps = [*attacker_steps, *defender_steps, *ruled.steps]
    return Result(fight_verdict(attacker, defender, ruled), changes, steps, fight_facts(ruled))


COMMANDS = (
    Command(
        "hex.fight",
        fight,
        'hex fight "tank 7" infantry --cover --armed',
        (ATTACKER, DEFENDER, SPECIAL, COVER, ARMED, NO_SUPPLY, CORNERED, HELPER),
        Use.RULES,
        "c",
    ),
)
