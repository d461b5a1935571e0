"""Carrying out a request at the guided table, be it the referee's own or a phone's."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rich.text import Text

from referee import games
from referee.core.command import Command
from referee.core.display import Block, Paragraph, Style, shortened, visible
from referee.core.errors import Cancelled, RefereeError
from referee.core.fields import YES_NO, Option, Prompt, Takes
from referee.core.names import listed
from referee.engine.requests import FrontEnd, Request, records
from referee.engine.secrecy import SEALED
from referee.engine.walkthrough import Done, Walkthrough
from referee.live import phones, proposals
from referee.live.noticeboard import Noticeboard
from referee.live.shared_walk import OpenPrompt, SharedWalk
from referee.live.snapshot import Snapshot, open_stage, take_snapshot, tidy
from referee.session.corrections import numbered
from referee.session.finding import find_session
from referee.session.store import Session
from referee.terminal import grammar
from referee.terminal.drawing import output
from referee.terminal.input import keyboard, prompts
from referee.terminal.input.editor import Surroundings
from referee.terminal.input.prompts import Following, PromptEditor, proposed
from referee.terminal.table import screens
from referee.terminal.table.keys import with_keys
from referee.terminal.table.screens import AbovePrompt, wrapped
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
    return PromptEditor(prompt, AbovePrompt(table, [], intro)).run()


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


class Waiting(NamedTuple):
    lines: list[Text]
    take: Callable[[], object]
    drop: Callable[[], object]


def _snapshot(table: TableState) -> Snapshot | None:
    """None unless something is waiting, which on most nights nothing ever is."""
    if table.session is None or table.options.dry_run:
        return None
    notices = Noticeboard(table.session).read()
    if notices["phones"] or notices["walks"] or notices["proposals"] or "news" in notices:
        return take_snapshot(table.catalog, table.session)
    return None


def left_open(table: TableState) -> SharedWalk | None:
    """The walk-through that another screen moved last, or that a crash left behind."""
    now = _snapshot(table)
    return (
        _resumed(table, table.session, now.prompts[0])
        if table.session and now and now.prompts
        else None
    )


def _resumed(table: TableState, session: Session, at: OpenPrompt) -> SharedWalk:
    return SharedWalk.resumed(FrontEnd(table.catalog), session, at)


def waiting(table: TableState) -> Waiting | None:
    """The one thing that Tab would take up now."""
    session, now = table.session, _snapshot(table)
    if session is None or now is None:
        return None
    found = (
        kind(table, session, now)
        for kind in (_proposal, _seat_request, _open_walk, _news, _latecomer)
    )
    return next(filter(None, found), None)


def _lines(line: Text, take: str, drop: str) -> list[Text]:
    return wrapped(line) + screens.key_lines([{"Tab": take, "Del": drop}])


def _proposal(table: TableState, session: Session, now: Snapshot) -> Waiting | None:
    if not now.notices["proposals"]:
        return None
    first, *others = now.notices["proposals"]
    is_sealed = games.seals(first["kind"])
    line = proposed(
        f"{now.sender_of(first['seat'])} proposes", "a sealed plan" if is_sealed else first["words"]
    )
    if others:
        line.append(f"  ({len(others)} more waiting)", "dim")

    def take() -> None:
        taken = proposals.take_request(FrontEnd(table.catalog), session, first["id"])
        if isinstance(taken, SharedWalk):
            carry_on(table, taken)
        else:
            table.finished(taken)

    drop = partial(proposals.decline, session, first["id"])
    return Waiting(_lines(line, "take it", "turn it down"), take, drop)


def _seat_request(table: TableState, session: Session, now: Snapshot) -> Waiting | None:
    if not (requests := phones.asking(now.notices, now.seats)):
        return None
    token, seat = next(iter(requests.items()))

    def rule(admit: bool) -> None:
        with Noticeboard(session).changing() as notices:
            phones.rule_on_request(notices, token, seat.id, now.seats, admit)

    who = phones.label(now.notices["phones"][token])
    line = Text(visible(f"{who} asks to sit as {now.title_of(seat.key)}."), "yellow")
    return Waiting(_lines(line, "let them in", "refuse"), partial(rule, True), partial(rule, False))


def _open_walk(table: TableState, session: Session, now: Snapshot) -> Waiting | None:
    if not now.prompts:
        return None
    at = now.prompts[0]
    words = at.request.command.kind.replace(".", " ")
    return Waiting(
        _lines(
            Text(visible(f"`{words}` is open at: {shortened(at.prompt.text)}"), "yellow"),
            "answer it here",
            "drop it",
        ),
        lambda: carry_on(table, _resumed(table, session, at)),
        lambda: _resumed(table, session, at).close(),
    )


def _news(table: TableState, session: Session, now: Snapshot) -> Waiting | None:
    if "news" not in now.notices:
        return None
    put_away = partial(tidy, table.catalog, session, told=now.notices["news"])
    lines = wrapped(Text(visible(now.notices["news"]), "yellow"))
    return Waiting(lines + screens.key_lines([{"Tab": "got it"}]), put_away, put_away)


def _latecomer(table: TableState, session: Session, now: Snapshot) -> Waiting | None:
    names = phones.latecomers(now.notices, now.seats) if now.under_way else []
    if not names:
        return None
    line = Text(visible(f"Joined, with no seat: {listed(names)}"), "yellow")
    return Waiting(wrapped(line)[:1], lambda: None, lambda: None)
