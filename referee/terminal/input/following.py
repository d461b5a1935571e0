"""An open prompt that other screens share: they may answer it first, or propose its answer."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from rich.text import Text

from referee.core.display import visible
from referee.core.errors import BadInput, EventsLost, Stale
from referee.core.fields import Prompt
from referee.core.names import counted
from referee.live import proposals, timers
from referee.live.open_prompts import OpenPrompt
from referee.live.shared_walk import SharedWalk
from referee.session.store import Session
from referee.terminal.input import keyboard
from referee.terminal.input.editor import Entered, Shortcut, Surroundings

_MOST_SHOWN = 640


class MovedOn(Exception):
    """Another screen has answered the open prompt."""


def _enter(answer: object) -> None:
    raise Entered(answer)


def proposed(lead: str, words: str) -> Text:
    """What a seat sent. If it would crowd out the prompt, it is cut, and says so."""
    line = Text.assemble((visible(f"{lead}: "), "yellow"), (visible(words[:_MOST_SHOWN]), "bold"))
    if rest := words[_MOST_SHOWN:].split():
        line.append(
            f"… and {counted(len(rest), 'more word')}: read it on the referee's page", "red"
        )
    return line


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
        self._at: OpenPrompt | None = None
        self._timer = ""

    def draw(self, wanted: int, least: int) -> int:
        return self._inner.draw(wanted, least)

    def news(self) -> list[Text]:
        at = self._at
        if not (at and at.sent):
            return [Text(self._timer, "bold yellow")] if self._timer else []
        verb = "answers" if self._prompt.reply else "proposes"
        return [
            proposed(f"{self._prompt.seat} {verb}{' late' if at.late else ''}", at.sent["words"])
        ]

    def caption(self) -> str:
        """A question's own timer takes the place of the round's."""
        return "" if self._timer else self._inner.caption()

    def shortcuts(self) -> Sequence[Shortcut]:
        shortcuts, at = list(self._inner.shortcuts()), self._at
        if not (at and at.sent):
            return shortcuts
        answer = proposals.proposed_answer(at)
        if answer is not None:
            label = "take it"
            if self._prompt.reply and not self._discreet:
                label += f" ({proposals.answer_in_words(self._prompt, answer)})"
            take = partial(_enter, answer)
            shortcuts.append(Shortcut(keyboard.TAB, take, label, "Tab", always=True))
        if self._session:
            decline = partial(self._ask_again, self._session, at, at.sent["id"])
            shortcuts.append(Shortcut("delete", decline, "send it back", "Del"))
        return shortcuts

    def changed(self) -> bool:
        before = self._at and self._at.sent, self._timer
        try:
            if self._walk.catch_up():
                raise MovedOn
            self._at = self._walk.open_prompt()
        except EventsLost:
            raise
        except BadInput:  # somebody is mending the file by hand, and may be done by the answer
            return False
        self._timer = timers.in_words(self._at.timer if self._at else None)
        return (self._at and self._at.sent, self._timer) != before or self._inner.changed()

    def _ask_again(self, session: Session, at: OpenPrompt, id: str) -> None:
        self._at = None
        with suppress(Stale):
            proposals.ask_again(session, at, id)
