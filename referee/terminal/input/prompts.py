"""Putting a prompt to the referee. A menu takes one key, and Esc always goes back a step."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from rich.text import Text

from referee.core.display import Heading, shortened, visible
from referee.core.errors import BadInput, Cancelled, EventsLost, Stale
from referee.core.fields import Prompt
from referee.core.values import as_words, counted
from referee.engine.walkthrough import Done, Walkthrough
from referee.live import notices, proposals
from referee.live.shared_walk import OpenPrompt, SharedWalk
from referee.session.store import Session
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import Layout, clipped
from referee.terminal.input import keyboard, menus
from referee.terminal.input.editor import (
    Back,
    Editor,
    Entered,
    Offered,
    Shortcut,
    Surroundings,
    as_asked,
    leave,
)

_MOST_SHOWN = 640


def proposed(lead: str, words: str) -> Text:
    """What a seat sent. If it would crowd out the prompt, it is cut, and says so."""
    line = Text.assemble((visible(f"{lead}: "), "yellow"), (visible(words[:_MOST_SHOWN]), "bold"))
    if rest := words[_MOST_SHOWN:].split():
        line.append(
            f"… and {counted(len(rest), 'more word')}: read it on the referee's page", "red"
        )
    return line


@dataclass
class Following(Surroundings):
    """Adds what other screens do to the surroundings that the prompt would have had anyway."""

    inner: Surroundings
    walk: SharedWalk
    prompt: Prompt
    session: Session | None = None
    """With this, a proposal can also be sent back to its seat."""
    discreet: bool = False
    """Whether to leave out that a proposed answer is right or wrong."""
    _at: OpenPrompt | None = None
    _timer: str = ""

    def draw(self, wanted: int, least: int) -> int:
        rows = self.inner.draw(wanted, least)
        self.caption = "" if self._timer else self.inner.caption  # one timer is enough
        return rows

    def shortcuts(self) -> list[Shortcut]:
        shortcuts, at = self.inner.shortcuts(), self._at
        if not (at and at.sent):
            return shortcuts
        answer = proposals.proposed_answer(at)
        if answer is not None:
            label = "take it"
            if self.prompt.reply and not self.discreet:
                label += f" ({proposals.answer_in_words(self.prompt, answer)})"
            take = partial(leave, Entered(answer))
            shortcuts.append(Shortcut(keyboard.TAB, take, label, "Tab", always=True))
        if self.session:
            decline = partial(self._send_back, self.session, at, at.sent["id"])
            shortcuts.append(Shortcut("delete", decline, "send it back", "Del"))
        return shortcuts

    def changed(self) -> bool:
        before = self._at and self._at.sent, self._timer
        try:
            if self.walk.catch_up():
                raise Stale("That question has been answered on another screen.")
            self._at = self.walk.open_prompt()
        except (EventsLost, Stale):
            raise
        except BadInput:  # somebody is mending the file by hand, and may be done by the answer
            return False
        self._timer = notices.in_words(self._at.timer if self._at else None)
        return (self._at and self._at.sent, self._timer) != before or self.inner.changed()

    def news(self) -> list[Text]:
        at = self._at
        if not (at and at.sent):
            return [Text(self._timer, "bold yellow")] if self._timer else []
        verb = "answers" if self.prompt.reply else "proposes"
        return [
            proposed(f"{self.prompt.seat} {verb}{' late' if at.late else ''}", at.sent["words"])
        ]

    def _send_back(self, session: Session, at: OpenPrompt, id: str) -> None:
        self._at = None
        with suppress(Stale):
            proposals.ask_again(session, at, id)


def answered(prompt: Prompt, answer: Any, width: int) -> Text:
    """A prompt and its answer in one line, to stay on the screen."""
    chosen = answer if prompt.many and prompt.options else [answer]
    labels = [menus.label(option) for option in prompt.options if option.value in chosen]
    words = ", ".join(labels) or visible(as_words(answer)) or "none"
    question = shortened(as_asked(prompt), max(width - len(words) - 4, width // 2))
    return clipped(Text.assemble((f"  {question} ", "dim"), words), width)


def ask(prompt: Prompt, walk: Walkthrough | None = None) -> Any:
    """Ask on the command line, below whatever has been printed so far."""
    layout, around = Layout(), Surroundings()
    if prompt.intro and isinstance(prompt.intro[0], Heading):
        output.write("\n")
    output.print_lines(layout.blocks(prompt.intro))
    if isinstance(walk, SharedWalk):
        around = Following(around, walk, prompt)
    try:
        answer = Editor(prompt, around).run()
    except (KeyboardInterrupt, EOFError):
        raise Cancelled from None
    output.print_lines([answered(prompt, answer, layout.width)])
    return answer


def walk_through(
    walk: Walkthrough, step: Prompt | Done, put: Callable[[Prompt], Any] | None = None
) -> Done:
    """Put each prompt to the referee, from this step until it is done or the rules refuse."""
    while isinstance(step, Prompt):
        try:
            step = _next_step(walk, step, put or partial(ask, walk=walk))
        except Stale:
            if walk.current is None or walk.current is step:
                raise
            step = walk.current  # another screen answered first
    return step


def _next_step(walk: Walkthrough, prompt: Prompt, put: Callable[[Prompt], Any]) -> Prompt | Done:
    try:
        return walk.answer(put(prompt))
    except Back:
        return walk.back()
    except Offered as offered:
        return walk.take_offer(*offered.args)
