"""The pages that anybody with the code can see: a table's screen, all tables, and a phone.

Whatever they show of the game has come through `as_seen_by`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from referee.core.display import Block, HexMap, QuestionCard, Scoreboard, SideScore
from referee.live import orders, phones
from referee.live.notices import Phone
from referee.live.phones import Seat
from referee.live.public import PublicView, as_seen_by, prompt_for
from referee.web import menus
from referee.web.player_taps import drafting, point_in_game
from referee.web.rendering import render
from referee.web.served import Edition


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
    """All that a public template is given of a session."""

    view: PublicView
    board: Board
    ruling: Sequence[Block]
    intro: Sequence[Block]
    asking: bool
    """Whether a question is being put, which then has the page to itself."""
    under_way: bool
    names: Sequence[str]
    troubled: bool
    join: str
    code: str


class SeatChoice(NamedTuple):
    """A seat as a phone with none is offered it."""

    id: str
    title: str
    state: str
    place: int
    """Its place on the scoreboard, which gives it its colour and shape."""


def _shown(edition: Edition, seat: str | None) -> Shown:
    view = as_seen_by(edition.now, seat)
    board = sorted_board(view.board)
    return Shown(
        view=view,
        board=board,
        ruling=without_board(view.moment.blocks) if view.moment else (),
        intro=[block for block in without_board(view.under_way) if block not in board.rest],
        asking=any(isinstance(block, QuestionCard) for block in view.under_way),
        under_way=edition.now.under_way,
        names=phones.joined_names(edition.now.notices),
        troubled=edition.trouble is not None,
        join=edition.links.join,
        code=edition.access["code"],
    )


def screen(edition: Edition, table: str) -> Markup:
    """`table` says which table this is, where there are several."""
    return render("screen", shown=_shown(edition, None), table=table)


def hall(editions: Sequence[Edition]) -> Markup:
    return render("hall", tables=[_shown(edition, None) for edition in editions])


def phone(edition: Edition, token: str) -> Markup:
    now = edition.now
    seat, own = now.seated.get(token), now.notices["phones"].get(token)
    if seat is None or own is None:
        return _lobby(edition, own)
    shown = _shown(edition, seat.key)
    prompt, asked = shown.view.own_prompt, now.playing if shown.view.own_prompt else None
    prompt_id, place, title = asked.id if asked else "", asked.walk if asked else "", ""
    # What somebody is typing keeps the page, even if a roll is called for meanwhile.
    if begun := drafting(now, token):
        prompt, asked = prompt_for(begun.prompt, seat.key), None
        prompt_id, place, title = begun.draft["id"], begun.draft["id"], begun.move.label
    hindrance = orders.hindrance(now, seat) if orders.ordering(now) else ""
    return render(
        "player",
        shown=shown,
        own=own,
        game=(now.history.id, now.seats.start),
        seat=seat.key,
        seat_name=now.title_of(seat.key),
        prompt=None if asked and asked.sent else prompt,
        prompt_id=prompt_id,
        walk=place,
        draft_title=title,
        sent=asked.sent if asked else None,
        late=asked.late if asked else False,
        declined=asked.declined if asked else False,
        moves=() if hindrance else menus.seat_moves(now, seat.key),
        hindrance=hindrance,
        take_back=orders.to_take_back(now, seat),
        point=point_in_game(now),
        waiting=[each for each in now.notices["proposals"] if each["seat"] == seat.id],
    )


def _lobby(edition: Edition, own: Phone | None) -> Markup:
    now = edition.now
    asked = now.seats.with_id(own.get("asks_for", "")) if own else None

    def state(seat: Seat) -> str:
        if seat == asked:
            return "Waiting for the referee"
        if seat in now.seated.values():
            return "Taken: ask to share it"
        return "Ask the referee" if phones.needs_yes(now.notices, own, now.seats, seat) else "Free"

    places = {side.seat: place for place, side in enumerate(now.sides)}
    seats = [
        SeatChoice(seat.id, now.title_of(seat.key), state(seat), places.get(seat.key, 0))
        for seat in now.seats.each
    ]
    shown = _shown(edition, None)
    return render("lobby", shown=shown, own=own, seats=seats if now.under_way else (), asked=asked)
