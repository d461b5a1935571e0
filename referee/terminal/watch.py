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
from referee.live.access import access_of, seconds_left
from referee.live.noticeboard import Noticeboard
from referee.live.snapshot import PublicScene, as_seen_by, scene_of
from referee.session.store import Session
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import Layout
from referee.terminal.drawing.viewport import Body, Viewport

_POLL_SECONDS = 0.2


def keep_showing(catalog: Catalog, session: Session) -> None:
    """Draw again whenever the session, the open prompt or the window changes, until Ctrl-C."""
    drawn_for = None
    with suppress(KeyboardInterrupt):
        while True:
            screen = output.console()
            now = screen.size, Noticeboard(session).stamp(), _countdown(session)
            if now != drawn_for:
                drawn_for = now
                try:
                    session = _caught_up(session)
                    lines = _fitted(catalog, session, screen.height - 1)
                except RefereeError as error:  # somebody may be mending the file
                    lines = Layout(screen).wrapped(output.complaint(error))
                output.redraw(lines, screen)
            time.sleep(_POLL_SECONDS)


def _countdown(session: Session) -> int | None:
    access = access_of(session)
    return seconds_left(access["timer"]) if access and "timer" in access else None


def _caught_up(session: Session) -> Session:
    try:
        session.refresh()
    except EventsLost:  # it records nothing, so it shows whatever the file now holds
        return Session(session.path)
    return session


def _fitted(catalog: Catalog, session: Session, room: int) -> list[Text]:
    view = Viewport()
    for body in _bodies(catalog, session):
        if lines := view.shrunk(body, room):
            return lines
    lines = body(Layout(output.console()))[: max(room - 1, 1)]
    return [*lines, Text("Make the window larger to see the rest.", "dim")]


def _bodies(catalog: Catalog, session: Session) -> Iterator[Body]:
    """Ever shorter ways to fill the screen. What is happening now is the last to go."""
    table = scene_of(catalog, session)
    scene = as_seen_by(table, None)
    with blaming(session):
        every_game = scoreboard(session)
    now = scene.under_way or _last_ruling(session, scene)
    if table.playing and (timer := table.playing.timer()):
        now = [*now, Paragraph(timer, Style.WARNING)]
    whole = Result(every_game.verdict, blocks=[*seen_by(every_game.blocks, None), *now])
    yield lambda layout: layout.result(whole)
    board = [Heading(scene.heading), *without_asides(scene.board)] if scene.heading else []
    for blocks in ([*board, *now], [*board, *now[:1]] if not scene.under_way else now):
        yield _compact(blocks)


def _compact(blocks: Sequence[Block]) -> Body:
    return lambda layout: [line for line in layout.blocks(blocks) if line.plain]


def _last_ruling(session: Session, scene: PublicScene) -> Sequence[Block]:
    if scene.last is None:
        return ()
    event = next(e for e in reversed(session.history.timeline()) if e["n"] == scene.last_event)
    return [Paragraph(f"Last: {event['summary']}", Style.ASIDE), *scene.last.blocks]
