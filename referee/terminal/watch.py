"""`watch`: what the players may see, kept up to date in a terminal."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from rich.text import Text

from referee.commands.status import scoreboard
from referee.core.display import Block, Heading, Paragraph, Style, seen_by, without_asides
from referee.core.errors import EventsLost, RefereeError
from referee.core.result import Result
from referee.engine.checks import blaming
from referee.engine.requests import Catalog
from referee.live import timers
from referee.live.noticeboard import Noticeboard
from referee.live.public import PublicView, as_seen_by
from referee.live.snapshot import Snapshot, take_snapshot
from referee.session.store import Session
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import Layout
from referee.terminal.drawing.viewport import Body, Viewport

_POLL_SECONDS = 0.2


def keep_showing(catalog: Catalog, session: Session) -> None:
    """Draw again whenever the session, the open prompt or the window changes, until Ctrl-C."""
    drawn_for, timer = None, None
    with suppress(KeyboardInterrupt):
        while True:
            screen = output.console()
            circumstances = screen.size, Noticeboard(session).stamp(), timers.in_words(timer)
            if circumstances != drawn_for:
                drawn_for = circumstances
                try:
                    session = _caught_up(session)
                    now = take_snapshot(catalog, session)
                    lines, timer = _fitted(now, screen.height - 1), now.timer
                except RefereeError as error:  # somebody may be mending the file
                    lines = Layout(screen).wrapped(output.complaint(error))
                output.redraw(lines, screen)
            time.sleep(_POLL_SECONDS)


def _caught_up(session: Session) -> Session:
    try:
        session.refresh()
    except EventsLost:  # it records nothing, so it shows whatever the file now holds
        return Session(session.path)
    return session


def _fitted(now: Snapshot, room: int) -> list[Text]:
    view = Viewport()
    for body in _bodies(now):
        if lines := view.shrunk(body, room):
            return lines
    lines = body(Layout(output.console()))[: max(room - 1, 1)]
    return [*lines, Text("Make the window larger to see the rest.", "dim")]


def _bodies(snapshot: Snapshot) -> Iterator[Body]:
    """Ever shorter ways to fill the screen. What is happening now is the last to go."""
    session, public = snapshot.session, as_seen_by(snapshot, None)
    with blaming(session):
        every_game = scoreboard(session)
    now = public.under_way or _last_ruling(session, public)
    if timer := timers.in_words(public.timer):
        now = [*now, Paragraph(timer, Style.WARNING)]
    whole = Result(every_game.verdict, blocks=[*seen_by(every_game.blocks, None), *now])
    yield lambda layout: layout.result(whole)
    board = [Heading(public.heading), *without_asides(public.board)] if public.heading else []
    for blocks in ([*board, *now], [*board, *now[:1]] if not public.under_way else now):
        yield _compact(blocks)


def _compact(blocks: Sequence[Block]) -> Body:
    return lambda layout: [line for line in layout.blocks(blocks) if line.plain]


def _last_ruling(session: Session, public: PublicView) -> Sequence[Block]:
    if public.last is None:
        return ()
    event = next(e for e in reversed(session.history.timeline()) if e["n"] == public.last_event)
    return [Paragraph(f"Last: {event['summary']}", Style.ASIDE), *public.last.blocks]
