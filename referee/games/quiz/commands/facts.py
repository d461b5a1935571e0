"""The facts of an attack, from the match, the flags and the prompts.

They are read up front, with their defaults, but asked for only once they matter. The command is
run again after every answer, so the late answers are in hand when the rule gives its last word.
"""

from itertools import product
from typing import TypeVar

from referee.core import values
from referee.core.call import require_trial, tracked
from referee.core.explain import Step
from referee.core.fields import Field, Form, Option, switch
from referee.games.quiz import keys, state
from referee.games.quiz.fields import (
    ABILITIES_OF,
    ATTACKER_BP,
    ATTACKER_CAP,
    ATTACKER_HP,
    ATTACKER_SAVED,
    ATTACKER_SURGE,
    BASE_SHIFT,
    DEFENDER_HP,
    DIFFICULTY,
    HAS,
    HEX_TIER,
    NODE,
    SAVED,
    SHIFT,
    SIZE,
)
from referee.games.quiz.participants import Lineup
from referee.games.quiz.rules import Attack, Exchange, Outcome, Role, Size, Unit, require_bp

T = TypeVar("T")

_ADJUST = "quiz adjust"
_SHIFTED = switch("shifted", "A question's tier is shifted", Form.PASSING)
_EARLY = [HAS["firewall"], HAS["test_suite"], HAS["zero_day"], _SHIFTED]
_LATE = [HAS["privilege_escalation"], HAS["data_warehouse"], NODE]
_BEFORE, _ON_A_HIT = "Does any of this apply?", "It hits. Does any of this apply?"


def attack_on_unit(lineup: Lineup) -> Attack:
    call = lineup.call
    attack = _attacking_side(lineup)
    require_bp(attack.difficulty, attack.bp)
    shifts = _shifts(lineup)
    defender = _unit(lineup, "defender")
    # In a quick ruling the Node is on a checklist, which reading the defender has settled.
    node = call.value(NODE, False) if lineup.table else NODE.name in call.inputs
    highest = max(3, call.rules[keys.MAX_TIER])
    tier = call.value(HEX_TIER._replace(parse=values.whole(1, highest)))
    return attack._replace(defender=defender, hex_tier=tier, shifts=shifts, firewall_node=node)


def attack_on_base(lineup: Lineup) -> Attack:
    attack = _attacking_side(lineup)
    return attack._replace(shifts=lineup.call.value(BASE_SHIFT, dict[str, int]()))


def _attacking_side(lineup: Lineup) -> Attack:
    """What every attack has. The attacker stands in for the defender, since a base is no unit."""
    call, game, player = lineup.call, lineup.game, lineup.attacker.player
    difficulty = _fact(lineup, DIFFICULTY, game["difficulty"]) if game else call.ask(DIFFICULTY)
    bp: int | None
    if game and player:
        bp = _fact(lineup, ATTACKER_BP, game["players"][player]["bp"])
    else:
        bp = call.value(ATTACKER_BP)
    size = _size(lineup)
    attacker = _unit(lineup, "attacker")
    attacker = attacker._replace(
        cap=_fact(lineup, ATTACKER_CAP, attacker.cap),
        surge=_fact(lineup, ATTACKER_SURGE, attacker.surge),
    )
    if lineup.table is None and ATTACKER_HP.name not in call.inputs:
        attacker = attacker._replace(hp=min(attacker.hp, attacker.cap))
    return Attack(difficulty, attacker, attacker, size, bp)


def _fact(lineup: Lineup, field: Field[T], kept: T) -> T:
    if lineup.table:
        return tracked(lineup.call, field, kept, _ADJUST)
    return lineup.call.value(field, kept)


def _size(lineup: Lineup) -> Size | None:
    given = lineup.call.value(SIZE)
    if given is None:
        return lineup.game.get("size") if lineup.game else None
    if lineup.table:
        require_trial(lineup.call, SIZE.flag, _ADJUST)
    return given


def _unit(lineup: Lineup, role: Role) -> Unit:
    call, side = lineup.call, lineup.side(role)
    hp, saved = (ATTACKER_HP, ATTACKER_SAVED) if role == "attacker" else (DEFENDER_HP, SAVED)
    if lineup.table and side.player:
        kept = lineup.table["units"][side.name]
        unit = state.fighter(kept)
        active = [ability for ability in kept["abilities"] if ability not in ABILITIES_OF[role]]
        for ability in ABILITIES_OF[role]:
            if _fact(lineup, HAS[ability], ability in kept["abilities"]):
                active.append(ability)
    else:
        full = call.rules[keys.UNIT_HP]
        unit = Unit(full, max(full, call.value(hp, full)), call.rules[keys.UNIT_AP])
        early = call.ticked(_EARLY, _BEFORE, ask=False)
        late = call.ticked(_LATE, _ON_A_HIT, ask=False)
        active = [
            each for each in ABILITIES_OF[role] if early.has(HAS[each]) or late.has(HAS[each])
        ]
    unit = state.with_abilities(unit, active)
    return unit._replace(hp=_fact(lineup, hp, unit.hp), saved=call.value(saved, False))


def _shifts(lineup: Lineup) -> dict[str, int]:
    call, unshifted = lineup.call, dict[str, int]()
    wanted = lineup.table or call.ticked(_EARLY, _BEFORE, ask=lineup.walking).has(_SHIFTED)
    if not (lineup.walking and wanted):
        return call.value(SHIFT, unshifted)
    usual = product(("breach", "detection", "payload", "test-suite"), (1, -1))
    earlier = call.mode.previous.get(SHIFT.name, {}).items()
    menu = [
        Option(f"{phase}={by}", f"{phase.replace('-', ' ').title()} {by:+}")
        for phase, by in dict.fromkeys([*usual, *earlier])
    ]
    return call.ask(SHIFT, unshifted, text="Any tier shifted?", options=menu, many=True)


def ask_what_mattered(lineup: Lineup, exchange: Exchange) -> None:
    """The facts that only this ending makes use of."""
    if not lineup.walking:
        return
    call, attacker = lineup.call, exchange.attacker
    full = call.rules[keys.UNIT_HP]
    if exchange.outcome is Outcome.HIT:
        _ask_about_the_hit(lineup, attacker)
        if exchange.killed or exchange.defender.saved:
            call.ask(SAVED, False, text="That is fatal. Does an ability save the defender?")
    if lineup.table is None and (exchange.killed or exchange.outcome.missed):
        hp = call.ask(ATTACKER_HP, full)
        if exchange.killed and hp + 1 > full:
            call.ask(ATTACKER_CAP, max(hp, full))
    if exchange.outcome.missed and (attacker.hp == 0 or attacker.saved):
        call.ask(ATTACKER_SAVED, False, text="That is fatal. Does an ability save the attacker?")
    if exchange.revenge_bp and lineup.game is None:
        call.ask(SIZE, suggested="small")


def _ask_about_the_hit(lineup: Lineup, attacker: Unit) -> None:
    call = lineup.call
    if lineup.table:
        kept = lineup.table["units"][lineup.attacker.name]["abilities"]
        if "zero_day" not in kept and "privilege_escalation" not in kept:
            call.ask(NODE, False, text="Is a Firewall Node near the defender?")
        return
    escalation = HAS["privilege_escalation"]
    # Zero Day ignores reduced damage, so the rest of the checklist cannot matter.
    checklist = [escalation] if attacker.zero_day else _LATE
    if not call.ticked(checklist, _ON_A_HIT, ask=True).has(escalation):
        call.ask(ATTACKER_SURGE, 0)
    call.ask(DEFENDER_HP, call.rules[keys.UNIT_HP])


def assumptions(
    lineup: Lineup, attack: Attack, *, hit: bool, killed: bool, missed: bool
) -> list[Step]:
    """A step for each HP that mattered and that nobody stated."""
    if lineup.table:
        return []
    call = lineup.call
    facts = (
        (DEFENDER_HP, attack.defender.hp, hit),
        (ATTACKER_HP, attack.attacker.hp, killed or missed),
        (ATTACKER_CAP, attack.attacker.cap, killed),
    )
    return [
        call.rules.step("setup", f"{field.label} is taken to be {values.plain(hp)}.", keys.UNIT_HP)
        for field, hp, mattered in facts
        if mattered and field.name not in call.inputs
    ]
