"""A question from a bank: drawing its card, what a seat may reply, and its answer revealed."""

from collections.abc import Collection, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple, NotRequired, TypedDict

from referee.core.display import (
    EVERYONE,
    Block,
    Judgement,
    Paragraph,
    QuestionCard,
    Style,
    lettered,
    shortened,
)
from referee.core.fields import Option, Reply, each, stored, switch
from referee.core.form import Form
from referee.core.table import BANKS
from referee.core.values import Data, plain
from referee.games.quiz.rules import SLOTS, Answer, Question
from referee.games.quiz.state import ASKED_BEFORE

if TYPE_CHECKING:
    from random import Random

    from referee.banks.question import BankQuestion

BACKING_OUT = "(backs out)"
"""What a seat sends to back out. The plain word could be the answer to a question."""
ALL_OF = " + "
"""Joins answers that go together. Those of which any one will do have a slash between them."""


class Card(TypedDict):
    """A question from a bank, as an event keeps it."""

    text: str
    answers: list[str]
    choices: NotRequired[list[str]]
    domain: NotRequired[str]
    tier: NotRequired[int]
    explanation: NotRequired[str]
    """It gives the answer away, so it is shown only with the judgement."""
    needs_all: NotRequired[bool]
    """Every one of the answers must be given, and not just any one."""


DRAWN = stored("drawn", "the questions drawn", dict[str, Card])
PASSED = stored("passed", "the questions passed over", list[str])
OWN = switch("own_questions", "Ask your own questions this time, not the bank's")


class Deck:
    """The banks, less every question the session has seen, even in an undone or cancelled attack.

    A question of an earlier night comes again only when its domain has no fresh one.
    """

    def __init__(self, form: Form) -> None:
        self._form = form
        self.warnings: list[str] = []

    def domains(self) -> list[str]:
        return sorted({q.domain for q in self._pool or () if q.domain})

    def draw(
        self, name: str, question: Question, domain: str | None, used: Collection[str]
    ) -> Card | None:
        """Draw a card, the same one for the same name. `used` holds this attack's earlier ones."""
        if self._pool is None:
            return None
        fresh_card = partial(self._choose, question.tier, domain, used)
        card = self._form.once(name, fresh_card)
        # After going back, an earlier question may have taken this card and revealed its answer.
        while card and card["text"] in used:
            name += ", again"
            card = self._form.once(name, fresh_card)
        where = f"{domain or 'fresh'} question"
        if card is None:
            self._warn(f"The bank has no {where} left for {question.title}: ask your own.")
        elif (tier := card.get("tier", question.tier)) != question.tier:
            self._warn(f"No tier {question.tier} {where} is left, so this one is tier {tier}.")
        return card

    def _choose(
        self, tier: int, domain: str | None, used: Collection[str], rng: "Random"
    ) -> Card | None:
        from referee.banks.draw import draw

        pool, session = self._pool or [], self._form.session
        seen = {text for _, inputs in session.past(True) for text in questions_in(inputs)}
        seen.update(used, session.spent())
        earlier = ASKED_BEFORE.get(self._form.state)
        age = {text: n for n, text in enumerate(earlier["questions"])} if earlier else {}
        drawn = draw(pool, domain, tier, seen.union(age), rng)
        if drawn is None:
            repeats = [each for each in pool if each.text in age]
            repeats.sort(key=lambda each: (abs((each.tier or tier) - tier), age[each.text]))
            fitting = (draw([each], domain, tier, seen, rng) for each in repeats)
            drawn = next(filter(None, fitting), None)
        if drawn is None:
            return None
        card: Card = plain({key: value for key, value in drawn._asdict().items() if value})
        return card

    @cached_property
    def _pool(self) -> "list[BankQuestion] | None":
        form = self._form
        banks = BANKS.get(form.state)
        if form.value(OWN) or not banks:
            return None
        from referee.banks.draw import pool

        return pool(banks, form.session.folder, self._warn)

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)


def questions_in(inputs: Data) -> list[str]:
    """The questions that an event passed over, and then those that it asked, in order."""
    drawn = inputs.get(DRAWN.name, {})
    return [*inputs.get(PASSED.name, ()), *(drawn[slot]["text"] for slot in SLOTS if slot in drawn)]


class Asked(NamedTuple):
    """A question that was answered."""

    question: Question
    answer: Answer
    player: str | None
    card: Card | None
    said: str | None
    """What the player answered, if they sent it from their seat."""


def answer_to(card: Card, *, with_letters: bool = True) -> str:
    """A card's answers in one line. A choice has the letter that it is read out with."""
    read_out = lettered(card.get("choices", [])) if with_letters else {}
    between = ALL_OF if card.get("needs_all") else " / "
    return between.join(read_out.get(text, text) for text in card["answers"])


def unjudged(card: Card) -> list[Block]:
    """A card that is being put. Everyone sees the question, and only the referee its answer."""
    face = QuestionCard(card["text"], card.get("choices", []), EVERYONE)
    answer = Paragraph(f"Answer: {answer_to(card)}", Style.ANSWER, 2)
    if not card.get("needs_all"):
        return [face, answer]
    several = "More than one answer is needed, and only the whole set is right."
    return [face, Paragraph(several, indent=2, audience=EVERYONE), answer]


def revealed(asked: Asked) -> list[Judgement]:
    """A judged question's answer, for everyone. One that was backed out of has no judgement."""
    question, answer, player, card, said = asked
    if answer is Answer.BACK or not (card or player):
        return []
    who = f"{player} was " if player else ""
    words = f' with "{shortened(said)}"' if said else ""
    text = f"{question.title}: {who}{answer}{words}."
    if card:
        text += f" The answer was: {answer_to(card)}"
    explanation = card.get("explanation", "") if card else ""
    return [Judgement(answer is Answer.RIGHT, text, explanation, EVERYONE)]


def all_revealed(asked: Sequence[Asked]) -> list[Block]:
    """Every answer of a finished attack. Only the last has its question and its explanation."""
    *earlier, last = asked
    blocks: list[Block] = [
        judged._replace(explanation="") for one in earlier if one.card for judged in revealed(one)
    ]
    if last.card and last.answer is not Answer.BACK:
        text = f"{last.question.title} asked: {last.card['text']}"
        blocks.append(QuestionCard(text, audience=EVERYONE))
    return [*blocks, *revealed(last)]


def in_full(asked: Asked, card: Card) -> str:
    """A question with its answer and what was said, for settling a dispute."""
    parts = [f"{asked.question.title} asked: {card['text']}"]
    if asked.answer is not Answer.BACK:
        parts.append(f"The answer was: {answer_to(card)}.")
        parts += [f'They said "{asked.said}".'] if asked.said else []
        parts.append(card.get("explanation", ""))
    return " ".join(parts).strip()


def reply_to(card: Card | None, name: str, *, may_back_out: bool) -> Reply:
    """What a seat may send: one choice, several if all are needed, or words if there are none."""
    choices = card.get("choices", []) if card else []
    options = [Option(text, label) for text, label in lettered(choices).items()]
    if may_back_out:
        options.append(Option(BACKING_OUT, "Back out, for free", alone=True))
    many = bool(card and choices and card.get("needs_all"))

    def judge(said: object) -> str | None:
        picked = set(each(str)(said))
        if may_back_out and picked == {BACKING_OUT}:
            return Answer.BACK.value
        if card is None or not picked or not picked <= set(choices):
            return None
        answers = set(card["answers"])
        right = picked == answers if many else picked <= answers
        return (Answer.RIGHT if right else Answer.WRONG).value

    return Reply(name, options, typed=not choices, judge=judge, many=many)
