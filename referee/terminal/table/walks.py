"""Carrying out a request at the guided table, be it the referee's own or a phone's."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rich.text import Text

from referee import games
from referee.core.command import Command
from referee.core.display import Paragraph, Style, shortened, visible
from referee.core.errors import BadInput, Cancelled, EventsLost, NotAllowed, Stale
from referee.core.fields import Prompt
from referee.core.values import listed
from referee.engine.requests import FrontEnd, Request, records
from referee.engine.secrecy import SEALED
from referee.engine.walkthrough import Done, Walkthrough
from referee.live import phones, proposals
from referee.live.noticeboard import Noticeboard
from referee.live.shared_walk import OpenPrompt, SharedWalk
from referee.live.snapshot import Snapshot, open_stage, take_snapshot, tidy
from referee.session.finding import find_session
from referee.session.history import numbered
from referee.session.store import Session
from referee.terminal import grammar
from referee.terminal.drawing import output, results
from referee.terminal.drawing.layout import Layout
from referee.terminal.input import keyboard, prompts
from referee.terminal.input.editor import Editor, Surroundings
from referee.terminal.table import screens
from referee.terminal.table.keys import with_keys
from referee.terminal.table.state import TableState

_NEW_EVENTS_SHOWN = 5


def perform(table: TableState, request: Request, hint: str = "") -> None:
    own = request.options
    request = request._replace(options=grammar.merged(table.options, own))
    session = table.session
    if own.session or own.no_session:
        session = find_session(own.session, own.no_session)
    elif session and request.command.kind in ("undo", "redo"):
        request = request._replace(seen=_seen(table, session, request.command.kind))
    with output.progress() as progress, ExitStack() as stack:
        front_end = FrontEnd(table.catalog, progress=keyboard.interruptible(progress))
        walk = Walkthrough(front_end, session, request)
        if session and records(request, session):
            walk = stack.enter_context(SharedWalk(front_end, session, request))
        done = _Interview(table, walk, hint).run()
    if session and done.result.opens_stage and not request.options.dry_run:
        open_stage(session, done)
    if request.options.json:
        results.show(table.catalog, request, done)
        screens.pause()
    if request.command.kind in ("new", "recover") and not request.options.dry_run:
        table.open(Session(Path(done.result.data["file"])))
    if done.event and session is not table.session:
        table.show(done)
    else:
        table.finished(done)


def _carry_on(table: TableState, walk: SharedWalk, hint: str = "") -> None:
    """Take up a walk-through that was begun elsewhere."""
    table.game = games.game_of(walk.request.command.kind) or table.game
    with walk:
        table.finished(_Interview(table, walk, hint).run())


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
        if not screens.confirmed(table, question, intro):
            raise Cancelled
    return history.last_number


class _Interview:
    """Puts a walk-through's prompts under the scoreboard, with the answers so far."""

    def __init__(self, table: TableState, walk: Walkthrough, hint: str) -> None:
        self._table, self._walk, self._hint = table, walk, hint
        self._reword = partial(with_keys, table, first="Ctrl-C then ")
        self._answers: dict[str, Text] = {}
        self._answered: Editor | None = None
        """The question that was just answered. If it has been given an error, it is put again."""

    def run(self) -> Done:
        """Go to the end. Typed words that the rules refuse stay on the line, to be corrected."""
        while True:
            step = self._walk.current or self._walk.step()
            try:
                return prompts.walk_through(self._walk, step, self._put)
            except (EventsLost, Stale):
                raise
            except (BadInput, NotAllowed) as refusal:
                if not (self._answered and self._answered.buffer.text):
                    raise
                self._answered.refuse(output.complaint(refusal, self._reword).plain)

    def _put(self, prompt: Prompt) -> Any:
        while prompt.name in self._answers:  # the referee has gone back
            self._answers.popitem()
        last, self._answered = self._answered, None
        question = last if last and last.error else self._new_question(prompt)
        answer = question.run()
        self._answered = question
        command = self._walk.request.command
        is_sealed = isinstance(command, Command) and prompt.name in [f.name for f in command.sealed]
        shown = SEALED if is_sealed and isinstance(answer, str) else answer
        self._answers[prompt.name] = prompts.answered(prompt, shown, Layout().columns)
        return answer

    def _new_question(self, prompt: Prompt) -> Editor:
        table, title = self._table, self._walk.request.command.kind.replace(".", " ")
        trail = [Text(title, "dim"), *self._answers.values()]
        if self._hint and not self._answers:
            trail.append(Text(self._hint, "yellow"))
        around: Surroundings = screens.AbovePrompt(table, prompt, trail)
        if isinstance(self._walk, SharedWalk):
            around = prompts.Following(around, self._walk, prompt, table.session, table.hiding)
        menu = [option._replace(out=with_keys(table, option.out)) for option in prompt.options]
        return Editor(prompt._replace(options=menu), around, reword=self._reword)


def _snapshot(table: TableState) -> Snapshot | None:
    """None unless something is waiting, which on most nights nothing ever is."""
    if table.session is None or table.options.dry_run:
        return None
    notices = Noticeboard(table.session).read()
    if notices["phones"] or notices["walks"] or notices["proposals"] or "news" in notices:
        return take_snapshot(table.catalog, table.session)
    return None


def resume_walk(table: TableState) -> None:
    """Take up the walk-through that another screen moved last, or that a crash left behind."""
    now = _snapshot(table)
    if table.session and now and now.prompts:
        walk = SharedWalk.resumed(FrontEnd(table.catalog), table.session, now.prompts[0])
        _carry_on(table, walk, "This was left open. Ctrl-C drops it.")


class Pending(NamedTuple):
    """Something that waits for the referee. Tab takes it up, and Delete turns it away."""

    lines: list[Text]
    take: Callable[[], object] = lambda: None
    drop: Callable[[], object] = lambda: None


def waiting(table: TableState) -> Pending:
    """The first thing that is waiting. If there is none, it has no lines and does nothing."""
    session, now = table.session, _snapshot(table)
    if session is None or now is None:
        return Pending([])
    if now.notices["proposals"]:
        return _proposal(table, session, now)
    if requests := phones.asking(now.notices, now.seats):
        return _seat_request(session, now, *next(iter(requests.items())))
    if now.prompts:
        return _open_walk(table, session, now.prompts[0])
    if "news" in now.notices:
        put_away = partial(tidy, table.catalog, session, told=now.notices["news"])
        return Pending(_lines(now.notices["news"], Tab="got it"), put_away, put_away)
    names = phones.latecomers(now.notices, now.seats) if now.under_way else []
    return Pending(_lines(f"Joined, with no seat: {listed(names)}")[:1] if names else [])


def _lines(words: str | Text, **keys: str) -> list[Text]:
    line = Text(visible(words), "yellow") if isinstance(words, str) else words
    return Layout().wrapped(line) + Layout().keys(keys)


def _proposal(table: TableState, session: Session, now: Snapshot) -> Pending:
    first, *others = now.notices["proposals"]
    words = "a sealed plan" if games.seals(first["kind"]) else first["words"]
    line = prompts.proposed(f"{now.sender_of(first['seat'])} proposes", words)
    if others:
        line.append(f"  ({len(others)} more waiting)", "dim")

    def take() -> None:
        taken = proposals.take_request(FrontEnd(table.catalog), session, first["id"])
        if isinstance(taken, SharedWalk):
            _carry_on(table, taken)
        else:
            table.finished(taken)

    drop = partial(proposals.decline, session, first["id"])
    return Pending(_lines(line, Tab="take it", Del="turn it down"), take, drop)


def _seat_request(session: Session, now: Snapshot, token: str, seat: phones.Seat) -> Pending:
    def rule(admit: bool) -> None:
        with Noticeboard(session).changing() as notices:
            phones.rule_on_request(notices, token, seat.id, now.seats, admit)

    who = phones.label(now.notices["phones"][token])
    lines = _lines(
        f"{who} asks to sit as {now.title_of(seat.key)}.", Tab="let them in", Del="refuse"
    )
    return Pending(lines, partial(rule, True), partial(rule, False))


def _open_walk(table: TableState, session: Session, at: OpenPrompt) -> Pending:
    resumed = partial(SharedWalk.resumed, FrontEnd(table.catalog), session, at)
    words = f"`{at.request.command.kind.replace('.', ' ')}` is open at: {shortened(at.prompt.text)}"
    lines = _lines(words, Tab="answer it here", Del="drop it")
    return Pending(lines, lambda: _carry_on(table, resumed()), lambda: resumed().close())
