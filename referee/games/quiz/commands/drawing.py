"""Drawing questions from the session's banks, and carrying both over to the next night."""

from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING

from referee.banks.locations import STARTER, located, stored_name
from referee.core.fields import stored, switch
from referee.core.form import Form
from referee.core.names import counted
from referee.core.sections import BANKS
from referee.core.table import HandedOn, Handover
from referee.core.values import Data, plain
from referee.games.quiz.cards import Card
from referee.games.quiz.rules import SLOTS, Question
from referee.games.quiz.state import ASKED_BEFORE, CLASS_ABILITIES, OWN_CLASSES, QUIZ

if TYPE_CHECKING:
    from random import Random

    from referee.banks.question import BankQuestion


DRAWN = stored("drawn", "the questions drawn", dict[str, Card])
PASSED = stored("passed", "the questions passed over", list[str])
OWN = switch("own_questions", "Ask your own questions this time, not the bank's")


def questions_in(inputs: Data) -> list[str]:
    """The questions that an event passed over, and then those that it asked, in order."""
    drawn = inputs.get(DRAWN.name, {})
    return [*inputs.get(PASSED.name, ()), *(drawn[slot]["text"] for slot in SLOTS if slot in drawn)]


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
        """The same card for the same name. `used` holds this attack's questions so far."""
        pool = self._pool
        if pool is None:
            return None

        def fresh_card(rng: "Random") -> Card | None:
            return self._choose(pool, question.tier, domain, {*used, *self._seen()}, rng)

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
        self,
        pool: "list[BankQuestion]",
        tier: int,
        domain: str | None,
        seen: set[str],
        rng: "Random",
    ) -> Card | None:
        from referee.banks.draw import draw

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

    def _seen(self) -> set[str]:
        session = self._form.session
        recorded = {text for _, inputs in session.past(True) for text in questions_in(inputs)}
        return recorded.union(session.spent())

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)


def hand_on(handover: Handover) -> HandedOn:
    sections: dict[str, Data] = {}
    said = []
    if banks := BANKS.get(handover.state):
        sections[BANKS.name] = {_moved(name, handover): how for name, how in banks.items()}
        said.append(counted(len(banks), "bank"))
    if classes := OWN_CLASSES.get(handover.state):
        sections[OWN_CLASSES.name] = classes
        said.append(counted(len(classes), "class", "classes"))
    if abilities := CLASS_ABILITIES.get(handover.state):
        sections[CLASS_ABILITIES.name] = abilities
        if any(abilities.values()):
            said.append("the abilities that classes start with")
    if asked := _asked(handover):
        sections[ASKED_BEFORE.name] = {"questions": asked}
        said.append(f"{counted(len(asked), 'question')} already asked")
    game = QUIZ.get(handover.state)
    return HandedOn(sections, said, (game and game["order"]) or handover.attendees)


def _moved(bank: str, handover: Handover) -> str:
    """A bank's path as seen from the new night's folder."""
    if bank == STARTER:
        return bank
    return stored_name(located(bank, handover.folder), handover.new_folder)


def _asked(handover: Handover) -> list[str]:
    """Every question asked on any night, in the order in which each was last asked."""
    newest_first = [
        text for _, inputs in handover.past(True) for text in reversed(questions_in(inputs))
    ]
    newest_first += sorted(handover.spent)
    if earlier := ASKED_BEFORE.get(handover.state):
        newest_first += reversed(earlier["questions"])
    return list(reversed(dict.fromkeys(newest_first)))
