"""`hex fight`: one exchange, for groups that keep the board on the table."""

import re
from typing import NamedTuple

from referee.core import values
from referee.core.command import Command, Use
from referee.core.errors import BadInput, Illegal
from referee.core.explain import HouseRules, Step
from referee.core.fields import Field, Inputs, Option, Syntax, Takes, each, number, switch
from referee.core.form import Form
from referee.core.names import one_of
from referee.core.result import Change, Result, changed
from referee.core.table import Table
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


def _ask_fighter(form: Form, field: Field[_TypedUnit]) -> UnitType:
    typed = form.ask(field)
    if typed.health is None:
        full = form.rules[keys.STATS[typed.type].health]
        asked = number(f"{field.name} health", "Its health", values.positive_stat, Syntax.PASSING)
        if (health := form.also_ask(asked, full)) != full:
            form.keep(field, typed._replace(health=health))
    return typed.type


def ask_fight(form: Form) -> None:
    attacker, defender = _ask_fighter(form, ATTACKER), _ask_fighter(form, DEFENDER)
    form.gather([SPECIAL, ARMED, CORNERED, HELPER])
    could_apply = [
        (COVER, True),
        (NO_SUPPLY, True),
        (ARMED, defender in REACTIONS),
        (CORNERED, defender == "recon"),
        (SPECIAL, attacker == "tank"),
        (_HELPED, HELPER.name not in form.inputs),
    ]
    form.tick([field for field, applies in could_apply if applies], "Does any of this apply?")
    if form.inputs.pop(_HELPED.name, False) or HELPER.name in form.inputs:
        form.ask(HELPER.reading(_read_healths), text="Each one's health")


def _fighter(rules: HouseRules, typed: _TypedUnit, role: str) -> tuple[Fighter, list[Step]]:
    """The unit, and a step that says so if its health is only assumed."""
    name, key = f"{role} {typed.type.title()}", keys.STATS[typed.type].health
    if typed.health is not None:
        return Fighter(name, typed.type, typed.health), []
    assumed = rules.step("setup", f"{name} is at full health, {rules[key]}.", key)
    return Fighter(name, typed.type, rules[key]), [assumed]


def fight(table: Table, inputs: Inputs) -> Result:
    """Rule on one fight between two units, when the board is on your own table."""
    attacker, attacker_steps = _fighter(table.rules, inputs[ATTACKER], "Attacking")
    defender, defender_steps = _fighter(table.rules, inputs[DEFENDER], "Defending")
    special = SPECIALS[attacker.type]
    if special != "fire" and inputs[SPECIAL]:
        raise Illegal("H14", f"{attacker.type.title()}'s range action ({special}) is no fight.")
    if defender.type not in REACTIONS and inputs[ARMED]:
        raise Illegal("H21", "A Battery has no reaction.")
    defender = defender._replace(
        supply=0 if inputs[NO_SUPPLY] else 1,
        reaction=REACTIONS[defender.type] if inputs[ARMED] else None,
    )
    ground = Ground(
        indirect=inputs[SPECIAL] or attacker.type == "battery",
        cover=inputs[COVER],
        helpers=[Fighter("Allied Infantry", "infantry", hp) for hp in inputs.get(HELPER) or ()],
        can_retreat=not inputs[CORNERED],
    )
    ruled = resolve_fight(attacker, defender, ground, table.rules)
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
        ask=ask_fight,
    ),
)
