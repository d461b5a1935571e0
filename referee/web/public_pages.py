"""The pages that anybody with the code can see: a table's screen, all tables, and a phone.

Whatever they show of the game has come through `as_seen_by`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from referee.core.display import Block, QuestionCard, Scoreboard, SideScore
from referee.core.hexmap import HexMap
from referee.live.access import Timer, joined_names
from referee.live.proposals import waiting_requests
from referee.live.snapshot import PublicScene, as_seen_by, prompt_for
from referee.web import menus
from referee.web.player_taps import drafting
from referee.web.rendering import render
from referee.web.served import ServedSession, Snapshot


class Board(NamedTuple):
    """A game's board, sorted into the places that a page has for it."""

    sides: Sequence[SideScore]
    hexmap: HexMap | None
    rest: Sequence[Block]


def sorted_board(blocks: Sequence[Block]) -> Board:
    sides = [side for block in blocks if isinstance(block, Scoreboard) for side in block.sides]
    hexmap = next((block for block in blocks if isinstance(block, HexMap)), None)
    return Board(sides, hexmap, without_board(blocks))


def without_board(blocks: Sequence[Block]) -> list[Block]:
    """A ruling or a prompt may repeat the scores or the map, which a page has in view already."""
    return [block for block in blocks if not isinstance(block, Scoreboard | HexMap)]


class Shown(NamedTuple):
    """All that a public template is given of a table."""

    scene: PublicScene
    board: Board
    ruling: Sequence[Block]
    intro: Sequence[Block]
    asking: bool
    """Whether a question is being put, which then has the page to itself."""
    deciding: str
    """The name of the team or player who is awaited."""
    answered: bool
    timer: Timer | None
    time_is_up: bool
    under_way: bool
    has_seats: bool
    names: Sequence[str]
    troubled: bool
    join: str
    code: str


def _shown(served: ServedSession, now: Snapshot, seat: str | None) -> Shown:
    scene = as_seen_by(now.scene, seat)
    board = sorted_board(scene.board)
    return Shown(
        scene=scene,
        board=board,
        ruling=without_board(scene.last.blocks) if scene.last else (),
        intro=[block for block in without_board(scene.under_way) if block not in board.rest],
        asking=any(isinstance(block, QuestionCard) for block in scene.under_way),
        deciding=now.name_of(scene.deciding) if scene.deciding else "",
        answered=now.answered,
        timer=now.timer,
        time_is_up=now.time_is_up,
        under_way=now.under_way,
        has_seats=now.has_seats,
        names=joined_names(now.access),
        troubled=now.trouble is not None,
        join=served.links().join,
        code=now.access["code"],
    )


def screen(served: ServedSession, now: Snapshot) -> Markup:
    return render("screen", shown=_shown(served, now, None))


def hall(sessions: Sequence[ServedSession]) -> Markup:
    return render("hall", tables=[_shown(served, served.now, None) for served in sessions])


def phone(served: ServedSession, now: Snapshot, token: str) -> Markup:
    seated = now.seated
    seat, own = seated.get(token), now.access["phones"].get(token)
    shown = _shown(served, now, seat)
    if seat is None:
        asked = own.get("asks_for") if own else None
        name = own["name"] if own else ""
        return render("lobby", shown=shown, name=name, taken=set(seated.values()), asked=asked)

    prompt, sent = shown.scene.own_prompt, None
    prompt_id = walk = title = ""
    if prompt and now.scene.playing:
        prompt_id, walk = now.scene.playing.prompt_id, now.scene.playing.id
        sent = now.reply_to(prompt_id)
    # What somebody is typing keeps the page, even if a roll is called for meanwhile.
    if begun := drafting(served.session, now, token):
        prompt, prompt_id = prompt_for(begun.prompt, seat), begun.draft["id"]
        walk, title, sent = prompt_id, begun.move.label, None
    declined, last = now.notices.get("declined", {}).get(seat), now.history.last_number
    return render(
        "player",
        shown=shown,
        seat=seat,
        seat_name=now.name_of(seat),
        name=own["name"] if own else "",
        prompt=None if sent else prompt,
        prompt_id=prompt_id,
        walk=walk,
        draft_title=title,
        sent=sent,
        moves=menus.seat_moves(now, seat),
        waiting=[each for each in waiting_requests(now.notices) if each["seat"] == seat],
        declined=declined["words"] if declined and declined["after"] == last else "",
    )
