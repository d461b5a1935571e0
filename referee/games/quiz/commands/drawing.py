"""Drawing an attack's questions from the session's banks."""

from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING

from referee.core.call import Call
from referee.core.fields import stored, switch
from referee.core.sections import BANKS
from referee.core.values import plain
from referee.games.quiz.cards import Card
from referee.games.quiz.rules import Question

if TYPE_CHECKING:
    from random import Random

    from referee.banks.draw import Pool

DRAWN = stored("drawn", "the questions drawn", dict[str, Card])
PASSED = stored("passed", "the questions passed over", list[str])
OWN = switch("own_questions", "Ask your own questions this time, not the bank's")


class Deck:
    """The banks, less every question that the session has seen, in an undone event or not."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self.warnings: list[str] = []

    def domains(self) -> list[str]:
        return sorted({q.domain for q in self._pool.questions if q.domain}) if self._pool else []

    def draw(
        self, name: str, question: Question, domain: str | None, used: Collection[str]
    ) -> Card | None:
        """The same card for the same name. `used` holds this attack's questions so far."""
        pool = self._pool
        if pool is None:
            return None
        from referee.banks.draw import draw

        def fresh_card(rng: "Random") -> Card | None:
            drawn = draw(pool.questions, domain, question.tier, {*used, *self._seen()}, rng)
            if drawn is None:
                return None
            card: Card = plain({key: value for key, value in drawn._asdict().items() if value})
            return card

        card = self._call.once(name, fresh_card)
        # After going back, an earlier question may have taken this card and revealed its answer.
        while card and card["text"] in used:
            name += ", again"
            card = self._call.once(name, fresh_card)
        where = f"{domain or 'fresh'} question"
        if card is None:
            self._warn(f"The bank has no {where} left for {question.title}: ask your own.")
        elif (tier := card.get("tier", question.tier)) != question.tier:
            self._warn(f"No tier {question.tier} {where} is left, so this one is tier {tier}.")
        return card

    @cached_property
    def _pool(self) -> "Pool | None":
        call = self._call
        banks = BANKS.get(call.state)
        if call.value(OWN) or call.mode.replaying or not banks:
            return None
        from referee.banks.draw import pool

        found = pool(banks)
        for warning in found.warnings:
            self._warn(warning)
        return found

    def _seen(self) -> set[str]:
        seen: set[str] = set()
        for _, inputs in self._call.mode.past(True):
            seen.update(card["text"] for card in inputs.get(DRAWN.name, {}).values())
            seen.update(inputs.get(PASSED.name, ()))
        return seen

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)
