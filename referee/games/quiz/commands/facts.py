"""The facts of an attack, from the match and the inputs. A rare one is a key at its questions.

A fact about untracked units is asked for only once the answers have shown that it matters.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from referee.core import values
from referee.core.display import Block
from referee.core.errors import BadInput
from referee.core.fields import Field, Option, Syntax, each, named, number, stored, switch
from referee.core.form import Form, ask_override, overridden
from referee.core.result import HouseRules, Step
from referee.core.values import match, plain
from referee.games.quiz import keys, state
from referee.games.quiz.commands import units
from referee.games.quiz.participants import (
    ATTACKER,
    BP,
    DEFENDER,
    DIFFICULTY,
    PLAYER,
    SIZE,
    SURGE,
    Lineup,
    ask_lineup,
    read_hp,
    require_payment,
)
from referee.games.quiz.rules import (
    ASSUMED_SIZE,
    BASE_COST_RULE,
    PHASES,
    SLOTS,
    Answer,
    Attack,
    Exchange,
    Outcome,
    Phase,
    Question,
    Role,
    Unit,
    foreseen,
    require_bp,
)
from referee.games.quiz.state import ABILITIES, QUIZ, Ability

T = TypeVar("T")
_WORDS = {
    **dict.fromkeys(("right", "r", "yes", "y", "correct"), Answer.RIGHT),
    **dict.fromkeys(("wrong", "w", "no", "n"), Answer.WRONG),
    **dict.fromkeys(("back", "b"), Answer.BACK),
}


def _answer(raw: object) -> Answer:
    if (word := str(raw).casefold()) not in _WORDS:
        raise BadInput(f"{values.quoted(raw)} is not an answer; list right, wrong or back.")
    return _WORDS[word]


def _read_answers(raw: object) -> list[Answer] | dict[str, Answer]:
    """Read the answers, which are typed in the order asked and stored by question."""
    if isinstance(raw, dict):
        return {slot: _answer(word) for slot, word in raw.items()}
    return [_answer(word) for word in re.findall(r"[^,\s]+", str(raw))]


def _read_shifts(raw: object, phases: Sequence[str] = PHASES) -> dict[str, int]:
    """Read tier shifts, which are typed as words such as breach=+1 and stored as a table."""
    if isinstance(raw, dict):
        pairs = list(raw.items())
    else:
        words = (word for item in each(str)(raw) for word in re.split(r"[,\s]+", item.strip()))
        pairs = [word.partition("=")[::2] for word in words]
    shifts: dict[str, int] = {}
    for phase, by in pairs:
        if by == "":
            raise BadInput(f"{values.quoted(phase)} needs a number, as in breach=+1.")
        phase = match(phase, phases, "phase")
        shifts[phase] = shifts.get(phase, 0) + values.modifier(by)
    return shifts


ANSWERS = Field(
    "answers",
    "The answers in the order asked: right, wrong, or back at Breach",
    _read_answers,
    metavar="LIST",
    spell=lambda answers: ",".join(answers[slot] for slot in SLOTS if slot in answers),
)
ATTACKER_BP = BP._replace(label="The attacker's BP")
HEX_TIER = number("hex_tier", "The tier of the defender's hex", values.positive_stat)
HEX_DOMAIN = named("hex_domain", "The domain of the defender's hex", Syntax.OPTION)._replace(
    parse=values.name_or_none, metavar="TEXT"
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
ATTACKER_HP = number("attacker_hp", "The attacker's HP", read_hp, metavar="X")
ATTACKER_CAP = number("attacker_cap", "The attacker's HP cap", read_hp, metavar="X")
ATTACKER_SURGE = SURGE._replace(label="The attacker's Surge")
ATTACKER_SAVED = switch("attacker_saved", "An ability saves the attacker from a fatal miss")
DEFENDER_HP = number("defender_hp", "The defender's HP", read_hp, metavar="X")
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

RARE = {
    NODE: ("f", "Firewall Node near", "no Firewall Node"),
    SAVED: ("v", "an ability saves the defender", "defender is not saved"),
    ATTACKER_SAVED: ("x", "an ability saves the attacker", "attacker is not saved"),
}
"""The rare facts, each with its key, and that key's labels for turning it on and off."""
_NUMBERS: list[Field[Any]] = [ATTACKER_HP, ATTACKER_CAP, ATTACKER_SURGE, DEFENDER_HP]
_OF_THE_MATCH: list[Field[Any]] = [DIFFICULTY, SIZE, ATTACKER_BP]
_OF_UNITS = [*_NUMBERS, *HAS.values()]
ON_A_UNIT = (ATTACKER, DEFENDER, *_OF_THE_MATCH, HEX_TIER, HEX_DOMAIN, SHIFT, *_OF_UNITS, *RARE)
ON_A_BASE = (ATTACKER, PLAYER, *_OF_THE_MATCH, BASE_SHIFT)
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


def _read_hex(form: Form, lineup: Lineup) -> None:
    """Store the hex as it has been given so far, or else as it is remembered."""
    last = _last_hex(lineup)
    if form.value(_tier_field(lineup)) is None and last:
        form.keep(HEX_TIER, last.tier)
        form.keep(HEX_DOMAIN, last.domain or None)
        form.keep(UNMOVED, True)
    if form.gave(HEX_DOMAIN) or not lineup.inputs.has(UNMOVED):
        form.value(HEX_DOMAIN)


def ask_hex(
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


def remembered_hex(lineup: Lineup) -> list[Step]:
    """The step that says that the hex was remembered, if it was."""
    inputs = lineup.inputs
    if not inputs.has(UNMOVED):
        return []
    where = _Hex(inputs[HEX_TIER], inputs.get(HEX_DOMAIN, ""))
    return [lineup.rules.step("Q7", f"The defender's hex is as it was last given: {where}.")]


_SHIFT_OF: dict[Phase, Field[int]] = {
    phase: number(f"{phase} shift", "Shift its tier by", values.modifier, Syntax.PASSING)
    for phase in (*PHASES, "base")
}
_SHIFTS = (Option(1, "+1, harder", "h"), Option(-1, "-1, easier", "e"), Option(0, "No shift", "n"))


@contextmanager
def offering(form: Form, rare: Sequence[Field[bool]]) -> Iterator[None]:
    """Offer these at the prompts inside, and not at a later one where letters are typed."""
    for field in rare:
        key, turn_on, turn_off = RARE[field]
        form.offer(field, key, turn_off if form.value(field) else turn_on)
    yield
    for field in rare:
        form.withdraw(field)


def that_could_matter(attack: Attack, rules: HouseRules) -> list[Field[bool]]:
    """The rare facts that could change how an attack between tracked units ends."""
    unsaved = attack._replace(
        attacker=attack.attacker._replace(saved=False),
        defender=attack.defender._replace(saved=False),
    )
    near, far = (foreseen(unsaved._replace(firewall_node=on), rules) for on in (True, False))
    matters = {
        NODE: near.defender != far.defender,
        SAVED: foreseen(unsaved, rules).killed,
        ATTACKER_SAVED: foreseen(unsaved, rules, "breach").attacker.hp == 0,
    }
    return [field for field in RARE if matters[field]]


def _keep_shifts(form: Form, flag: Field[dict[str, int]]) -> None:
    """Store the tier shifts from the flag, and those given at the questions."""
    found = form.value(flag, dict[str, int]())
    for phase, field in _SHIFT_OF.items():
        if form.gave(field):
            found = found | {phase: form.value(field, 0)}
            form.keep(flag, {name: by for name, by in found.items() if by} or None)


@contextmanager
def offering_a_shift(form: Form, question: Question) -> Iterator[None]:
    """Offer to shift the open question, and no other, so that none is put again once judged."""
    field = _SHIFT_OF[question.phase]
    if question.slot == question.phase and not form.gave(SHIFT):
        text, other = f"Shift {question.title}'s tier by", "Type a larger shift"
        form.offer(field, "s", "shift the tier", text=text, options=_SHIFTS, other=other)
    yield
    form.withdraw(field)


def attack_of(lineup: Lineup) -> Attack:
    """The attack as the rules take it. It is refused if it cannot be paid for."""
    inputs, game, player = lineup.inputs, lineup.game, lineup.attacker.player
    cost_rule = BASE_COST_RULE if lineup.at_base else "Q2"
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
    cap = _fact(lineup, ATTACKER_CAP, attacker.cap)
    hp = attacker.hp if player or inputs.has(ATTACKER_HP) else min(attacker.hp, cap)
    surge = _fact(lineup, ATTACKER_SURGE, attacker.surge)
    attacker = attacker._replace(hp=hp, cap=cap, surge=surge)
    if lineup.at_base:  # a base is no unit, so the attacker stands in for the defender
        return Attack(difficulty, attacker, attacker, size, bp, shifts=inputs.get(BASE_SHIFT) or {})
    defender, tier, shifts = _unit(lineup, "defender"), inputs.get(HEX_TIER), inputs.get(SHIFT)
    return Attack(difficulty, attacker, defender, size, bp, tier, shifts or {}, inputs[NODE])


def exchange_of(lineup: Lineup) -> Exchange:
    """Rule on an attack whose answers are stored."""
    attack, answers = attack_of(lineup), lineup.inputs[ANSWERS]

    def ask(question: Question) -> Answer:
        if not isinstance(answers, dict) or question.slot not in answers:
            raise BadInput(f"It has no answer for {question.title}; amend it first, or void it.")
        return answers[question.slot]

    return lineup.resolve(attack, ask, lineup.rules)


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
    unit = unit._replace(**state.switches([*usual, *given]))
    return unit._replace(hp=_fact(lineup, hp, unit.hp), saved=lineup.inputs[saved])


def assumptions(lineup: Lineup, attack: Attack, outcome: Outcome, *, killed: bool) -> list[Step]:
    """The steps that say what untracked units have from their classes, and what HP is assumed."""
    if lineup.scored_game:
        return []
    facts = (
        (DEFENDER_HP, attack.defender.hp, outcome is Outcome.HIT),
        (ATTACKER_HP, attack.attacker.hp, killed or outcome.missed),
        (ATTACKER_CAP, attack.attacker.cap, killed),
    )
    given = [lineup.side(role).class_name for role in ABILITIES_OF if _of_its_class(lineup, role)]
    steps = [s for name in dict.fromkeys(given) for s in units.explained(lineup.table, name)]
    return steps + [
        lineup.rules.step("setup", f"{field.label} is taken to be {plain(hp)}.", keys.UNIT_HP)
        for field, hp, mattered in facts
        if mattered and not lineup.inputs.has(field)
    ]


def ask_before(form: Form, *, at_base: bool = False) -> Lineup:
    """Ask who attacks whom, and for the facts that decide which questions are put.

    A flag for something that the match tracks is only for a trial.
    """
    walking = not form.gave(ANSWERS)
    lineup = ask_lineup(form, walking=walking, at_base=at_base)
    for field in (*_OF_THE_MATCH, *_OF_UNITS):
        if lineup.scored_game:
            ask_override(form, field, "quiz adjust")
        else:
            form.value(field)
    if lineup.game is None:
        form.ask(DIFFICULTY)
    if at_base:
        _keep_shifts(form, BASE_SHIFT)
        return lineup
    form.gather(list(RARE))
    if lineup.scored_game is None:
        attack_of(lineup)  # an attack that cannot be paid for needs no more asking
        checklist = _in_doubt(lineup, "firewall", "test_suite", "zero_day")
        form.tick(checklist, "Does any of this apply?", ask=walking)
    _keep_shifts(form, SHIFT)
    _read_hex(form, lineup)
    return lineup


def _in_doubt(lineup: Lineup, *abilities: Ability) -> list[Field[bool]]:
    """The switches for those of these abilities that the units' classes do not give them."""
    known = [*_of_its_class(lineup, "attacker"), *_of_its_class(lineup, "defender")]
    return [HAS[ability] for ability in abilities if ability not in known]


def ask_what_mattered(form: Form, lineup: Lineup) -> None:
    """Ask for the facts about untracked units that only this ending makes use of.

    Each can change the ending. Nothing is recorded yet, so no prompt here may say what it is.
    """
    full = form.rules[keys.UNIT_HP]
    if exchange_of(lineup).outcome is Outcome.HIT:
        _ask_about_the_damage(form, lineup, exchange_of(lineup).attacker)
    if exchange_of(lineup).killed and (hp := form.ask(ATTACKER_HP, full)) + 1 > full:
        form.ask(ATTACKER_CAP, max(hp, full))
    if exchange_of(lineup).outcome.missed:
        with offering(form, [ATTACKER_SAVED]):
            form.ask(ATTACKER_HP, full)
    if exchange_of(lineup).revenge_bp and lineup.game is None:
        form.ask(SIZE, ASSUMED_SIZE)


def _ask_about_the_damage(form: Form, lineup: Lineup, attacker: Unit) -> None:
    escalation = _in_doubt(lineup, "privilege_escalation")
    # Zero Day ignores reduced damage, so the rest of the checklist cannot matter.
    reductions = [] if attacker.zero_day else [*_in_doubt(lineup, "data_warehouse"), NODE]
    form.tick([*escalation, *reductions], "Does any of this bear on the damage?", ask=True)
    if escalation and not lineup.inputs[HAS["privilege_escalation"]]:
        form.ask(ATTACKER_SURGE, 0)
    with offering(form, [SAVED]):
        form.ask(DEFENDER_HP, form.rules[keys.UNIT_HP])
