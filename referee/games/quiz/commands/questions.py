"""Getting each answer: from --answers, from the log, or by putting a question to the table."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, NamedTuple, NotRequired

from typing_extensions import TypedDict

from referee.core import values
from referee.core.audience import EVERYONE
from referee.core.display import Block, Grid, Heading, Paragraph, QuestionCard, Style, lettered
from referee.core.errors import BadInput
from referee.core.fields import Field, Form, Option, stored, switch
from referee.core.names import counted, matches
from referee.core.sections import BANKS
from referee.core.values import Table, plain
from referee.games.quiz import keys
from referee.games.quiz.fields import HEX_DOMAIN, HEX_TIER
from referee.games.quiz.participants import Lineup
from referee.games.quiz.rules import DIFFICULTIES, SLOTS, Answer, Attack, Question

if TYPE_CHECKING:
    from random import Random

    from referee.banks.draw import Pool

_WORDS = {
    **dict.fromkeys(("right", "r", "yes", "y", "correct"), Answer.RIGHT),
    **dict.fromkeys(("wrong", "w", "no", "n"), Answer.WRONG),
    **dict.fromkeys(("back", "b"), Answer.BACK),
}
_ANOTHER, _OWN = "another", "own"
_OWN_ATTEMPT = -1
"""Names the prompt for the referee's own question apart from those for drawn ones."""


class Card(TypedDict):
    """A question from a bank, as an event keeps it."""

    text: str
    answers: list[str]
    choices: NotRequired[list[str]]
    domain: NotRequired[str]
    tier: NotRequired[int]


class Asked(NamedTuple):
    """A question that was answered, as a result lists it."""

    slot: str
    tier: int
    domain: str | None
    player: str | None
    answer: Answer
    text: str | None


def _answer(raw: object) -> Answer:
    if (word := str(raw).casefold()) not in _WORDS:
        raise BadInput(f"{values.quoted(raw)} is not an answer; list right, wrong or back.")
    return _WORDS[word]


def _read_answers(raw: object) -> list[Answer] | dict[str, Answer]:
    """Typed, they come in the order asked. Stored, they are keyed by question."""
    if isinstance(raw, dict):
        return {slot: _answer(word) for slot, word in raw.items()}
    return [_answer(word) for word in re.findall(r"[^,\s]+", str(raw))]


ANSWERS = Field(
    "answers",
    "The answers in the order asked: right, wrong, or back at Breach",
    _read_answers,
    metavar="LIST",
    spell=lambda answers: ",".join(answers[slot] for slot in SLOTS if slot in answers),
)
DRAWN = stored("drawn", "the questions drawn", dict[str, Card])
PASSED = stored("passed", "the questions passed over", list[str])
OWN = switch("own_questions", "Ask your own questions this time, not the bank's")
FIELDS = (ANSWERS, DRAWN, PASSED, OWN)


class Asker:
    """The rule's `ask`. It draws the questions; the rule never does."""

    def __init__(self, lineup: Lineup, attack: Attack, odds: Callable[[], Sequence[Block]]) -> None:
        call = lineup.call
        self.call, self.lineup, self.attack, self._odds = call, lineup, attack, odds
        self._given: list[Answer] | dict[str, Answer] = []
        if call.gave(ANSWERS):
            self._given = call.value(ANSWERS) or []
        if call.mode.replaying:
            earlier, passed = call.value(DRAWN), call.value(PASSED)
        else:
            earlier = call.mode.previous.get(DRAWN.name)
            passed = call.mode.previous.get(PASSED.name)
        self._earlier = {} if call.value(OWN) else earlier or {}
        """The cards of the event that is being replayed or corrected."""
        self._passed = list(passed or ())
        self._drawn: dict[str, Card] = {}
        self.asked: list[Asked] = []
        self.warnings: list[str] = []

    def __call__(self, question: Question) -> Answer:
        domain = self._domain(question)
        known, card = self._known(question), self._earlier.get(question.slot)
        for attempt in count():
            if card is None:
                card = self._draw(question, domain, attempt)
            said = known or self._put(question, domain, card, attempt)
            if card and said in (_ANOTHER, _OWN):
                self._passed.append(card["text"])
                card = None
            if said == _OWN:
                said = self._put(question, domain, None, _OWN_ATTEMPT)
            if said != _ANOTHER:
                break
        answer, player = Answer(said), self.lineup.side(question.by).player
        if card:
            self._drawn[question.slot] = card
        text = card["text"] if card else None
        self.asked.append(Asked(question.slot, question.tier, domain, player, answer, text))
        return answer

    def finish(self) -> None:
        """Store the answers under their questions, so that a correction cannot shuffle them."""
        used = len(self.asked)
        if isinstance(self._given, list) and len(self._given) > used:
            raise BadInput(
                f"--answers has {len(self._given)} answers, but this was over after "
                f"{counted(used, 'question')}; drop the last {len(self._given) - used}."
            )
        self.call.keep(ANSWERS, {asked.slot: asked.answer for asked in self.asked})
        if self._drawn:
            self.call.keep(DRAWN, self._drawn)
        if self._passed:
            self.call.keep(PASSED, self._passed)

    def unseen(self) -> list[Block]:
        """The questions that --answers answered, which no prompt has shown."""
        rows = [(each.slot, each.text) for each in self.asked[: len(self._given)] if each.text]
        if not rows:
            return []
        return [Grid((), rows, "Drawn from the bank (--own-questions draws none)", EVERYONE)]

    def _known(self, question: Question) -> Answer | None:
        if isinstance(self._given, dict):
            return self._given.get(question.slot)
        position = len(self.asked)
        return self._given[position] if position < len(self._given) else None

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    @cached_property
    def _pool(self) -> "Pool | None":
        banks = BANKS.get(self.call.state)
        if self.call.value(OWN) or self.call.mode.replaying or not banks:
            return None
        from referee.banks.draw import pool

        found = pool(banks)
        for warning in found.warnings:
            self._warn(warning)
        return found

    def _domain(self, question: Question) -> str | None:
        if question.domain != "hex":
            return self.lineup.side(question.domain).domain
        call = self.call
        domains = sorted({q.domain for q in self._pool.questions if q.domain}) if self._pool else []
        if self.lineup.walking:
            tiers = range(1, min(call.rules[keys.MAX_TIER], 9) + 1)
            usual = DIFFICULTIES[self.attack.difficulty].tier
            call.ask(HEX_TIER, options=[Option(t, f"Tier {t}") for t in tiers], suggested=usual)
            if domains:
                options = [Option("", "Any", "0"), *map(Option, domains[:30])]
                call.ask(HEX_DOMAIN, "", options=options, other="Type another")
        domain = call.value(HEX_DOMAIN, "")
        if domain and len(found := matches(domain, domains)) == 1:
            domain = found[0]
            call.keep(HEX_DOMAIN, domain)
        return domain or None

    def _draw(self, question: Question, domain: str | None, attempt: int) -> Card | None:
        pool = self._pool
        if pool is None:
            return None
        from referee.banks.draw import draw

        def fresh_card(rng: "Random") -> Card | None:
            drawn = draw(pool.questions, domain, question.tier, self._seen(), rng)
            if drawn is None:
                return None
            card: Card = plain({key: value for key, value in drawn._asdict().items() if value})
            return card

        card = self.call.once(_attempt_name(question, domain, attempt), fresh_card)
        where = f"{domain or 'fresh'} question"
        if card is None:
            self._warn(f"The bank has no {where} left for {question.title}: ask your own.")
        elif (tier := card.get("tier", question.tier)) != question.tier:
            self._warn(f"No tier {question.tier} {where} is left, so this one is tier {tier}.")
        return card

    def _seen(self) -> set[str]:
        """Every question in the file, undone or not, and those of this attack so far."""
        own: Table = {DRAWN.name: self._drawn, PASSED.name: self._passed}
        seen: set[str] = set()
        for inputs in (own, *(inputs for _, inputs in self.call.mode.past(True))):
            seen.update(card["text"] for card in inputs.get(DRAWN.name, {}).values())
            seen.update(inputs.get(PASSED.name, ()))
        return seen

    def _put(self, question: Question, domain: str | None, card: Card | None, attempt: int) -> str:
        options = [Option("right", "Right", "y"), Option("wrong", "Wrong", "n")]
        if question.may_back_out:
            options.append(Option("back", "Backs out, for free", "b"))
        if card:
            options.append(Option(_ANOTHER, "Draw another question", "a"))
            options.append(Option(_OWN, "Ask my own", "o"))
        if self.call.mode.replaying:
            needs = f"It has no answer for {question.title}; amend it first, or void it."
        else:
            example = ",".join([*(asked.answer for asked in self.asked), Answer.RIGHT])
            needs = f"--answers needs one for {question.title}: try --answers {example}."
        name = _attempt_name(question, domain, attempt)
        return self.call.ask(
            Field(name, f"{question.title}:", str, Form.PASSING),
            options=options,
            intro=lambda: self._intro(question, domain, card),
            suggested=self.call.mode.previous.get(ANSWERS.name, {}).get(question.slot),
            needs=needs,
            seat=self.lineup.side(question.by).player,
        )

    def _intro(self, question: Question, domain: str | None, card: Card | None) -> list[Block]:
        side = self.lineup.side(question.by)
        who = f"{side.player} ({side.name})" if side.player else side.name
        if not domain and question.domain == "hex":
            domain = "the domain of the defender's hex"
        elif not domain:
            domain = f"the domain of the {question.domain}'s class"
        heading = f"{question.title}: {who} answers in {domain}, tier {question.tier}."
        blocks: list[Block] = [
            Heading(heading, EVERYONE),
            Paragraph(self._stakes(question), audience=EVERYONE),
        ]
        if question.slot == "breach":
            blocks += self._odds()
        blocks += [Paragraph(warning, Style.WARNING) for warning in self.warnings]
        if card:
            blocks += _question_and_answer(card)
        return blocks

    def _stakes(self, question: Question) -> str:
        cost = DIFFICULTIES[self.attack.difficulty].cost
        miss = f"A miss costs the attacker 1 AP and {plain(self.call.rules[keys.MISS_HP])} HP."
        if question.phase == "breach":
            return f"Answering costs {cost} BP. {miss}"
        if question.phase == "detection":
            return "Right blocks the attack, costing the attacker 1 AP. Wrong lets it on."
        if question.phase == "base":
            return f"Right costs {cost} BP and the base falls. Wrong destroys the attacking unit."
        return miss


def _attempt_name(question: Question, domain: str | None, attempt: int) -> str:
    """The name of a draw and of its prompt. A new domain or tier means a new question."""
    return f"{question.slot} question in {domain} at {question.tier}, try {attempt}"


def _question_and_answer(card: Card) -> list[Block]:
    """Everyone sees the question, and only the referee its answer."""
    choices = card.get("choices", [])
    read_out = lettered(choices)
    answers = " / ".join(read_out.get(text, text) for text in card["answers"])
    return [
        QuestionCard(card["text"], choices, EVERYONE),
        Paragraph(f"Answer: {answers}", Style.ANSWER, 2),
    ]
