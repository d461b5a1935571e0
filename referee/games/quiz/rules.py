"""One quiz attack, Q1 to Q17. Answers come from `ask`, so prompts, flags and odds share it."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from fractions import Fraction
from types import MappingProxyType
from typing import Literal, NamedTuple, get_args

from referee.core.errors import BadInput, Illegal
from referee.core.result import HouseRules, Key, Standing, Step
from referee.core.values import plain
from referee.games.quiz import keys

Difficulty = Literal["junior", "medior", "senior", "architect"]
Size = Literal["tutorial", "small", "medium", "large"]
Role = Literal["attacker", "defender"]
Phase = Literal["breach", "test-suite", "detection", "payload", "base"]
Slot = Literal[Phase, "detection-2"]
_AnyKey = Key[int] | Key[bool] | Key[Fraction]

DIFFICULTIES: dict[Difficulty, tuple[int, int]] = {
    "junior": (1, 2),
    "medior": (2, 3),
    "senior": (3, 3),
    "architect": (3, 3),
}
"""The tier of Breach and Detection, and that of the question at a base (Q2)."""
SIZES: tuple[Size, ...] = get_args(Size)
ASSUMED_SIZE: Size = "small"
BASE_COST_RULE = "Q2, by our ruling QR9"
PHASES: tuple[Phase, ...] = ("breach", "test-suite", "detection", "payload")
SLOTS: tuple[Slot, ...] = ("breach", "test-suite", "detection", "detection-2", "payload", "base")
"""Every question there can be, in order. Answers are stored under these names."""
RULE_OF: dict[Slot, str] = dict(zip(SLOTS, ("Q3", "Q4", "Q5", "Q6", "Q7", "Q15"), strict=True))


class Answer(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    BACK = "back"


class Outcome(StrEnum):
    BACKED_OUT = "backed-out"
    BREACH_MISSED = "breach-missed"
    TEST_SUITE_MISSED = "test-suite-missed"
    BLOCKED = "blocked"
    PAYLOAD_MISSED = "payload-missed"
    HIT = "hit"
    BASE_DESTROYED = "base-destroyed"
    UNIT_DESTROYED = "unit-destroyed"

    @property
    def missed(self) -> bool:
        return self.endswith("-missed")


class Unit(NamedTuple):
    hp: Fraction
    cap: Fraction
    ap: int
    surge: int = 0
    firewall: bool = False
    test_suite: bool = False
    zero_day: bool = False
    privilege_escalation: bool = False
    data_warehouse: bool = False
    saved: bool = False
    """A class ability will save it if this attack would eliminate it."""


class Attack(NamedTuple):
    difficulty: Difficulty
    attacker: Unit
    defender: Unit
    size: Size | None = None
    bp: int | None = None
    """What the attacker's player holds; None if nobody is counting."""
    hex_tier: int | None = None
    shifts: Mapping[str, int] = MappingProxyType({})
    firewall_node: bool = False


class Question(NamedTuple):
    slot: Slot
    tier: int
    by: Role
    """Who answers."""
    domain: Role | Literal["hex"]
    """Whose domain it is in."""

    @property
    def phase(self) -> Phase:
        return "detection" if self.slot == "detection-2" else self.slot

    @property
    def title(self) -> str:
        title = self.phase.replace("-", " ").title()
        return title if self.slot == self.phase else f"Second {title}"

    @property
    def may_back_out(self) -> bool:
        return self.slot in ("breach", "base")


Ask = Callable[[Question], Answer]


class Exchange(NamedTuple):
    outcome: Outcome
    asked: list[tuple[Question, Answer]]
    bp_spent: int
    ap_lost: int
    attacker: Unit
    defender: Unit
    revenge_bp: int
    """Owed to the player who lost a unit."""
    steps: list[Step]

    @property
    def killed(self) -> bool:
        return self.defender.hp == 0


def require_bp(difficulty: Difficulty, bp: int | None, rules: HouseRules, rule: str = "Q2") -> int:
    """An attack's cost, which must be in hand."""
    cost = rules[keys.COST[difficulty]]
    if bp is not None and bp < cost:
        for changed in rules.step("Q2", "", keys.COST[difficulty]).keys:
            rule += f"; by your house rule {changed}"
        raise Illegal(rule, f"A {difficulty.title()} attack needs {cost} BP in hand, not {bp}.")
    return cost


class _Resolution:
    """An attack as it unfolds."""

    def __init__(self, attack: Attack, ask: Ask, rules: HouseRules) -> None:
        self.attack, self.rules, self._ask = attack, rules, ask
        self.attacker, self.defender = attack.attacker, attack.defender
        self.bp_spent = self.revenge_bp = 0
        self.asked: list[tuple[Question, Answer]] = []
        self.steps: list[Step] = []

    def ended(self, outcome: Outcome) -> Exchange:
        ap_lost, units = self.attack.attacker.ap - self.attacker.ap, (self.attacker, self.defender)
        return Exchange(
            outcome, self.asked, self.bp_spent, ap_lost, *units, self.revenge_bp, self.steps
        )

    def say(self, rule: str, text: str, *used: _AnyKey, standing: Standing | None = None) -> None:
        self.steps.append(self.rules.step(rule, text, *used, standing=standing))

    def ask(self, question: Question) -> Answer:
        shift = self.attack.shifts.get(question.phase, 0)
        tier = max(1, min(question.tier + shift, self.rules[keys.MAX_TIER]))
        if shift:
            self.say("Q9", f"{question.title} is shifted by {shift:+} from tier {question.tier}.")
        if tier != question.tier + shift or tier > 3:
            self.say("QR4", f"The tier is held at {tier}.", keys.MAX_TIER)
        question = question._replace(tier=tier)
        answer = self._ask(question)
        if answer is Answer.BACK and not question.may_back_out:
            raise BadInput(f"An attacker can back out only at Breach, not at {question.title}.")
        did = "backs out" if answer is Answer.BACK else f"is {answer}"
        self.say(RULE_OF[question.slot], f"{question.title}, tier {tier}: the {question.by} {did}.")
        self.asked.append((question, answer))
        return answer

    def questions(self) -> Outcome:
        attack = self.attack
        tier, _ = DIFFICULTIES[attack.difficulty]
        cost = require_bp(attack.difficulty, attack.bp, self.rules)
        breach = self.ask(Question("breach", tier, "attacker", "attacker"))
        if breach is Answer.BACK:
            self.say("Q2", "Backing out at Breach is free.")
            return Outcome.BACKED_OUT
        text = f"Answering Breach costs {cost} BP at {attack.difficulty.title()}."
        self.say("Q2", text, keys.COST[attack.difficulty])
        self.bp_spent = cost
        if breach is Answer.WRONG:
            return Outcome.BREACH_MISSED
        if attack.defender.test_suite:
            self.say("QR3", "Test Suite asks in the defender's domain, at Breach's unshifted tier.")
            test = Question("test-suite", tier, "attacker", "defender")
            if self.ask(test) is Answer.WRONG:
                return Outcome.TEST_SUITE_MISSED
        detection = Question("detection", tier, "defender", "attacker")
        if self.ask(detection) is Answer.RIGHT:
            return Outcome.BLOCKED
        second = detection._replace(slot="detection-2")
        if attack.defender.firewall and attack.attacker.zero_day:
            self.say("Q6", "Zero Day gets past the Firewall's second Detection.")
        elif attack.defender.firewall and self.ask(second) is Answer.RIGHT:
            return Outcome.BLOCKED
        if attack.hex_tier is None:
            text = f"The hex's tier was not given, so it is Breach's: {tier}."
            self.say("Q7", text, standing=Standing.ASSUMED)
        payload = Question("payload", attack.hex_tier or tier, "attacker", "hex")
        return Outcome.HIT if self.ask(payload) is Answer.RIGHT else Outcome.PAYLOAD_MISSED

    def fail(self, missed: bool) -> None:
        cost = "A miss costs 1 AP and half a heart" if missed else "A block costs 1 AP and no HP"
        self.say("Q8", f"{cost}; the BP stays spent.")
        if self.attacker.ap:
            self.attacker = self.attacker._replace(ap=self.attacker.ap - 1)
        else:
            self.say("QR10", "The attacker has no AP left to lose.")
        if missed:
            self.say("QR1", f"That is {plain(self.rules[keys.MISS_HP])} HP.", keys.MISS_HP)
            self.attacker = self.wound(self.attacker, "attacker", self.rules[keys.MISS_HP])
        if self.attacker.hp == 0:
            self.own_loss()

    def hit(self) -> None:
        hp, cap = self.attacker.hp, self.attacker.cap
        self.defender = self.wound(self.defender, "defender", self.damage())
        if self.defender.hp == 0:
            self.say("Q14", f"A kill heals the attacker 1 HP, up to its cap of {plain(cap)}.")
            self.attacker = self.attacker._replace(hp=max(hp, min(hp + 1, cap)))
            self.revenge()

    def damage(self) -> Fraction:
        attacker = self.attacker
        warehouse, node = self.defender.data_warehouse, self.attack.firewall_node
        if attacker.privilege_escalation:
            self.say("Q11", "Privilege Escalation makes this hit kill outright, and is used up.")
            if not attacker.zero_day and (warehouse or node):
                self.say("QR5", "Reduced damage does not stop it.")
            self.attacker = attacker._replace(privilege_escalation=False)
            return self.defender.hp
        damage = Fraction(1 + attacker.surge // 5)
        surge = f" + {damage - 1} for Surge {attacker.surge}" if attacker.surge else ""
        self.say("Q10", f"Damage is 1{surge}.")
        if attacker.surge % 5:
            self.say("QR2", "A fifth of Surge rounds down to a whole HP.")
        if not (warehouse or node):
            return damage
        if attacker.zero_day:
            self.say("Q12", "Zero Day ignores reduced damage.")
            return damage
        return self.reduced(damage, twice=warehouse and node)

    def reduced(self, damage: Fraction, *, twice: bool) -> Fraction:
        reduction = self.rules[keys.REDUCTION]
        if twice:
            stack = self.rules[keys.REDUCTIONS_STACK]
            counts = "both count" if stack else "do not add up"
            text = f"Data Warehouse and the Firewall Node {counts}."
            self.say("QR6", text, keys.REDUCTIONS_STACK)
            if stack:
                reduction *= 2
        reduced, floor = damage - reduction, min(damage, self.rules[keys.MIN_DAMAGE])
        if reduced < floor:
            self.say("Q12", f"It is reduced to {plain(floor)}.", keys.REDUCTION, keys.MIN_DAMAGE)
            return floor
        self.say("Q12", f"It is reduced to {plain(reduced)}.", keys.REDUCTION)
        return reduced

    def wound(self, unit: Unit, role: Role, damage: Fraction) -> Unit:
        if damage < unit.hp:
            return unit._replace(hp=unit.hp - damage)
        if unit.saved:
            left = min(unit.hp, self.rules[keys.SAVED_HP])
            text = f"The {role} is saved on {plain(left)} HP; it is no kill."
            self.say("QR7", text, keys.SAVED_HP)
            return unit._replace(hp=left)
        self.say("Q13", f"At 0 HP the {role} is eliminated.")
        return unit._replace(hp=Fraction(0))

    def revenge(self) -> None:
        size = self.attack.size or ASSUMED_SIZE
        if self.attack.size is None:
            self.say("setup", f"The match size is taken to be {size.title()}.")
        self.revenge_bp = self.rules[keys.REVENGE[size]]
        text = f"Losing a unit in a {size.title()} match pays {self.revenge_bp} revenge BP."
        self.say("Q14", text, keys.REVENGE[size])

    def own_loss(self) -> None:
        pays = self.rules[keys.REVENGE_FOR_ANY_LOSS]
        text = "Any lost unit pays revenge." if pays else "Only a landed hit pays revenge."
        self.say("QR8", text, keys.REVENGE_FOR_ANY_LOSS)
        if pays:
            self.revenge()


def resolve_attack(attack: Attack, ask: Ask, rules: HouseRules) -> Exchange:
    resolution = _Resolution(attack, ask, rules)
    outcome = resolution.questions()
    if outcome is Outcome.HIT:
        resolution.hit()
    elif outcome is not Outcome.BACKED_OUT:
        resolution.fail(outcome.missed)
    return resolution.ended(outcome)


def resolve_base(attack: Attack, ask: Ask, rules: HouseRules) -> Exchange:
    """An attack on a base. The attack's defender plays no part."""
    resolution = _Resolution(attack, ask, rules)
    cost = require_bp(attack.difficulty, attack.bp, rules, BASE_COST_RULE)
    resolution.say("QR9", "The question is in the attacker's domain, and backing out is free.")
    _, tier = DIFFICULTIES[attack.difficulty]
    answer = resolution.ask(Question("base", tier, "attacker", "attacker"))
    if answer is Answer.RIGHT:
        text = f"The attacker pays {cost} BP; the base falls with all its owner's units."
        resolution.say("Q16", text, keys.COST[attack.difficulty])
        return resolution.ended(Outcome.BASE_DESTROYED)._replace(bp_spent=cost)
    if answer is Answer.WRONG:
        resolution.say("Q17", "The attacking unit is destroyed, and no BP is paid.")
        resolution.own_loss()
        fallen = attack.attacker._replace(hp=Fraction(0))
        return resolution.ended(Outcome.UNIT_DESTROYED)._replace(attacker=fallen)
    return resolution.ended(Outcome.BACKED_OUT)


def foreseen(attack: Attack, rules: HouseRules, fails_at: Slot | None = None) -> Exchange:
    """The exchange in which every question goes the attacker's way, unless it `fails_at` one."""

    def ask(question: Question) -> Answer:
        winner = "defender" if question.slot == fails_at else "attacker"
        return Answer.RIGHT if question.by == winner else Answer.WRONG

    return resolve_attack(attack, ask, rules)


def attack_odds(
    attack: Attack, knows: Mapping[Role, Fraction], rules: HouseRules
) -> dict[Outcome, Fraction]:
    """The chance of each ending, if each side `knows` so many of the answers and none backs out."""
    chances = {each: Fraction(0) for each in Outcome if each.missed or each is Outcome.BLOCKED}
    reached = Fraction(1)
    for question, answer in foreseen(attack, rules).asked:
        passes = knows[question.by] if answer is Answer.RIGHT else 1 - knows[question.by]
        chances[foreseen(attack, rules, question.slot).outcome] += reached * (1 - passes)
        reached *= passes
    return chances | {Outcome.HIT: reached}


class Position(NamedTuple):
    """What a player is ranked by, the weightiest first (QR13)."""

    base: bool
    hp: Fraction
    bp: int


def ranking(positions: Mapping[str, Position]) -> dict[str, int]:
    """Each player's place, best first. Two who share first place are followed by third."""
    ordered = sorted(positions.items(), key=lambda pair: pair[1], reverse=True)
    places: dict[Position, int] = {}
    for place, (_, position) in enumerate(ordered, 1):
        places.setdefault(position, place)
    return {name: places[position] for name, position in ordered}
