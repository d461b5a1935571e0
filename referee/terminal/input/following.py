"""An open prompt that other screens share: they may answer it first, or propose its answer."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from rich.text import Text

from referee.core.display import visible
from referee.core.errors import BadInput, EventsLost, Stale
from referee.core.fields import Prompt
from referee.live import proposals
from referee.live.noticeboard import Proposal
from referee.live.shared_walk import SharedWalk
from referee.session.store import Session
from referee.terminal.input import keyboard
from referee.terminal.input.editor import Entered, Shortcut, Surroundings


class MovedOn(Exception):
    """Another screen has answered the open prompt."""


def _enter(answer: object) -> None:
    raise Entered(answer)


def proposed(proposal: Proposal, verb: str) -> Text:
    said = Text(visible(proposal["words"]), "bold")
    return Text.assemble((visible(f"{proposal['seat']} {verb}: "), "yellow"), said)


class Following(Surroundings):
    """Adds what other screens do to the surroundings that the prompt would have had anyway."""

    def __init__(
        self,
        inner: Surroundings,
        walk: SharedWalk,
        prompt: Prompt,
        session: Session | None = None,
        discreet: bool = False,
    ) -> None:
        """With the `session`, a proposal can also be sent back to its seat.

        If `discreet`, the screen does not say whether a proposed answer is right.
        """
        self._inner, self._walk, self._prompt, self._discreet = inner, walk, prompt, discreet
        self._session = session
        self._proposal: Proposal | None = None
        self._timer = ""

    def draw(self, wanted: int, least: int) -> int:
        return self._inner.draw(wanted, least)

    def news(self) -> list[Text]:
        verb = "answers" if self._prompt.reply else "proposes"
        if self._proposal:
            return [proposed(self._proposal, verb)]
        return [Text(self._timer, "bold yellow")] if self._timer else []

    def shortcuts(self) -> Sequence[Shortcut]:
        shortcuts = list(self._inner.shortcuts())
        if self._proposal is None:
            return shortcuts
        answer = proposals.proposed_answer(self._prompt, self._proposal)
        if answer is not None:
            label = "take it"
            if self._prompt.reply and not self._discreet:
                label += f" ({proposals.answer_in_words(self._prompt, answer)})"
            take = partial(_enter, answer)
            shortcuts.append(Shortcut(keyboard.TAB, take, label, "Tab", always=True))
        if self._session:
            decline = partial(self._decline, self._session, self._proposal["id"])
            shortcuts.append(Shortcut("delete", decline, "send it back", "Del"))
        return shortcuts

    def changed(self) -> bool:
        before = self._proposal, self._timer
        try:
            if self._walk.catch_up():
                raise MovedOn
        except EventsLost:
            raise
        except BadInput:  # somebody is mending the file by hand, and may be done by the answer
            return False
        self._proposal, self._timer = self._walk.proposal(), self._walk.timer()
        return (self._proposal, self._timer) != before or self._inner.changed()

    def _decline(self, session: Session, id: str) -> None:
        self._proposal = None
        with suppress(Stale):
            proposals.decline(session, id)
