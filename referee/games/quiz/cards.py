"""A question as the table meets it: its card, what a seat may reply, and its answer revealed."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple, NotRequired, TypedDict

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
from referee.core.fields import Option, Reply, each
from referee.games.quiz.rules import Answer, Slot, title_of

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


class Asked(NamedTuple):
    """A question that was answered, as a result lists it."""

    slot: Slot
    tier: int
    domain: str | None
    player: str | None
    answer: Answer
    text: str | None
    said: str | None
    """What the player answered, if they sent it from their seat."""


def answer_to(card: Card, read_out: Mapping[str, str] = MappingProxyType({})) -> str:
    """A card's answers in one line. `read_out` gives any of them another wording."""
    between = ALL_OF if card.get("needs_all") else " / "
    return between.join(read_out.get(text, text) for text in card["answers"])


def _accepted(card: Card) -> str:
    return answer_to(card, lettered(card.get("choices", [])))


def unjudged(card: Card) -> list[Block]:
    """Everyone sees the question, and only the referee its answer."""
    face = QuestionCard(card["text"], card.get("choices", []), EVERYONE)
    answer = Paragraph(f"Answer: {_accepted(card)}", Style.ANSWER, 2)
    if not card.get("needs_all"):
        return [face, answer]
    several = "More than one answer is needed, and only the whole set is right."
    return [face, Paragraph(several, indent=2, audience=EVERYONE), answer]


def revealed(asked: Asked, card: Card | None) -> list[Judgement]:
    """A judged question's answer, for everyone. One that was backed out of has no judgement."""
    if asked.answer is Answer.BACK or not (card or asked.player):
        return []
    said = f' with "{shortened(asked.said)}"' if asked.said else ""
    who = f"{asked.player} was " if asked.player else ""
    text = f"{title_of(asked.slot)}: {who}{asked.answer}{said}."
    if card:
        text += f" The answer was: {_accepted(card)}"
    explanation = card.get("explanation", "") if card else ""
    return [Judgement(asked.answer is Answer.RIGHT, text, explanation, EVERYONE)]


def all_revealed(asked: Sequence[Asked], drawn: Mapping[str, Card]) -> list[Block]:
    """Every answer of a finished attack. Only the last has its question and its explanation."""
    *earlier, last = asked
    blocks: list[Block] = [
        judged._replace(explanation="")
        for one in earlier
        if one.slot in drawn
        for judged in revealed(one, drawn[one.slot])
    ]
    card = drawn.get(last.slot)
    ending = revealed(last, card)
    if card and ending:
        text = f"{title_of(last.slot)} asked: {card['text']}"
        blocks.append(QuestionCard(text, audience=EVERYONE))
    return [*blocks, *ending]


def in_full(asked: Asked, card: Card) -> str:
    """A question with its answer and what was said, for settling a dispute."""
    parts = [f"{title_of(asked.slot)} asked: {card['text']}"]
    if asked.answer is not Answer.BACK:
        parts.append(f"The answer was: {_accepted(card)}.")
        parts += [f'They said "{asked.said}".'] if asked.said else []
        parts.append(card.get("explanation", ""))
    return " ".join(parts).strip()


def reply_to(card: Card | None, name: str, *, may_back_out: bool) -> Reply:
    """A seat picks a choice, ticks several where all are needed, or types where there are none."""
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
