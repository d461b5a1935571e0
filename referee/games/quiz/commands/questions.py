"""Getting each answer: from --answers, from the log, or by putting a question to the table."""

import re
from collections.abc import Sequence
from itertools import count

from referee.core import values
from referee.core.display import Block, Grid, Paragraph, Style
from referee.core.errors import BadInput
from referee.core.fields import Field, Option, Syntax, each, stored
from referee.core.names import counted
from referee.games.quiz import cards
from referee.games.quiz.cards import Asked, Card
from referee.games.quiz.commands import hexes, intros, offers
from referee.games.quiz.commands.drawing import DRAWN, OWN, PASSED, Deck
from referee.games.quiz.participants import Lineup
from referee.games.quiz.rules import DIFFICULTIES, SLOTS, Answer, Attack, Question

_WORDS = {
    **dict.fromkeys(("right", "r", "yes", "y", "correct"), Answer.RIGHT),
    **dict.fromkeys(("wrong", "w", "no", "n"), Answer.WRONG),
    **dict.fromkeys(("back", "b"), Answer.BACK),
}
_ANOTHER, _OWN = "another", "own"
_OWN_ATTEMPT = -1
"""Names the prompt for the referee's own question apart from those for drawn ones."""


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
SAID = stored("said", "what the players answered", dict[str, str])
FIELDS = (ANSWERS, DRAWN, PASSED, SAID, OWN)


class Asker:
    """The rule's `ask`. It draws the questions; the rule never does."""

    def __init__(
        self, lineup: Lineup, attack: Attack, toggles: Sequence[offers.Toggle] = ()
    ) -> None:
        call = lineup.call
        self.call, self.lineup, self.attack, self._toggles = call, lineup, attack, toggles
        self._given: list[Answer] | dict[str, Answer] = []
        if call.gave(ANSWERS):
            self._given = call.value(ANSWERS) or []
        self._drawn_before = call.earlier(DRAWN) or {}
        self._said_before = call.earlier(SAID) or {}
        self._passed = list(call.earlier(PASSED) or ())
        self._drawn: dict[str, Card] = {}
        self.deck = Deck(call)
        self.asked: list[Asked] = []

    def __call__(self, question: Question) -> Answer:
        slot, domain, known = question.slot, self._domain(question), self._known(question)
        card = None if self.call.value(OWN) else self._drawn_before.get(slot)
        for attempt in count():
            name = _attempt_name(question, domain, attempt)
            if card is None:
                used = [*self._passed, *(drawn["text"] for drawn in self._drawn.values())]
                card = self.deck.draw(name, question, domain, used)
            judged = known or self._put(name, question, domain, card)
            if card and judged in (_ANOTHER, _OWN):
                self._passed.append(card["text"])
                card = None
            if judged == _OWN:
                name = _attempt_name(question, domain, _OWN_ATTEMPT)
                judged = self._put(name, question, domain, None)
            if judged != _ANOTHER:
                break
        answer, player = Answer(judged), self.lineup.side(question.by).player
        if card:
            self._drawn[slot] = card
        text = card["text"] if card else None
        said = None if answer is Answer.BACK else self._said(name, slot, card)
        self.asked.append(Asked(slot, question.tier, domain, player, answer, text, said))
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
        if said := {asked.slot: asked.said for asked in self.asked if asked.said}:
            self.call.keep(SAID, said)

    def blocks(self) -> list[Block]:
        """The answers for everyone, after the questions that --answers kept from any prompt."""
        blocks = cards.all_revealed(self.asked, self._drawn)
        if not self._given:
            return cards.explaining_the_last(blocks)
        unseen = self.asked[: len(self._given)]
        if self.asked[-1].answer is not Answer.BACK:  # the last is shown above its answer
            unseen = unseen[: len(self.asked) - 1]
        rows = [(asked.slot, asked.text) for asked in unseen if asked.text]
        if rows and not self.call.mode.replaying:
            blocks.insert(0, Grid((), rows, "Drawn from the bank (--own-questions draws none)"))
        return blocks

    def _said(self, name: str, slot: str, card: Card | None) -> str | None:
        """What the seat sent. A correction keeps it for as long as the question is the same."""
        said = self.call.value(_reply_field(name))
        if said and said != cards.BACKING_OUT:
            return said
        return self._said_before.get(slot) if card == self._drawn_before.get(slot) else None

    def _known(self, question: Question) -> Answer | None:
        if isinstance(self._given, dict):
            return self._given.get(question.slot)
        position = len(self.asked)
        return self._given[position] if position < len(self._given) else None

    def _domain(self, question: Question) -> str | None:
        if question.domain != "hex":
            return self.lineup.side(question.domain).domain
        usual = DIFFICULTIES[self.attack.difficulty].tier
        return hexes.domain(self.lineup, usual, self.deck.domains(), lambda: self._so_far(question))

    def _put(self, name: str, question: Question, domain: str | None, card: Card | None) -> str:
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
        call, seat = self.call, self.lineup.side(question.by).player
        reply = cards.reply_to(card, _reply_field(name).name, may_back_out=question.may_back_out)
        with offers.offering_a_shift(self.lineup, question), offers.offering(call, self._toggles):
            return call.ask(
                Field(name, f"{question.title}:", str, Syntax.PASSING),
                options=options,
                intro=lambda: self._intro(question, domain, card),
                suggested=call.corrected(ANSWERS, {}).get(question.slot),
                needs=needs,
                seat=seat,
                reply=reply if seat else None,
            )

    def _so_far(self, question: Question) -> list[Block]:
        """Where the attack stands, with the answer to the question that was judged last."""
        blocks = intros.opening(self.lineup, self.attack, question)
        for last in self.asked[-1:]:
            card = self._drawn.get(last.slot)
            blocks += cards.revealed(last, card)
            if card:
                self.call.spend(card["text"])
        return blocks

    def _intro(self, question: Question, domain: str | None, card: Card | None) -> list[Block]:
        blocks = self._so_far(question) + intros.stakes(self.lineup, self.attack, question, domain)
        blocks += [Paragraph(warning, Style.WARNING) for warning in self.deck.warnings]
        if card:
            blocks += cards.unjudged(card)
        return blocks


def _attempt_name(question: Question, domain: str | None, attempt: int) -> str:
    """The name of a draw and of its prompt. A new domain or tier means a new question."""
    return f"{question.slot} question in {domain} at {question.tier}, try {attempt}"


def _read_reply(raw: object) -> str:
    """A seat that ticks several choices sends a list."""
    return cards.ALL_OF.join(each(values.note)(raw))


def _reply_field(prompt_name: str) -> Field[str]:
    return Field(f"reply to {prompt_name}", "What was answered", _read_reply, Syntax.PASSING)
