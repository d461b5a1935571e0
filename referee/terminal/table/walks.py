"""Carrying out a request at the guided table, one prompt at a time."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from rich.text import Text

from referee import games
from referee.core.command import Command
from referee.core.display import Block, Paragraph, Style, shortened
from referee.core.errors import Cancelled, RefereeError
from referee.core.fields import YES_NO, Option, Prompt, Takes
from referee.engine.requests import FrontEnd, Request, records
from referee.engine.secrecy import SEALED
from referee.engine.walkthrough import Done, Walkthrough
from referee.live.moments import open_stage
from referee.live.shared_walk import SharedWalk
from referee.session.corrections import numbered
from referee.session.finding import find_session
from referee.session.store import Session
from referee.terminal import grammar
from referee.terminal.drawing import output
from referee.terminal.input import keyboard, prompts
from referee.terminal.input.editor import Back, Surroundings
from referee.terminal.input.following import Following
from referee.terminal.input.prompts import PromptEditor
from referee.terminal.table.hints import with_keys
from referee.terminal.table.screens import AbovePrompt
from referee.terminal.table.state import TableState

_GLANCE_SECONDS = 0.1
_NEW_EVENTS_SHOWN = 5


def choose(
    table: TableState,
    text: str,
    options: Sequence[Option],
    intro: Sequence[Block] = (),
    takes: Takes = Takes.TEXT,
) -> Any:
    """One of the table's own questions, which belongs to no command."""
    prompt = Prompt("", text, str, options=options, takes=takes)
    try:
        return PromptEditor(prompt, AbovePrompt(table, [], intro)).run()
    except Back:
        raise Cancelled from None


def pause() -> None:
    keyboard.key(Text("Any key returns to the table.", "dim"))


def perform(table: TableState, request: Request, hint: str = "") -> None:
    own = request.options
    request = request._replace(options=grammar.merged(table.options, own))
    session = table.session
    if own.session or own.no_session:
        session = find_session(own.session, own.no_session)
    elif session and request.command.kind in ("undo", "redo"):
        request = request._replace(seen=_seen(table, session, request.command.kind))
    with output.progress() as progress, ExitStack() as stack:
        front_end = FrontEnd(table.catalog, progress=_interruptible(progress))
        walk = Walkthrough(front_end, session, request)
        if session and records(request, session):
            walk = stack.enter_context(SharedWalk(front_end, session, request))
        done = _Interview(table, walk, hint).run(walk.step())
    if session and done.result.opens_stage and not request.options.dry_run:
        open_stage(session, done)
    if request.options.json:
        output.show_json(done)
        pause()
    if request.command.kind in ("new", "recover") and not request.options.dry_run:
        table.open(Session(Path(done.result.data["file"])))
    if done.event and session is not table.session:
        table.show(done)
    else:
        table.finished(done)


def carry_on(table: TableState, walk: SharedWalk, hint: str = "") -> None:
    """Take up a walk-through that was begun elsewhere."""
    table.game = games.game_of(walk.request.command.kind) or table.game
    with walk:
        table.finished(_Interview(table, walk, hint).run(walk.current or walk.step()))


def _seen(table: TableState, session: Session, verb: str) -> int:
    """The last event, once the referee has been shown any that came from somewhere else.

    It is not enough that such an event was drawn: it may have come an instant before the key.
    """
    table.catch_up()
    history = session.history
    new = [event for event in history.events if event["n"] > table.own]
    group = history.to_undo() if verb == "undo" else history.to_redo()
    if new and group:
        intro = [Paragraph("Recorded on another screen:", Style.WARNING)]
        for event in new[-_NEW_EVENTS_SHOWN:]:
            intro.append(Paragraph(f"Event {event['n']}: {event['summary']}", indent=2))
        question = f"{verb.title()} {numbered(group)}, {shortened(group[0]['summary'])}?"
        if not choose(table, question, YES_NO[::-1], intro):
            raise Cancelled
    return history.last_number


def _interruptible(progress: Callable[[int, int], None]) -> Callable[[int, int], None]:
    """Long work reports its progress often, which is when to look for Ctrl-C."""
    looked = time.monotonic()

    def advance(done: int, total: int) -> None:
        nonlocal looked
        if time.monotonic() - looked > _GLANCE_SECONDS:
            keyboard.stop_at_ctrl_c()
            looked = time.monotonic()
        progress(done, total)

    return advance


class _Interview:
    """Puts a walk-through's prompts under the scoreboard, with the answers so far."""

    def __init__(self, table: TableState, walk: Walkthrough, hint: str) -> None:
        self._table, self._walk, self._hint = table, walk, hint
        self._answers: dict[str, Text] = {}
        self._question: PromptEditor | None = None
        """The question that was just answered, while it may have to be put again."""
        self._again = False

    def run(self, step: Prompt | Done) -> Done:
        return prompts.walk_through(self._walk, step, self._put, self._ask_again)

    def _put(self, prompt: Prompt) -> Any:
        while prompt.name in self._answers:  # the referee has gone back
            self._answers.popitem()
        question = self._question if self._again and self._question else self._new_question(prompt)
        self._question, self._again = None, False
        answer = question.run()
        self._question = question
        command = self._walk.request.command
        is_sealed = isinstance(command, Command) and prompt.name in [f.name for f in command.sealed]
        shown = SEALED if is_sealed and isinstance(answer, str) else answer
        self._answers[prompt.name] = prompts.answered(prompt, shown, output.console().width)
        return answer

    def _new_question(self, prompt: Prompt) -> PromptEditor:
        title = self._walk.request.command.kind.replace(".", " ")
        trail = [Text(title, "dim"), *self._answers.values()]
        if self._hint and not self._answers:
            trail.append(Text(self._hint, "yellow"))
        table = self._table
        around: Surroundings = AbovePrompt(table, trail, prompt.intro)
        if isinstance(self._walk, SharedWalk):
            around = Following(around, self._walk, prompt, table.session, table.hiding)
        menu = [option._replace(out=with_keys(table, option.out)) for option in prompt.options]
        return PromptEditor(prompt._replace(options=menu), around)

    def _ask_again(self, refusal: RefereeError) -> bool:
        """Typed words that the rules refuse stay on the line, to be corrected."""
        if self._question and self._question.buffer.text:
            self._question.refuse(with_keys(self._table, output.complaint(refusal).plain))
            self._again = True
        return self._again
