"""Getting each answer: from --answers, from the log, or by putting a question to the table."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

from referee.core import values
from referee.core.display import Block, Grid, Heading, Paragraph
from referee.core.errors import BadInput
from referee.core.fields import Field, Form, Option, switch
from referee.core.names import counted, matches
from referee.core.values import Table, plain
from referee.games.quiz.lineup import HEX_DOMAIN, HEX_TIER, Lineup
from referee.games.quiz.rules import DIFFICULTIES, SLOTS, Answer, Attack, Question

if TYPE_CHECKING:
    from referee.banks.draw import Pool

_WORDS = {"right": "right", "y": "right", "yes": "right", "r": "right", "correct": "right"}
_WORDS |= {"wrong": "wrong", "n": "wrong", "no": "wrong", "w": "wrong", "back": "back", "b": "back"}
_ANOTHER, _OWN = "another", "own"


def _answer(raw: object) -> Answer:
    if (word := str(raw).casefold()) not in _WORDS:
        raise BadInput(f"{values.quoted(raw)} is not an answer; list right, wrong or back.")
    return Answer(_WORDS[word])


def _read_answers(raw: Any) -> list[Answer] | dict[str, Answer]:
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
DRAWN = Field("drawn", "the questions drawn", dict, Form.STORED)
PASSED = Field("passed", "the questions passed over", list, Form.STORED)
OWN = switch("own_questions", "Ask your own questions this time, not the bank's")
_STORED: tuple[Field[Any], ...] = (ANSWERS, DRAWN, PASSED)
FIELDS = (*_STORED, OWN)


class Asker:
    """The rule's `ask`. It draws the questions; the rule never does."""

    def __init__(self, lineup: Lineup, attack: Attack, odds: Callable[[], Sequence[Block]]) -> None:
        call = lineup.call
        self.call, self.lineup, self.attack, self._odds = call, lineup, attack, odds
        self._given: list[Answer] | dict[str, Answer] = (
            call.value(ANSWERS, []) if call.gave(ANSWERS) else []
        )
        kept = call.mode.previous
        self._earlier: Table = (
            call.value(DRAWN, {}) if call.mode.replaying else kept.get("drawn", {})
        )
        if call.value(OWN):
            self._earlier = {}
        self._passed: list[str] = list(kept.get("passed", ()))
        self._drawn: Table = {}
        self._answers: dict[str, Answer] = {}
        self.record: list[Table] = []
        self.warnings: dict[str, None] = {}

    def __call__(self, question: Question) -> Answer:
        domain = self._domain(question)
        answer, card = self._known(question), self._earlier.get(question.slot)
        for attempt in count():
            if attempt or not (card or self.call.mode.replaying):
                card = self._draw(question, domain, attempt)
            said = answer or self._put(question, domain, card, attempt)
            if card and said in (_ANOTHER, _OWN):
                self._passed.append(card["text"])
                card = None
            if said == _OWN:
                said = self._put(question, domain, None, -1)
            if said != _ANOTHER:
                break
        self._answers[question.slot] = answer = Answer(said)
        if card:
            self._drawn[question.slot] = card
        player = self.lineup.sides[question.by].player
        asked = {"slot": question.slot, "tier": question.tier, "domain": domain, "player": player}
        self.record.append(plain(asked | {"answer": answer, "text": card and card["text"]}))
        return answer

    def finish(self) -> None:
        """Store the answers under their questions, so that a correction cannot shuffle them."""
        used = len(self._answers)
        if isinstance(self._given, list) and len(self._given) > used:
            raise BadInput(
                f"--answers has {len(self._given)} answers, but this was over after "
                f"{counted(used, 'question')}; drop the last {len(self._given) - used}."
            )
        for field, value in zip(_STORED, (self._answers, self._drawn, self._passed), strict=True):
            if value:
                self.call.keep(field, value)

    def unseen(self) -> list[Block]:
        """The questions that --answers answered, which no prompt has shown."""
        slots = list(self._answers)[: len(self._given)]
        rows = [(slot, self._drawn[slot]["text"]) for slot in slots if slot in self._drawn]
        return [Grid((), rows, "Drawn from the bank (--own-questions draws none)")] if rows else []

    def _known(self, question: Question) -> Answer | None:
        if isinstance(self._given, dict):
            return self._given.get(question.slot)
        return next(iter(self._given[len(self._answers) :]), None)

    @cached_property
    def _pool(self) -> "Pool | None":
        if self.call.value(OWN) or self.call.mode.replaying or not self.call.state.get("banks"):
            return None
        from referee.banks.draw import pool

        found = pool(self.call.state["banks"])
        self.warnings |= dict.fromkeys(found.warnings)
        return found

    def _domain(self, question: Question) -> str | None:
        if question.domain != "hex":
            return self.lineup.sides[question.domain].domain
        call = self.call
        domains = sorted({q.domain for q in self._pool.questions if q.domain}) if self._pool else []
        if self.lineup.walking:
            tiers = range(1, min(call.rules.whole("max_tier"), 9) + 1)
            usual = DIFFICULTIES[self.attack.difficulty].tier
            call.ask(HEX_TIER, options=[Option(t, f"Tier {t}") for t in tiers], suggested=usual)
            if domains:
                options = [Option("", "Any", "0"), *map(Option, domains[:30])]
                call.ask(HEX_DOMAIN, "", options=options, other="Type another")
        domain = call.value(HEX_DOMAIN, "")
        if domain and len(found := matches(domain, domains)) == 1:
            call.keep(HEX_DOMAIN, domain := found[0])
        return domain or None

    def _draw(self, question: Question, domain: str | None, attempt: int) -> Table | None:
        pool = self._pool
        if pool is None:
            return None
        from referee.banks.draw import draw

        drawn = self.call.once(
            self._key(question, domain, attempt),
            lambda rng: draw(pool.questions, domain, question.tier, self._seen(), rng),
        )
        where = f"{domain or 'fresh'} question"
        if drawn is None:
            self.warnings[f"The bank has no {where} left for {question.title}: ask your own."] = (
                None
            )
            return None
        if drawn.tier not in (None, question.tier):
            text = f"No tier {question.tier} {where} is left, so this one is tier {drawn.tier}."
            self.warnings[text] = None
        card: Table = plain({key: value or None for key, value in drawn._asdict().items()})
        return card

    def _seen(self) -> set[str]:
        """Every question in the file, undone or not, and those of this attack so far."""
        own = {"drawn": self._drawn, "passed": self._passed}
        seen: set[str] = set()
        for inputs in (own, *(inputs for _, inputs in self.call.mode.past(True))):
            seen.update(card["text"] for card in inputs.get("drawn", {}).values())
            seen.update(inputs.get("passed", ()))
        return seen

    @staticmethod
    def _key(question: Question, domain: str | None, attempt: int) -> str:
        return f"{question.slot} question in {domain} at {question.tier}, try {attempt}"

    def _put(self, question: Question, domain: str | None, card: Table | None, attempt: int) -> str:
        options = [Option("right", "Right", "y"), Option("wrong", "Wrong", "n")]
        options += [Option("back", "Backs out, for free", "b")] * question.may_back_out
        if card:
            options += [
                Option(_ANOTHER, "Draw another question", "a"),
                Option(_OWN, "Ask my own", "o"),
            ]
        given = ",".join([*self._answers.values(), Answer.RIGHT])
        needs = f"--answers needs one for {question.title}: try --answers {given}."
        if self.call.mode.replaying:
            needs = f"It has no answer for {question.title}; amend it first, or void it."
        return self.call.ask(
            Field(self._key(question, domain, attempt), f"{question.title}:", str, Form.PASSING),
            options=options,
            intro=lambda: self._intro(question, domain, card),
            suggested=self.call.mode.previous.get("answers", {}).get(question.slot),
            needs=needs,
        )

    def _intro(self, question: Question, domain: str | None, card: Table | None) -> list[Block]:
        side = self.lineup.sides[question.by]
        who = f"{side.player} ({side.name})" if side.player else side.name
        unnamed = (
            "the defender's hex" if question.domain == "hex" else f"the {question.domain}'s class"
        )
        domain = domain or f"the domain of {unnamed}"
        blocks: list[Block] = [
            Heading(f"{question.title}: {who} answers in {domain}, tier {question.tier}."),
            Paragraph(self._stakes(question)),
        ]
        if question.slot == "breach":
            blocks += self._odds()
        blocks += [Paragraph(warning, "yellow") for warning in self.warnings]
        if card:
            blocks += [Paragraph(line, "bold", 2) for line in card["text"].splitlines()]
            lettered = dict(zip(card.get("choices", ()), ascii_uppercase, strict=False))
            shown = {text: f"{letter}) {text}" for text, letter in lettered.items()}
            blocks += [
                Paragraph(shown.get(text, text), indent=4) for text in card.get("choices", ())
            ]
            answers = " / ".join(shown.get(text, text) for text in card["answers"])
            blocks.append(Paragraph(f"Answer: {answers}", "green", 2))
        return blocks

    def _stakes(self, question: Question) -> str:
        cost = DIFFICULTIES[self.attack.difficulty].cost
        miss = f"A miss costs the attacker 1 AP and {plain(self.call.rules.exact('miss_hp'))} HP."
        return {
            "breach": f"Answering costs {cost} BP. {miss}",
            "detection": "Right blocks the attack, costing the attacker 1 AP. Wrong lets it on.",
            "base": f"Right costs {cost} BP and the base falls. Wrong destroys the attacking unit.",
        }.get(question.phase, miss)
