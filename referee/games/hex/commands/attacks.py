"""The orders that are aimed at another unit, and `fight` for a board that is not tracked."""

import re
from functools import partial
from typing import NamedTuple

from referee.core.command import Use, command, lookup
from referee.core.display import EVERYONE, Paragraph, Style
from referee.core.errors import BadInput, Cancelled, Illegal
from referee.core.fields import Field, Inputs, Option, Syntax, Takes, number, several, switch
from referee.core.form import Form
from referee.core.result import Change, HouseRules, Result, Step, changed
from referee.core.table import Table
from referee.core.values import Data, one_of, positive_stat, quoted
from referee.games.hex import keys, opponent
from referee.games.hex.participants import (
    FROM,
    TO,
    VIA,
    ask_aim,
    ground_option,
    playing,
    tile_field,
    tile_option,
)
from referee.games.hex.rules import actions, prospects
from referee.games.hex.rules.actions import Deed
from referee.games.hex.rules.board import Board
from referee.games.hex.rules.combat import Fight, Fighter, Ground, fight_verdict, resolve_fight
from referee.games.hex.state import REACTIONS, TYPES, UnitType, enemy_of

EVADE_TO = tile_field("evade_to", "Where an evading Recon retreats", Syntax.OPTION)
SPECIAL = switch("special", "Use the unit's range action")
APPROACH = switch("approach", "Move next to a distant enemy first, by the best way")
ASK_FIRST = switch("ask_first", "Ask first if the attacker would be destroyed")
_AT_WHOM = "At which unit?"
_SURE = switch("attack anyway", "Attack anyway?", Syntax.PASSING)


def _ask_retreat(form: Form, board: Board, start: str, end: str, deed: Deed) -> None:
    """Settle where the target goes, if it evades."""
    free = deed.refuges
    if not free:
        if form.gave(EVADE_TO):
            form.reminders.append("Nobody evaded, so the tile to retreat to was not used.")
    elif len(free) == 1:
        form.value(EVADE_TO, free[0])
    elif opponent.defends(board) and not form.gave(EVADE_TO):
        form.keep(EVADE_TO, opponent.refuge(board, start, free))
    else:
        form.ask(
            EVADE_TO,
            free[0],
            text="It evades. Where to?",
            options=[ground_option(board, tile) for tile in free],
            intro=lambda: [Paragraph(f"{board.named(end)} is attacked.", audience=EVERYONE)],
            seat=enemy_of(board.side),
        )


def _fight_facts(fight: Fight) -> Data:
    return {key: value for key, value in fight._asdict().items() if key != "steps"}


def _ruled(board: Board, deed: Deed) -> Result:
    data = _fight_facts(deed.fight) | {"evaded_to": deed.evaded_to} if deed.fight else {}
    return Result(deed.verdict, board.changes, board.steps, data, summary=deed.summary)


def _ask_via(form: Form, board: Board, start: str, end: str) -> str:
    """The tile to attack from. Only a flag or an answer makes it other than the unit's own."""
    field = VIA.reading(board.tile)
    if form.gave(VIA):
        return form.ask(field, start)
    best = prospects.usual_attack(board, start, end).via
    if not best:
        return start
    if form.gave(APPROACH):
        form.keep(VIA, best)
        return best
    ways = [tile_option(deed.via, deed.gist) for deed in prospects.approaches(board, start, end)]
    text = "Attack from where?"
    return form.ask(field, start, text=text, options=ways, suggested=best, seat=board.side)


def ask_attack(form: Form) -> None:
    board = playing(form)
    ready = partial(actions.action_objection, attacking=True)
    start, end = ask_aim(form, board, prospects.attacks, ready, _AT_WHOM)
    deed = prospects.attack_via(board.trial(), start, _ask_via(form, board, start, end), end)
    _ask_retreat(form, board, start, end, deed)
    if form.gave(ASK_FIRST) and deed.fight and not deed.fight.attacker_health:
        warning = Paragraph(f"Preview: {deed.verdict}", Style.WARNING)
        if not form.ask(_SURE, False, intro=lambda: [warning]):
            raise Cancelled


@command(
    "hex.attack", "D3 E3", (FROM, TO, VIA, APPROACH, EVADE_TO, ASK_FIRST), key="a", ask=ask_attack
)
def attack(table: Table, inputs: Inputs) -> Result:
    """Attack an enemy directly, moving next to it first if you say so."""
    board = playing(table)
    start, end = board.tile(inputs[FROM]), board.tile(inputs[TO])
    via = board.tile(inputs.get(VIA, start))
    return _ruled(board, prospects.attack_via(board, start, via, end, inputs.get(EVADE_TO)))


def ask_special(form: Form) -> None:
    board = playing(form)
    start, end = ask_aim(form, board, prospects.specials, actions.action_objection, _AT_WHOM)
    _ask_retreat(form, board, start, end, actions.special(board.trial(), start, end))


@command("hex.special", "D3 E3", (FROM, TO, EVADE_TO), key="s", ask=ask_special)
def special(table: Table, inputs: Inputs) -> Result:
    """Use a unit's range action: tank or battery fire, a raid, a gift of supply, a field repair."""
    board = playing(table)
    start, end = board.tile(inputs[FROM]), board.tile(inputs[TO])
    return _ruled(board, actions.special(board, start, end, inputs.get(EVADE_TO)))


@lookup("hex.preview", "D3 E3 --special", (FROM, TO, SPECIAL, VIA, APPROACH, EVADE_TO), "p")
def preview(form: Form) -> Result:
    """Show an attack's whole result without making it."""
    board = playing(form)
    units = board.units_of(board.side)
    if not (form.gave(FROM) or any(prospects.attacks(board, tile).tiles for tile in units)):
        form.ask(SPECIAL, text="No unit can attack. Preview a range action?", suggested=True)
    ranged = form.offer(SPECIAL, "+", "range action")
    if ranged and (form.gave(VIA) or form.gave(APPROACH)):
        raise BadInput("Only a direct attack moves first. For a range action, move the unit.")
    ask, rule = (ask_special, special.run) if ranged else (ask_attack, attack.run)
    ask(form)
    result = rule(form, Inputs(form.inputs))
    return result._replace(verdict=f"Preview: {result.verdict}")


class _TypedUnit(NamedTuple):
    type: UnitType
    health: int | None

    def __str__(self) -> str:
        return f"{self.type} {self.health or ''}".strip()


def _read(raw: object) -> _TypedUnit:
    found = re.fullmatch(r"([a-z]+)[ :]*(?:health ?= ?)?([0-9]+)?", str(raw).strip().casefold())
    if not found:
        raise BadInput(f'{quoted(raw)} is not a unit; give its type and health, as "tank 7".')
    type, health = found.groups()
    return _TypedUnit(one_of(TYPES, "unit type")(type), positive_stat(health) if health else None)


_MENU = [Option(type, type.title(), type[0]) for type in TYPES]
DEFENDER = Field(
    "defender", "The defender", _read, Syntax.ARGUMENT, options=_MENU, takes=Takes.NAME
)
ATTACKER = DEFENDER._replace(name="attacker", label='The attacker, as "tank" or "tank 7"')
COVER = switch("cover", "The defender is in a forest, city or base")
NO_SUPPLY = switch("no_supply", "The defender has no supply")
ARMED = switch("armed", "The defender's reaction is armed (and overwatch faces the attacker)")
CORNERED = switch("cornered", "An evading Recon has nowhere to retreat")
HELPER = several(number("helper", "The health of Infantry that joins the defence", positive_stat))
_HELPED = switch("helped", "Infantry on overwatch joins the defence", Syntax.PASSING)


def _read_healths(raw: object) -> list[int]:
    """One answer may hold several, as in "6, 4"."""
    return HELPER.parse(raw.replace(",", " ").split() if isinstance(raw, str) else raw)


def _ask_fighter(form: Form, field: Field[_TypedUnit]) -> UnitType:
    typed = form.ask(field)
    if typed.health is None:
        full = form.rules[keys.STATS[typed.type].health]
        asked = number(f"{field.name} health", "Its health", positive_stat, Syntax.PASSING)
        if (health := form.value(asked, full, also_ask=True)) != full:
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


@command(
    "hex.fight",
    '"tank 7" infantry --cover --armed',
    (ATTACKER, DEFENDER, SPECIAL, COVER, ARMED, NO_SUPPLY, CORNERED, HELPER),
    Use.RULES,
    "c",
    ask=ask_fight,
)
def fight(table: Table, inputs: Inputs) -> Result:
    """Rule on one fight between two units, when the board is on your own table."""
    attacker, attacker_steps = _fighter(table.rules, inputs[ATTACKER], "Attacking")
    defender, defender_steps = _fighter(table.rules, inputs[DEFENDER], "Defending")
    special = actions.SPECIALS[attacker.type].name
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
    return Result(fight_verdict(attacker, defender, ruled), changes, steps, _fight_facts(ruled))
