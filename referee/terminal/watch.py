"""`watch`: what the players may see, kept up to date in a terminal."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from rich.text import Text

from referee.core.display import (
    Block,
    Heading,
    HexMap,
    OpposedRoll,
    Paragraph,
    Scoreboard,
    Style,
    seen_by,
    shortened,
    without_asides,
)
from referee.core.errors import EventsLost, RefereeError
from referee.core.result import Result, in_a_line
from referee.engine import running
from referee.engine.checks import blaming
from referee.engine.requests import Catalog
from referee.live import notices
from referee.live.noticeboard import Noticeboard
from referee.live.public import PublicView
from referee.live.snapshot import Snapshot, take_snapshot
from referee.session.store import Session
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import Layout, console
from referee.terminal.drawing.viewport import Body, Viewport, compact

_POLL_SECONDS = 0.2


def keep_showing(catalog: Catalog, session: Session) -> None:
    """Draw again whenever the session, the open prompt or the window changes, until Ctrl-C."""
    drawn_for, timer = None, None
    with suppress(KeyboardInterrupt):
        while True:
            screen = console()
            circumstances = screen.size, Noticeboard(session).stamp(), notices.in_words(timer)
            if circumstances != drawn_for:
                drawn_for = circumstances
                try:
                    session = _caught_up(session)
                    now = take_snapshot(catalog, session)
                    lines, timer = _fitted(now, screen.height - 1), now.timer
                except RefereeError as error:  # somebody may be mending the file
                    lines = Layout(screen).wrapped(output.complaint(error))
                output.redraw(lines)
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
        if lines := view.fitted(body, room):
            return lines
    lines = body(Layout())[: max(room - 1, 1)]
    return [*lines, Text("Make the window larger to see the rest.", "dim")]


def _bodies(now: Snapshot) -> Iterator[Body]:
    """Ever shorter ways to fill the screen. The moment is the last to go."""
    public = PublicView(now, None)
    scores = _scores(public.board)
    coming = [block for block in public.board if block not in scores] if public.coming else []
    board = [Heading(public.heading), *scores] if public.heading else []
    moment = [*_asides(public), *(public.under_way or _moment(public))]
    if timer := notices.in_words(public.timer):
        moment.append(Paragraph(timer, Style.WARNING))
    with blaming(now.session):
        others = _other_games(now)
    title = shortened(public.title, 200) or now.session.path.name
    everything = [*others, *board, *moment, *coming] or [Paragraph("No game is being tracked yet.")]
    yield lambda layout: layout.result(Result(title, blocks=everything))
    board = without_asides(board)
    yield compact([*board, *moment, *coming])
    yield compact([*board, *moment])
    yield compact(moment if public.under_way else [*board, *moment[:1]])


def _scores(board: Sequence[Block]) -> list[Block]:
    return [block for block in board if isinstance(block, Scoreboard | HexMap)]


def _other_games(now: Snapshot) -> list[Block]:
    blocks: list[Block] = []
    for name, board in running.boards(now.history.state).items():
        if name != now.game:
            blocks += [Heading(board.verdict), *seen_by(_scores(board.blocks), None)]
    return blocks


def _asides(public: PublicView) -> list[Block]:
    if public.correction:
        resets = in_a_line(public.correction.resets)
        words = f"The referee has made a correction.{f' On the table: {resets}' if resets else ''}"
        return [Paragraph(words, Style.WARNING)]
    return [Paragraph(f"Last: {public.passing}", Style.ASIDE)] if public.passing else []


def _moment(public: PublicView) -> list[Block]:
    if (moment := public.moment) is None:
        return []
    lead = "Last: " if public.moment_event == public.last_event else ""
    blocks: list[Block] = [Paragraph(lead + moment.verdict, Style.STRONG), *moment.blocks]
    if moment.shown_changes and not any(isinstance(block, OpposedRoll) for block in blocks):
        blocks.append(Paragraph(in_a_line(moment.shown_changes)))
    return blocks
