"""A question as the table meets it: its card, what a seat may reply, and its answer revealed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, NotRequired

from typing_extensions import TypedDict

from referee.core.audience import EVERYONE
from referee.core.display import Block, Paragraph, QuestionCard, Style, lettered, shortened
from referee.core.fields import Option, Reply
from referee.games.quiz.rules import Answer, Slot, title_of

BACKING_OUT = "(backs out)"
"""What a seat sends to back out. The plain word could be the answer to a question."""


class Card(TypedDict):
    """A question from a bank, as an event keeps it."""

    text: str
    answers: list[str]
    choices: NotRequired[list[str]]
    domain: NotRequired[str]
    tier: NotRequired[int]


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


def _accepted(card: Card) -> str:
    read_out = lettered(card.get("choices", []))
    return " / ".join(read_out.get(text, text) for text in card["answers"])


def unjudged(card: Card) -> list[Block]:
    """Everyone sees the question, and only the referee its answer."""
    face = QuestionCard(card["text"], card.get("choices", []), EVERYONE)
    return [face, Paragraph(f"Answer: {_accepted(card)}", Style.ANSWER, 2)]


def revealed(asked: Asked, card: Card | None) -> list[Block]:
    """A judged question's answer, for everyone. One that was backed out of has no judgement."""
    if card is None or asked.answer is Answer.BACK:
        return []
    said = f' with "{shortened(asked.said)}"' if asked.said else ""
    who = f"{asked.player} was " if asked.player else ""
    text = f"{title_of(asked.slot)}: {who}{asked.answer}{said}. The answer was: {_accepted(card)}"
    return [Paragraph(text, Style.ANSWER, audience=EVERYONE)]


def all_revealed(asked: Sequence[Asked], drawn: Mapping[str, Card]) -> list[Block]:
    """Every answer of a finished attack, the last of them under its question."""
    *earlier, last = asked
    blocks = [block for each in earlier for block in revealed(each, drawn.get(each.slot))]
    if ending := revealed(last, drawn.get(last.slot)):
        text = f"{title_of(last.slot)} asked: {drawn[last.slot]['text']}"
        blocks += [QuestionCard(text, audience=EVERYONE), *ending]
    return blocks


def reply_to(card: Card | None, name: str, *, may_back_out: bool) -> Reply:
    """A seat picks one of the choices, or types its answer where there are none."""
    choices = card.get("choices", []) if card else []
    options = [Option(text, label) for text, label in lettered(choices).items()]
    if may_back_out:
        options.append(Option(BACKING_OUT, "Back out, for free"))

    def judge(said: object) -> str | None:
        if may_back_out and said == BACKING_OUT:
            return Answer.BACK.value
        if card is None or said not in choices:
            return None
        return (Answer.RIGHT if said in card["answers"] else Answer.WRONG).value

    return Reply(name, options, typed=not choices, judge=judge)
