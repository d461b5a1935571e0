"""The facts of an attack, from the match and the inputs. A rare one is a key at its questions.

A fact about untracked units is asked for only once the answers have shown that it matters.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from referee.core import values
from referee.core.display import Block
from referee.core.explain import HouseRules, Step
from referee.core.fields import Field, Option, Syntax, number, stored
from referee.core.form import Form, ask_override, overridden
from referee.core.values import plain
from referee.games.quiz import keys, state
from referee.games.quiz.commands import units
from referee.games.quiz.odds import if_it_hits, if_it_misses
from referee.games.quiz.participants import (
    ABILITIES_OF,
    ATTACKER_BP,
    ATTACKER_CAP,
    ATTACKER_HP,
    ATTACKER_SAVED,
    ATTACKER_SURGE,
    BASE_SHIFT,
    DEFENDER,
    DEFENDER_HP,
    DIFFICULTY,
    HAS,
    HEX_DOMAIN,
    HEX_TIER,
    NODE,
    SAVED,
    SHIFT,
    SIZE,
    Lineup,
    require_payment,
)
from referee.games.quiz.rules import (
    ASSUMED_SIZE,
    BASE_COST_RULE,
    PHASES,
    Attack,
    Exchange,
    Outcome,
    Phase,
    Question,
    Role,
    Unit,
    require_bp,
)
from referee.games.quiz.state import QUIZ, Ability

UNMOVED = stored("unmoved", "whether the defender's hex was remembered", bool)
_AS_BEFORE = "as before"
"""The usual answer about the tier: the remembered hex, or with none, Breach's tier."""


class _Hex(NamedTuple):
    tier: int
    domain: str

    def __str__(self) -> str:
        return ", ".join(filter(None, [f"tier {self.tier}", self.domain]))


def _highest(lineup: Lineup) -> int:
    return max(3, lineup.rules[keys.MAX_TIER])


def _last_hex(lineup: Lineup) -> _Hex | None:
    """Where the defender was last said to stand in this match."""
    for event in lineup.table.this_game(QUIZ) if lineup.scored_game else ():
        inputs = event["inputs"]
        if event["kind"] != "quiz.attack" or inputs.get(DEFENDER.name) != lineup.defender.name:
            continue
        if (tier := inputs.get(HEX_TIER.name)) in range(1, _highest(lineup) + 1):
            return _Hex(tier, str(inputs.get(HEX_DOMAIN.name, "")))
    return None


def _tier_field(lineup: Lineup) -> Field[Any]:
    return HEX_TIER.reading(values.whole(1, _highest(lineup)))


def read(form: Form, lineup: Lineup) -> None:
    """Store the hex as it has been given so far, or else as it is remembered."""
    last = _last_hex(lineup)
    if form.value(_tier_field(lineup)) is None and last:
        form.keep(HEX_TIER, last.tier)
        form.keep(HEX_DOMAIN, last.domain or None)
        form.keep(UNMOVED, True)
    if form.gave(HEX_DOMAIN) or not lineup.inputs.has(UNMOVED):
        form.value(HEX_DOMAIN)


def ask(
    form: Form, lineup: Lineup, domains: Sequence[str], intro: Callable[[], list[Block]]
) -> None:
    """Ask where the defender stands, as Payload is about to be put. `domains` are the banks'."""
    last = _last_hex(lineup)
    usual = f"It has not moved: {last}" if last else "Not known: take Breach's tier"
    tiers = range(1, min(lineup.rules[keys.MAX_TIER], 9) + 1)
    options = [Option(_AS_BEFORE, usual, "0"), *(Option(each, f"Tier {each}") for each in tiers)]
    if not form.gave(HEX_TIER):
        form.ask(_tier_field(lineup), _AS_BEFORE, options=options, intro=intro)
    if domains and not lineup.inputs.has(UNMOVED):
        form.ask(
            HEX_DOMAIN,
            "",
            options=[*map(Option, domains[:30]), Option("", "Any", "0")],
            other="Type another",
            intro=intro,
            suggested=last.domain if last and last.domain in domains[:30] else None,
        )


def explained(lineup: Lineup) -> list[Step]:
    """The step that says that the hex was remembered, if it was."""
    inputs = lineup.inputs
    if not inputs.has(UNMOVED):
        return []
    where = _Hex(inputs[HEX_TIER], inputs.get(HEX_DOMAIN, ""))
    return [lineup.rules.step("Q7", f"The defender's hex is as it was last given: {where}.")]


class Toggle(NamedTuple):
    """A switch that its key turns on, or off when the event being corrected had it on."""

    field: Field[bool]
    key: str
    turn_on: str
    turn_off: str


NEAR_NODE = Toggle(NODE, "f", "Firewall Node near", "no Firewall Node")
SAVES_DEFENDER = Toggle(SAVED, "v", "an ability saves the defender", "defender is not saved")
SAVES_ATTACKER = Toggle(
    ATTACKER_SAVED, "x", "an ability saves the attacker", "attacker is not saved"
)

_SHIFT_OF: dict[Phase, Field[int]] = {
    phase: number(f"{phase} shift", "Shift its tier by", values.modifier, Syntax.PASSING)
    for phase in (*PHASES, "base")
}
_SHIFTS = (Option(1, "+1, harder", "h"), Option(-1, "-1, easier", "e"), Option(0, "No shift", "n"))


@contextmanager
def offering(form: Form, toggles: Sequence[Toggle]) -> Iterator[None]:
    """Offer these at the prompts inside, and not at a later one where letters are typed."""
    for field, key, turn_on, turn_off in toggles:
        form.offer(field, key, turn_off if form.value(field) else turn_on)
    yield
    for toggle in toggles:
        form.withdraw(toggle.field)


def that_could_matter(attack: Attack, rules: HouseRules) -> list[Toggle]:
    """The toggles that could change how an attack between tracked units ends."""
    unsaved = attack._replace(
        attacker=attack.attacker._replace(saved=False),
        defender=attack.defender._replace(saved=False),
    )
    near, far = (if_it_hits(unsaved._replace(firewall_node=on), rules) for on in (True, False))
    toggles = []
    if near.defender != far.defender:
        toggles.append(NEAR_NODE)
    if if_it_hits(unsaved, rules).killed:
        toggles.append(SAVES_DEFENDER)
    if if_it_misses(unsaved, rules).attacker.hp == 0:
        toggles.append(SAVES_ATTACKER)
    return toggles


def read_shifts(form: Form, flag: Field[dict[str, int]]) -> None:
    """Store the tier shifts from the flag, and those given at the questions."""
    found = form.value(flag, dict[str, int]())
    for phase, field in _SHIFT_OF.items():
        if form.gave(field):
            found = found | {phase: form.value(field, 0)}
            form.keep(flag, {name: by for name, by in found.items() if by} or None)


@contextmanager
def offering_a_shift(form: Form, question: Question) -> Iterator[None]:
    """Only the open question can be shifted, so one that was judged is never put again."""
    field = _SHIFT_OF[question.phase]
    if question.slot == question.phase and not form.gave(SHIFT):
        text, other = f"Shift {question.title}'s tier by", "Type a larger shift"
        form.offer(field, "s", "shift the tier", text=text, options=_SHIFTS, other=other)
    yield
    form.withdraw(field)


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
    steps = [s for name in dict.fromkeys(given) for s in units.explained(lineup.table, name)]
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
    read_shifts(form, SHIFT)
    read(form, lineup)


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
        with offering(form, [SAVES_ATTACKER]):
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
    with offering(form, [SAVES_DEFENDER]):
        form.ask(DEFENDER_HP, form.rules[keys.UNIT_HP])
