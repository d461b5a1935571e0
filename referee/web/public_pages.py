"""The pages that anybody with the code can see: a table's screen, all tables, and a phone.

Whatever they show of the game has come through `PublicView`.
"""

from collections.abc import Sequence

from markupsafe import Markup

from referee.core.display import Block, HexMap, MapTile, QuestionCard, Scoreboard
from referee.core.errors import BadInput
from referee.files.direction import Quotations
from referee.live import phones
from referee.live.notices import Phone
from referee.live.phones import Seat
from referee.live.public import PublicView, prompt_for
from referee.web.player_taps import QUESTION_FIRST, Player
from referee.web.rendering import render
from referee.web.served import Edition


class Board:
    """A game's board, sorted into the places that a page has for it."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.sides = [
            side for each in blocks if isinstance(each, Scoreboard) for side in each.sides
        ]
        self.hexmap = next((block for block in blocks if isinstance(block, HexMap)), None)
        self.rest = without_board(blocks)


def without_board(blocks: Sequence[Block]) -> list[Block]:
    """A ruling or a prompt may repeat the scores or the map, which a page has in view already."""
    return [block for block in blocks if not isinstance(block, Scoreboard | HexMap)]


class Shown:
    """All that a public template is given of a session."""

    def __init__(self, edition: Edition, seat: str | None = None) -> None:
        self.view = view = PublicView(edition.now, seat)
        self.board = Board(view.board)
        self.ruling = without_board(view.moment.blocks) if view.moment else []
        self.intro = [each for each in without_board(view.under_way) if each not in self.board.rest]
        self.asking = any(isinstance(block, QuestionCard) for block in view.under_way)
        """Whether a question is being put, which then has the page to itself."""
        self.under_way = edition.now.under_way
        self.names = phones.joined_names(edition.now.notices)
        self.troubled = edition.trouble is not None
        self.join, self.code = edition.links.join, edition.access["code"]


def screen(edition: Edition, table: str) -> Markup:
    """`table` says which table this is, where there are several."""
    return render("screen", edition.quotations, shown=Shown(edition), table=table)


def hall(editions: Sequence[Edition]) -> Markup:
    quotations = Quotations(lambda: [edition.now.peoples_words() for edition in editions])
    return render("hall", quotations, tables=[Shown(edition) for edition in editions])


def phone(edition: Edition, token: str) -> Markup:
    now = edition.now
    own = now.notices["phones"].get(token)
    if token not in now.seated:
        return _lobby(edition, own)
    player, seat = Player(now, token), now.seated[token]
    shown = Shown(edition, seat.key)
    prompt, asked = shown.view.own_prompt, now.playing if shown.view.own_prompt else None
    prompt_id, place, title = asked.id if asked else "", asked.walk if asked else "", ""
    # What somebody is typing keeps the page, even if a roll is called for meanwhile.
    if begun := player.drafting():
        prompt, asked = prompt_for(begun.prompt, seat.key), None
        prompt_id, place, title = begun.draft["id"], begun.draft["id"], begun.move.label
    hindrance = player.hindrance()
    return render(
        "player",
        edition.quotations,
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
        moves=() if hindrance else player.moves(),
        hindrance=hindrance,
        take_back=player.to_take_back(),
        point=player.point,
        waiting=player.waiting,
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

    # A seat's place on the scoreboard gives it its colour and shape.
    places = {side.seat: place for place, side in enumerate(now.sides)}
    offered = now.seats.each if now.under_way else ()
    seats = [
        (seat.id, now.title_of(seat.key), state(seat), places.get(seat.key, 0)) for seat in offered
    ]
    return render(
        "lobby", edition.quotations, shown=Shown(edition), own=own, seats=seats, asked=asked
    )


def tile_card(edition: Edition, token: str, name: str) -> Markup:
    """A tile's card for a seated phone. When it can give no order there, one line says why."""
    player = Player(edition.now, token)
    tile = tile_of(Board(PublicView(edition.now, player.seat.key).board).hexmap, name)
    hindrance = QUESTION_FIRST if player.drafting() else player.hindrance()
    moves = [] if hindrance else player.moves(name)
    moves.sort(key=lambda move: bool(move.locked))  # a phone has room for only the first few
    reasons = {move.locked for move in moves}
    if len(reasons) == 1 and all(reasons):
        hindrance, moves = reasons.pop(), []
    elif tile.unit and not (moves or hindrance):
        hindrance = "That unit is not yours."
    fields = {"stage": player.point, "tile": name}
    return render("tile", tile=tile, fields=fields, moves=moves, hindrance=hindrance)


def tile_of(hexmap: HexMap | None, name: str) -> MapTile:
    for tile in hexmap.tiles if hexmap else ():
        if tile.name == name:
            return tile
    raise BadInput("The map has no such tile.")
