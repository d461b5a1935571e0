"""`hex fight`: one exchange, for groups that keep the board on the table."""

import re
from typing import NamedTuple

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, Use
from referee.core.errors import BadInput, Illegal
from referee.core.fields import Field, Form, Option, each, switch
from referee.core.names import match
from referee.core.result import Change, Result, changed
from referee.games.hex.actions import SPECIALS, fight_verdict
from referee.games.hex.combat import Fighter, Ground, resolve_fight
from referee.games.hex.ordering import SPECIAL, fight_facts
from referee.games.hex.state import REACTIONS, TYPES


class _Typed(NamedTuple):
    type: str
    health: int | None

    def __str__(self) -> str:
        return f"{self.type} {self.health or ''}".strip()


def _read(raw: object) -> _Typed:
    found = re.fullmatch(r"([a-z]+)[ :]*(?:health ?= ?)?([0-9]+)?", str(raw).strip().casefold())
    if not found:
        raise BadInput(
            f'{values.quoted(raw)} is not a unit; give its type and health, as "tank 7".'
        )
    return _Typed(
        match(found[1], TYPES, "unit type"), values.positive_stat(found[2]) if found[2] else None
    )


_MENU = [Option(type, type.title(), type[0]) for type in TYPES]
ATTACKER = Field(
    "attacker", 'The attacker, as "tank" or "tank 7"', _read, Form.ARGUMENT, options=_MENU
)
DEFENDER = Field("defender", "The defender", _read, Form.ARGUMENT, options=_MENU)
COVER = switch("cover", "The defender is in a forest, city or base")
NO_SUPPLY = switch("no_supply", "The defender has no supply")
ARMED = switch("armed", "The defender's reaction is armed (and overwatch faces the attacker)")
CORNERED = switch("cornered", "An evading Recon has nowhere to retreat")
HELPER = Field(
    "helper",
    "The health of Infantry that joins the defence",
    each(values.positive_stat),
    Form.REPEATED,
)
_HELPED = switch("helped", "Infantry on overwatch joins the defence", Form.PASSING)


def _fighter(call: Call, field: Field[_Typed], walking: bool) -> tuple[Fighter, bool]:
    """The unit, and whether its health is only assumed."""
    typed = call.ask(field)
    health = typed.health
    full = call.rules.whole(f"{typed.type}.health")
    if health is None and walking:
        asked = Field(f"{field.name} health", "Its health", values.positive_stat, Form.PASSING)
        if (said := call.ask(asked, full)) != full:
            call.keep(field, typed._replace(health=(health := said)))
    role = "Attacking" if field is ATTACKER else "Defending"
    return Fighter(f"{role} {typed.type.title()}", typed.type, health or full), health is None


def fight(call: Call) -> Result:
    """Rule on one exchange with no map."""
    walking = call.mode.prompting and not call.flagged(DEFENDER)
    sides = [_fighter(call, field, walking) for field in (ATTACKER, DEFENDER)]
    (attacker, _), (defender, _) = sides
    fires = SPECIALS[attacker.type] == "fire"
    switches = [
        COVER,
        NO_SUPPLY,
        *[ARMED] * (defender.type in REACTIONS),
        *[CORNERED] * (defender.type == "recon"),
    ]
    on = call.ticked(
        [*switches, *[SPECIAL] * (attacker.type == "tank"), _HELPED],
        "Does any of this apply?",
        ask=walking,
    )
    if _HELPED.name in on:
        call.ask(
            HELPER._replace(
                parse=lambda raw: HELPER.parse(
                    raw.replace(",", " ").split() if isinstance(raw, str) else raw
                )
            ),
            text="Each one's health",
        )
    if not fires and call.value(SPECIAL):
        raise Illegal(
            "H14",
            f"{attacker.type.title()}'s range action ({SPECIALS[attacker.type]}) is no fight.",
        )
    if defender.type not in REACTIONS and call.value(ARMED):
        raise Illegal("H21", "A Battery has no reaction.")
    defender = defender._replace(
        supply=0 if NO_SUPPLY.name in on else 1,
        reaction=REACTIONS[defender.type] if ARMED.name in on else None,
    )
    healths = call.inputs.get(HELPER.name) or call.value(HELPER, [])
    helpers = [Fighter("Allied Infantry", "infantry", health) for health in healths]
    indirect = SPECIAL.name in on or attacker.type == "battery"
    ground = Ground(indirect, COVER.name in on, True, helpers, CORNERED.name not in on)
    ruled = resolve_fight(attacker, defender, ground, call.rules)
    assumed = [
        call.rules.step(
            "setup", f"{unit.name} is at full health, {unit.health}.", f"{unit.type}.health"
        )
        for unit, unstated in sides
        if unstated
    ]
    changes: list[Change] = []
    for unit, health in ((defender, ruled.defender_health), (attacker, ruled.attacker_health)):
        changes += changed(f"{unit.name}, health", unit.health, health or "destroyed")
    return Result(
        fight_verdict(attacker, defender, ruled), changes, assumed + ruled.steps, fight_facts(ruled)
    )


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
