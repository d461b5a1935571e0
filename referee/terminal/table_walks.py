"""Carrying out a request at the guided table, one prompt at a time."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from rich.text import Text

from referee.core.display import Block, Paragraph, Style, shortened
from referee.core.errors import BadInput, Cancelled, EventsLost, NotAllowed, Stale
from referee.core.fields import YES_NO, Option, Prompt, Takes
from referee.engine.requests import FrontEnd, Request
from referee.engine.spelling import titled
from referee.engine.walkthrough import Done, Walkthrough
from referee.session.finding import find_session
from referee.session.store import Session
from referee.terminal import grammar, keyboard, output, prompts
from referee.terminal.editor import Back
from referee.terminal.prompts import Offered, Question
from referee.terminal.table_screens import AbovePrompt
from referee.terminal.table_state import TableState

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
        return Question(prompt, AbovePrompt(table, [], intro)).run()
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
    with output.progress() as progress:
        front_end = FrontEnd(table.catalog, progress=_interruptible(progress))
        done = _walk(table, Walkthrough(front_end, session, request), hint)
    if request.options.json:
        output.show_json(done)
        pause()
    if request.command.kind in ("new", "recover") and not request.options.dry_run:
        table.open(Session(Path(done.result.data["file"])))
    table.finished(done)


def _seen(table: TableState, session: Session, verb: str) -> int:
    """The last event, once the referee has been shown any that came from somewhere else.

    It is not enough that such an event was drawn: it may have come an instant before the key.
    """
    table.catch_up()
    history = session.history
    new = [event for event in history.events if event["n"] > table.own]
    stack = history.done if verb == "undo" else history.undone
    if new and stack:
        intro = [Paragraph("Recorded on another screen:", Style.WARNING)]
        for event in new[-_NEW_EVENTS_SHOWN:]:
            intro.append(Paragraph(f"Event {event['n']}: {event['summary']}", indent=2))
        question = f"{verb.title()} event {stack[-1]['n']}, {shortened(stack[-1]['summary'])}?"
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


def _walk(table: TableState, walk: Walkthrough, hint: str) -> Done:
    width = output.console().width
    title = Text(shortened(titled(walk.request.command), width), "dim")
    answers: list[Text | None] = []
    """A line for each step so far. Taking up an offer is a step with nothing to show."""
    step = walk.step()
    while isinstance(step, Prompt):
        trail = [title, *filter(None, answers)]
        if hint and not answers:
            trail.append(Text(hint, "dim"))
        question = Question(step, AbovePrompt(table, trail, step.intro))
        try:
            step = _answered(walk, step, question, answers)
        except Back:
            step = walk.back()
            del answers[-1:]
        except Offered as offered:
            step = walk.take_offer(offered.name)
            answers.append(None)
    return step


def _answered(
    walk: Walkthrough, prompt: Prompt, question: Question, answers: list[Text | None]
) -> Prompt | Done:
    """The step after this prompt. Typed words that the rules refuse stay, to be corrected."""
    while True:
        answer = question.run()
        try:
            step = walk.answer(answer)
        except (EventsLost, Stale):
            raise
        except (BadInput, NotAllowed) as refusal:
            if not question.buffer.text:
                raise
            question.refuse(str(output.complaint(refusal)))
        else:
            answers.append(prompts.answered(prompt, answer, output.console().width))
            return step
