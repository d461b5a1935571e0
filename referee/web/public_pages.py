"""The screens that anybody with the code can see: one table's, and that of all the tables.

Whatever they show of the game has come through `PublicView`.
"""

from collections.abc import Sequence

from markupsafe import Markup

from referee.core.display import Block, HexMap, MapTile, QuestionCard, Scoreboard
from referee.core.errors import BadInput
from referee.files.direction import Quotations
from referee.live import phones
from referee.live.public import PublicView
from referee.web.rendering import render
from referee.web.served import Edition


class BoardParts:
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
        self.board = BoardParts(view.board)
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


def tile_of(hexmap: HexMap | None, name: str) -> MapTile:
    for tile in hexmap.tiles if hexmap else ():
        if tile.name == name:
            return tile
    raise BadInput("The map has no such tile.")
