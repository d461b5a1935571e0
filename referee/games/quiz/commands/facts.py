"""The facts of an attack, from the match, the flags and the prompts.

They are read up front, with their defaults, but asked for only once they matter. The command is
run again after every answer, so the late answers are in hand when the rule gives its last word.
"""

from typing import TypeVar

from referee.core import values
from referee.core.call import require_trial, tracked
from referee.core.explain import Step
from referee.core.fields import Field
from referee.games.quiz import keys, state
from referee.games.quiz.commands import classes, hexes, offers
from referee.games.quiz.fields import (
    ABILITIES_OF,
    ATTACKER_BP,
    ATTACKER_CAP,
    ATTACKER_HP,
    ATTACKER_SURGE,
    BASE_SHIFT,
    DEFENDER_HP,
    DIFFICULTY,
    HAS,
    NODE,
    SHIFT,
    SIZE,
)
from referee.games.quiz.participants import Lineup, require_payment
from referee.games.quiz.rules import (
    BASE_COST_RULE,
    Attack,
    Exchange,
    Outcome,
    Role,
    Size,
    Unit,
    require_bp,
)
from referee.games.quiz.state import Ability

T = TypeVar("T")

_ADJUST = "quiz adjust"
_EARLY = [HAS["firewall"], HAS["test_suite"], HAS["zero_day"]]
_LATE = [HAS["privilege_escalation"], HAS["data_warehouse"], NODE]
_BEFORE, _ON_A_HIT = "Does any of this apply?", "Does any of this bear on the damage?"


def attack_on_unit(lineup: Lineup) -> Attack:
    call = lineup.call
    attack = _attacking_side(lineup, "Q2")
    if lineup.scored_game is None:
        call.ticked(_in_doubt(lineup, _EARLY), _BEFORE, ask=lineup.walking)
    shifts = offers.shifts(call, SHIFT)
    defender = _unit(lineup, "defender")
    # In a quick ruling the Node is on a checklist, which reading the defender has settled.
    node = offers.is_on(call, offers.NEAR_NODE) if lineup.scored_game else NODE.name in call.inputs
    tier = hexes.tier(lineup)
    return attack._replace(defender=defender, hex_tier=tier, shifts=shifts, firewall_node=node)


def _of_its_class(lineup: Lineup, role: Role) -> list[Ability]:
    """The abilities that matter to an untracked unit and that its class starts with."""
    starting = state.starting_abilities(lineup.call.state, lineup.side(role).class_name)
    return [ability for ability in ABILITIES_OF[role] if ability in starting]


def _in_doubt(lineup: Lineup, checklist: list[Field[bool]]) -> list[Field[bool]]:
    known = [HAS[ability] for role in ABILITIES_OF for ability in _of_its_class(lineup, role)]
    return [field for field in checklist if field not in known]


def attack_on_base(lineup: Lineup) -> Attack:
    attack = _attacking_side(lineup, BASE_COST_RULE)
    return attack._replace(shifts=offers.shifts(lineup.call, BASE_SHIFT))


def _attacking_side(lineup: Lineup, cost_rule: str) -> Attack:
    """What every attack has. The attacker stands in for the defender, since a base is no unit."""
    call, game, player = lineup.call, lineup.game, lineup.attacker.player
    difficulty = _fact(lineup, DIFFICULTY, game["difficulty"]) if game else call.ask(DIFFICULTY)
    bp: int | None
    if game and player:
        bp = _fact(lineup, ATTACKER_BP, game["players"][player]["bp"])
    else:
        bp = call.value(ATTACKER_BP)
    if game and player and not (call.gave(DIFFICULTY) or call.gave(ATTACKER_BP)):
        require_payment(game, player, call.rules, cost_rule)
    require_bp(difficulty, bp, call.rules, cost_rule)
    size = _size(lineup)
    attacker = _unit(lineup, "attacker")
    attacker = attacker._replace(
        cap=_fact(lineup, ATTACKER_CAP, attacker.cap),
        surge=_fact(lineup, ATTACKER_SURGE, attacker.surge),
    )
    if lineup.scored_game is None and ATTACKER_HP.name not in call.inputs:
        attacker = attacker._replace(hp=min(attacker.hp, attacker.cap))
    return Attack(difficulty, attacker, attacker, size, bp)


def _fact(lineup: Lineup, field: Field[T], kept: T) -> T:
    if lineup.scored_game:
        return tracked(lineup.call, field, kept, _ADJUST)
    return lineup.call.value(field, kept)


def _size(lineup: Lineup) -> Size | None:
    given = lineup.call.value(SIZE)
    if given is None:
        return lineup.game.get("size") if lineup.game else None
    if lineup.scored_game:
        require_trial(lineup.call, SIZE.flag, _ADJUST)
    return given


def _unit(lineup: Lineup, role: Role) -> Unit:
    call, side = lineup.call, lineup.side(role)
    hp = ATTACKER_HP if role == "attacker" else DEFENDER_HP
    saves = offers.SAVES_ATTACKER if role == "attacker" else offers.SAVES_DEFENDER
    if lineup.scored_game and side.player:
        kept = lineup.scored_game["units"][side.name]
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
        active = _of_its_class(lineup, role) + [
            each for each in ABILITIES_OF[role] if early.has(HAS[each]) or late.has(HAS[each])
        ]
    unit = state.with_abilities(unit, active)
    return unit._replace(hp=_fact(lineup, hp, unit.hp), saved=offers.is_on(call, saves))


def ask_what_mattered(lineup: Lineup, exchange: Exchange) -> None:
    """The facts about untracked units that only this ending makes use of.

    Nothing is recorded yet, so no prompt here may say how the attack ends.
    """
    if lineup.scored_game or not lineup.walking:
        return
    call = lineup.call
    full = call.rules[keys.UNIT_HP]
    if exchange.outcome is Outcome.HIT:
        _ask_about_the_damage(lineup, exchange.attacker)
    if exchange.killed:
        hp = call.ask(ATTACKER_HP, full)
        if hp + 1 > full:
            call.ask(ATTACKER_CAP, max(hp, full))
    if exchange.outcome.missed:
        with offers.offering(call, [offers.SAVES_ATTACKER]):
            call.ask(ATTACKER_HP, full)
    if exchange.revenge_bp and lineup.game is None:
        call.ask(SIZE, suggested="small")


def _ask_about_the_damage(lineup: Lineup, attacker: Unit) -> None:
    call = lineup.call
    escalation = HAS["privilege_escalation"]
    # Zero Day ignores reduced damage, so the rest of the checklist cannot matter.
    checklist = _in_doubt(lineup, [escalation] if attacker.zero_day else _LATE)
    ticked = call.ticked(checklist, _ON_A_HIT, ask=True)
    if escalation in checklist and not ticked.has(escalation):
        call.ask(ATTACKER_SURGE, 0)
    with offers.offering(call, [offers.SAVES_DEFENDER]):
        call.ask(DEFENDER_HP, call.rules[keys.UNIT_HP])


def assumptions(
    lineup: Lineup, attack: Attack, *, hit: bool, killed: bool, missed: bool
) -> list[Step]:
    """For untracked units: what their classes give them, and each HP that had to be assumed."""
    if lineup.scored_game:
        return []
    call = lineup.call
    facts = (
        (DEFENDER_HP, attack.defender.hp, hit),
        (ATTACKER_HP, attack.attacker.hp, killed or missed),
        (ATTACKER_CAP, attack.attacker.cap, killed),
    )
    given = [lineup.side(role).class_name for role in ABILITIES_OF if _of_its_class(lineup, role)]
    steps = [step for name in dict.fromkeys(given) for step in classes.explained(call, name)]
    return steps + [
        call.rules.step("setup", f"{field.label} is taken to be {values.plain(hp)}.", keys.UNIT_HP)
        for field, hp, mattered in facts
        if mattered and field.name not in call.inputs
    ]
