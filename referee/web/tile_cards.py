"""A tile's card: what is on the tile, and what this page can order from it."""

from markupsafe import Markup

from referee.core.errors import BadInput
from referee.core.hexmap import HexMap, MapTile
from referee.files.map_svg import described
from referee.live import orders
from referee.live.public import as_seen_by
from referee.live.seats import Seat
from referee.web import menus
from referee.web.player_taps import drafting, point_in_game
from referee.web.public_pages import sorted_board
from referee.web.referee_page import map_of
from referee.web.rendering import render
from referee.web.served import Edition


def for_referee(edition: Edition, name: str) -> Markup:
    tile = _tile(map_of(edition.now), name)
    moves = menus.tile_moves(edition.now, name)
    return _card(tile, fields={"at": edition.at, "tile": name}, moves=moves, hindrance="")


def for_phone(edition: Edition, token: str, seat: Seat, name: str) -> Markup:
    """A seat can always look. When it can give no order here, one line says why."""
    now = edition.now
    tile = _tile(sorted_board(as_seen_by(now, seat.key).board).hexmap, name)
    hindrance = orders.hindrance(now, seat)
    if drafting(now, token):
        hindrance = "The open question comes first."
    moves = [] if hindrance else menus.seat_moves(now, seat.key, name)
    moves.sort(key=lambda move: bool(move.locked))  # a phone has room for only the first few
    reasons = {move.locked for move in moves}
    if len(reasons) == 1 and all(reasons):
        hindrance, moves = reasons.pop(), []
    elif tile.unit and not (moves or hindrance):
        hindrance = "That unit is not yours."
    fields = {"stage": point_in_game(now), "tile": name}
    return _card(tile, fields=fields, moves=moves, hindrance=hindrance)


def _tile(hexmap: HexMap | None, name: str) -> MapTile:
    for tile in hexmap.tiles if hexmap else ():
        if tile.name == name:
            return tile
    raise BadInput("The map has no such tile.")


def _card(tile: MapTile, **context: object) -> Markup:
    return render("tile", tile=tile, ground=described(tile._replace(unit=None)), **context)
