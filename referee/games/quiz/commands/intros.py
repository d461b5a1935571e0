"""What the table is shown of an attack while its questions are put."""

from collections.abc import Sequence

from referee.core.audience import EVERYONE
from referee.core.display import Block, Heading, Paragraph, Phases, Style
from referee.core.errors import Advice, Remedy, flag
from referee.core.values import plain
from referee.files import shell
from referee.games.quiz import keys, state
from referee.games.quiz.fields import ATTACKER_SAVED, NODE, SAVED
from referee.games.quiz.odds import if_it_hits, if_it_misses
from referee.games.quiz.participants import Lineup
from referee.games.quiz.rules import Attack, Question, Slot, title_of
from referee.games.quiz.view import inside


def opening(lineup: Lineup, attack: Attack, question: Question) -> list[Block]:
    """Who attacks whom, and the path of phases up to and past this question."""
    attacker, target = lineup.attacker.title, inside(lineup.defender.title)
    path: list[Slot]
    if question.slot == "base":
        path = [question.slot]
        target = f"{target}'s base" if lineup.scored_game else "a base"
    else:
        path = [each.slot for each, _ in if_it_hits(attack, lineup.rules).asked]
    return [
        Heading(f"{attacker} attacks {target}", EVERYONE),
        Phases([title_of(slot) for slot in path], path.index(question.slot), EVERYONE),
    ]


def stakes(lineup: Lineup, attack: Attack, question: Question, domain: str | None) -> list[Block]:
    """Who answers in what, and what hangs on it."""
    side = lineup.side(question.by)
    if not domain and question.domain == "hex":
        domain = "the domain of the defender's hex"
    elif not domain:
        domain = f"the domain of the {question.domain}'s class"
    who = f"{question.title}: {side.player or side.name} answers in {domain}, tier {question.tier}."
    lines = [_price(lineup, attack, question), *_stated(attack, question)]
    blocks: list[Block] = [
        Paragraph(who, Style.STRONG, audience=EVERYONE),
        Paragraph(" ".join(lines), audience=EVERYONE),
    ]
    if question.slot == "detection-2":
        blocks += [Paragraph(text, Style.WARNING) for text in without_zero_day(lineup, attack)]
    return blocks


def without_zero_day(lineup: Lineup, attack: Attack) -> list[str]:
    """The reminder for a Security unit that Zero Day would have helped (QR14)."""
    if lineup.attacker.class_name != state.SECURITY or attack.attacker.zero_day:
        return []
    text = f"{lineup.attacker.name} has no Zero Day, which gets past a Firewall and reduced damage."
    if not lineup.scored_game:
        return [Advice(text, flag("turn it on", "--zero-day"))]
    words = f"{shell.quote(lineup.attacker.name)} --zero-day yes"
    return [Advice(text, Remedy("turn it on", "quiz.adjust", words))]


def _price(lineup: Lineup, attack: Attack, question: Question) -> str:
    rules = lineup.rules
    cost = rules[keys.COST[attack.difficulty]]
    if question.phase == "detection":
        return "Right blocks the attack, costing the attacker 1 AP. Wrong lets it on."
    if question.phase == "base":
        return f"Right costs {cost} BP and the base falls. Wrong destroys the attacking unit."
    miss = f"A miss costs the attacker 1 AP and {plain(rules[keys.MISS_HP])} HP."
    if lineup.scored_game and if_it_misses(attack, rules).attacker.hp == 0:
        miss = "A miss would eliminate the attacker."
    if question.phase == "breach":
        return f"Answering costs {cost} BP. {miss}"
    if question.phase == "payload" and lineup.scored_game and if_it_hits(attack, rules).killed:
        return f"A hit would eliminate the defender. {miss}"
    return miss


def _stated(attack: Attack, question: Question) -> Sequence[str]:
    """The rare facts that the referee has given, so that a pressed key is seen to have acted."""
    shift = attack.shifts.get(question.phase, 0)
    facts = {
        f"Its tier is shifted by {shift:+}": bool(shift),
        NODE.label: attack.firewall_node,
        SAVED.label: attack.defender.saved,
        ATTACKER_SAVED.label: attack.attacker.saved,
    }
    return [f"{text}." for text, holds in facts.items() if holds]
