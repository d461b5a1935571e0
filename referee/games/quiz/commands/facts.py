"""The facts of an attack: reading them from the match and the inputs, and asking for them.

A fact about untracked units is asked for only once the answers have shown that it matters.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from referee.core.explain import Step
from referee.core.fields import Field
from referee.core.form import Form, ask_override, overridden
from referee.core.values import plain
from referee.games.quiz import keys, state
from referee.games.quiz.commands import classes, hexes, offers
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
from referee.games.quiz.participants import Lineup, require_payment
from referee.games.quiz.rules import (
    ASSUMED_SIZE,
    BASE_COST_RULE,
    Attack,
    Exchange,
    Outcome,
    Role,
    Unit,
    require_bp,
)
from referee.games.quiz.state import Ability

T = TypeVar("T")

_EARLY = [HAS["firewall"], HAS["test_suite"], HAS["zero_day"]]
_LATE = [HAS["privilege_escalation"], HAS["data_warehouse"], NODE]
_TRACKED: list[Field[Any]] = [
    DIFFICULTY,
    SIZE,
    ATTACKER_BP,
    ATTACKER_HP,
    ATTACKER_CAP,
    ATTACKER_SURGE,
    DEFENDER_HP,
    *HAS.values(),
]


def attack_on_unit(lineup: Lineup) -> Attack:
    inputs = lineup.inputs
    return _attacking_side(lineup, "Q2")._replace(
        defender=_unit(lineup, "defender"),
        hex_tier=inputs.get(HEX_TIER),
        shifts=inputs.get(SHIFT) or {},
        firewall_node=inputs[NODE],
    )


def attack_on_base(lineup: Lineup) -> Attack:
    shifts = lineup.inputs.get(BASE_SHIFT) or {}
    return _attacking_side(lineup, BASE_COST_RULE)._replace(shifts=shifts)


def _attacking_side(lineup: Lineup, cost_rule: str) -> Attack:
    """What every attack has. The attacker stands in for the defender, since a base is no unit."""
    inputs, game, player = lineup.inputs, lineup.game, lineup.attacker.player
    difficulty = _fact(lineup, DIFFICULTY, game["difficulty"]) if game else inputs[DIFFICULTY]
    bp = inputs.get(ATTACKER_BP)
    if game and player:
        bp = _fact(lineup, ATTACKER_BP, game["players"][player]["bp"])
        if not inputs.has(DIFFICULTY, ATTACKER_BP):
            require_payment(game, player, lineup.rules, cost_rule)
    require_bp(difficulty, bp, lineup.rules, cost_rule)
    size = game.get("size") if game else None
    if inputs.has(SIZE):
        size = _fact(lineup, SIZE, ASSUMED_SIZE)
    attacker = _unit(lineup, "attacker")
    attacker = attacker._replace(
        cap=_fact(lineup, ATTACKER_CAP, attacker.cap),
        surge=_fact(lineup, ATTACKER_SURGE, attacker.surge),
    )
    if lineup.scored_game is None and not inputs.has(ATTACKER_HP):
        attacker = attacker._replace(hp=min(attacker.hp, attacker.cap))
    return Attack(difficulty, attacker, attacker, size, bp)


def _fact(lineup: Lineup, field: Field[T], usual: T) -> T:
    if lineup.scored_game:
        return overridden(lineup.inputs, field, usual)
    return lineup.inputs.get(field, usual)


def _of_its_class(lineup: Lineup, role: Role) -> list[Ability]:
    """The abilities that matter to an untracked unit and that its class starts with."""
    starting = state.starting_abilities(lineup.table.state, lineup.side(role).class_name)
    return [ability for ability in ABILITIES_OF[role] if ability in starting]


def _unit(lineup: Lineup, role: Role) -> Unit:
    hp, saved = (ATTACKER_HP, ATTACKER_SAVED) if role == "attacker" else (DEFENDER_HP, SAVED)
    if lineup.scored_game:
        kept = lineup.scored_game["units"][lineup.side(role).name]
        unit, usual = state.fighter(kept), kept["abilities"]
    else:
        full = lineup.rules[keys.UNIT_HP]
        unit = Unit(full, max(full, lineup.inputs.get(hp, full)), lineup.rules[keys.UNIT_AP])
        usual = _of_its_class(lineup, role)
    given = [each for each in ABILITIES_OF[role] if _fact(lineup, HAS[each], False)]
    unit = state.with_abilities(unit, [*usual, *given])
    return unit._replace(hp=_fact(lineup, hp, unit.hp), saved=lineup.inputs[saved])


def assumptions(
    lineup: Lineup, attack: Attack, *, hit: bool, killed: bool, missed: bool
) -> list[Step]:
    """For untracked units: what their classes give them, and each HP that had to be assumed."""
    if lineup.scored_game:
        return []
    facts = (
        (DEFENDER_HP, attack.defender.hp, hit),
        (ATTACKER_HP, attack.attacker.hp, killed or missed),
        (ATTACKER_CAP, attack.attacker.cap, killed),
    )
    given = [lineup.side(role).class_name for role in ABILITIES_OF if _of_its_class(lineup, role)]
    steps = [s for name in dict.fromkeys(given) for s in classes.explained(lineup.table, name)]
    return steps + [
        lineup.rules.step("setup", f"{field.label} is taken to be {plain(hp)}.", keys.UNIT_HP)
        for field, hp, mattered in facts
        if mattered and not lineup.inputs.has(field)
    ]


def ask_attacking_side(form: Form, lineup: Lineup) -> None:
    """Read the flags for the facts. Those that the match tracks are only for a trial."""
    for field in _TRACKED:
        if lineup.scored_game:
            ask_override(form, field, "quiz adjust")
        else:
            form.value(field)
    if lineup.game is None:
        form.ask(DIFFICULTY)


def ask_before(form: Form, lineup: Lineup, *, walking: bool) -> None:
    """The facts of an attack on a unit that decide which questions are put."""
    ask_attacking_side(form, lineup)
    form.gather([NODE, SAVED, ATTACKER_SAVED])
    if lineup.scored_game is None:
        _attacking_side(lineup, "Q2")  # an attack that cannot be paid for needs no more asking
        form.tick(_in_doubt(lineup, _EARLY), "Does any of this apply?", ask=walking)
    offers.read_shifts(form, SHIFT)
    hexes.read(form, lineup)


def _in_doubt(lineup: Lineup, checklist: list[Field[bool]]) -> list[Field[bool]]:
    known = [HAS[ability] for role in ABILITIES_OF for ability in _of_its_class(lineup, role)]
    return [field for field in checklist if field not in known]


def ask_what_mattered(form: Form, lineup: Lineup, exchange: Callable[[], Exchange]) -> None:
    """The facts about untracked units that only this ending makes use of.

    `exchange` rules on the attack with the facts so far. Nothing is recorded yet, so no prompt
    here may say how the attack ends.
    """
    full = form.rules[keys.UNIT_HP]
    if exchange().outcome is Outcome.HIT:
        _ask_about_the_damage(form, lineup, exchange().attacker)
    if exchange().killed and (hp := form.ask(ATTACKER_HP, full)) + 1 > full:
        form.ask(ATTACKER_CAP, max(hp, full))
    if exchange().outcome.missed:
        with offers.offering(form, [offers.SAVES_ATTACKER]):
            form.ask(ATTACKER_HP, full)
    if exchange().revenge_bp and lineup.game is None:
        form.ask(SIZE, ASSUMED_SIZE)


def _ask_about_the_damage(form: Form, lineup: Lineup, attacker: Unit) -> None:
    escalation = HAS["privilege_escalation"]
    # Zero Day ignores reduced damage, so the rest of the checklist cannot matter.
    checklist = _in_doubt(lineup, [escalation] if attacker.zero_day else _LATE)
    form.tick(checklist, "Does any of this bear on the damage?", ask=True)
    if escalation in checklist and not lineup.inputs[escalation]:
        form.ask(ATTACKER_SURGE, 0)
    with offers.offering(form, [offers.SAVES_DEFENDER]):
        form.ask(DEFENDER_HP, form.rules[keys.UNIT_HP])
