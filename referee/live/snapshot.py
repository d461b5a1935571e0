"""How a table stands now, and the one filter that decides what each audience is sent of it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from referee import games
from referee.core.display import Block, Scoreboard, SideScore, seen_by
from referee.core.errors import RefereeError
from referee.core.fields import Prompt
from referee.core.result import Result
from referee.engine import running
from referee.engine.about import about_night
from referee.engine.checks import blaming
from referee.engine.recall import game_in_play, last_played, ruled_again
from referee.engine.requests import Catalog, FrontEnd, records
from referee.live.proposals import as_put_to_seat
from referee.live.shared_walk import SharedWalk, open_walks
from referee.session.corrections import place
from referee.session.history import History
from referee.session.store import Session


class Scene(NamedTuple):
    """Everything, as the referee sees it."""

    title: str
    game: str
    """The game in play, or "" before any."""
    board: Result | None
    last: Result | None
    """The game's latest ruling."""
    last_event: int
    walks: Sequence[SharedWalk]
    """Those that are open; the one opened last comes first."""
    playing: SharedWalk | None
    """The first of those that will record a ruling. No other is the players' business."""

    @property
    def sides(self) -> Sequence[SideScore]:
        blocks = self.board.blocks if self.board else ()
        return next((block.sides for block in blocks if isinstance(block, Scoreboard)), ())


class PublicScene(NamedTuple):
    """What a TV, `watch` or one seat may be sent."""

    title: str
    heading: str
    board: Sequence[Block]
    last: Result | None
    """It holds nothing but a verdict, changes and blocks."""
    last_event: int
    under_way: Sequence[Block]
    """The open prompt's introduction."""
    deciding: str | None
    """The seat whose decision is awaited, if it is not the referee's."""
    own_prompt: Prompt | None
    """The open prompt, if it is this seat's."""


def scene_of(catalog: Catalog, session: Session) -> Scene:
    """The table as the session was last read."""
    history = session.history
    walks = open_walks(FrontEnd(catalog), session)
    playing = next((walk for walk in walks if _is_play(walk, session)), None)
    event, last_game = last_played(history.timeline()), game_in_play(history.timeline())
    game = (games.game_of(playing.request.command.kind) if playing else last_game) or ""
    with blaming(session):
        title = about_night(history.header.get("title", ""), history.state).get("title", "")
        board = running.board(game, history.state) if game in history.state else None
    if event is None or game != last_game:
        return Scene(title, game, board, None, 0, walks, playing)
    last = _ruled_again(catalog, history, event["n"])
    return Scene(title, game, board, last, event["n"], walks, playing)


def _is_play(walk: SharedWalk, session: Session) -> bool:
    return bool(games.game_of(walk.request.command.kind)) and records(walk.request, session)


def _ruled_again(catalog: Catalog, history: History, n: int) -> Result | None:
    with suppress(RefereeError):  # `verify` reports it; the scoreboard can still be shown
        return ruled_again(catalog, history, place(history, n)).result
    return None


def as_seen_by(scene: Scene, seat: str | None) -> PublicScene:
    """What a seat may know; with no seat, what everybody may."""
    last = None
    if scene.last and scene.last.audience.admits(seat):
        blocks = seen_by(scene.last.blocks, seat)
        last = Result(scene.last.verdict, scene.last.changes, blocks=blocks)
    prompt = scene.playing.current if scene.playing else None
    prompt = prompt if isinstance(prompt, Prompt) else None
    own = None
    if prompt and seat is not None and prompt.seat == seat:
        own = prompt_for(prompt, seat)
    return PublicScene(
        title=scene.title,
        heading=scene.board.verdict if scene.board else "",
        board=seen_by(scene.board.blocks, seat) if scene.board else (),
        last=last,
        last_event=scene.last_event,
        under_way=seen_by(prompt.intro, seat) if prompt else (),
        deciding=prompt.seat if prompt else None,
        own_prompt=own,
    )


def prompt_for(prompt: Prompt, seat: str) -> Prompt:
    """A seat's own prompt, with nothing in it that is the referee's."""
    return as_put_to_seat(prompt)._replace(intro=seen_by(prompt.intro, seat), reply=None)
