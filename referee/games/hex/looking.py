"""The commands that only look: `show` and `sight`."""

from collections.abc import Callable, Iterable
from pathlib import Path

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, Use, begun
from referee.core.display import Block, Grid
from referee.core.errors import BadInput
from referee.core.fields import path
from referee.core.names import counted, listed
from referee.core.result import Export, Result
from referee.games.hex import actions, drawing, grid, movement, view
from referee.games.hex.board import Board
from referee.games.hex.choosing import FROM, TILE, TO, pick_tile, refusal
from referee.games.hex.state import SIDES

OUTPUT = path("output", "Draw the map to this SVG file", short="-o")


def _roster(board: Board) -> Grid:
    rows = []
    for side in SIDES:
        for tile in board.units_of(side):
            unit = board.units[tile]
            notes = [f"{unit.get('reaction', '')} {unit.get('facing', '')}".strip()]
            notes += ["cut off"] * (tile not in board.connected(side))
            notes += unit["done"] if side == board.side else []
            moves = unit["moves"] if side == board.side else ""
            rows.append(
                (
                    board.named(tile),
                    unit["health"],
                    unit["supply"],
                    moves,
                    ", ".join(filter(None, notes)),
                )
            )
    return Grid(("Unit", "Health", "Supply", "Moves", ""), rows)


def _choices(board: Board, tile: str) -> dict[str, values.Table]:
    """Each thing a unit might do: the tiles it can do it to, or why it is locked."""

    def tried(
        tiles: Iterable[str], attempt: Callable[[Board, str], object], why: str = ""
    ) -> values.Table:
        refusals = {each: refusal(board, attempt, each) for each in tiles}
        legal = [each for each, refused in refusals.items() if not refused]
        return {
            "tiles": legal,
            "locked": None
            if legal
            else why or next(iter(refusals.values()), "Nobody is in reach."),
        }

    stuck = refusal(board, movement.mobile, tile)
    reachable = [] if stuck else movement.destinations(board.trial(), tile)
    near = board.within_reach(tile)
    foes = [each for each in near if board.units[each]["side"] != board.units[tile]["side"]]
    special = actions.SPECIALS[board.units[tile]["type"]]
    friendly = special in ("give supply", "field repair")
    spent = refusal(board, actions.acting, tile)
    return {
        "move": {"tiles": reachable, "locked": None if reachable else stuck or "It is hemmed in."},
        "attack": tried(foes, lambda b, at: actions.attack(b, tile, at), "" if foes else spent),
        "special": tried(
            [t for t in near if (t not in foes) == friendly],
            lambda b, at: actions.special(b, tile, at),
            spent,
        ),
        "react": tried([tile], lambda b, at: actions.react(b, at, lambda: "N")),
        "repair": tried([tile], actions.repair),
    }


def _about(board: Board, tile: str) -> str:
    owner, order = board.owners.get(tile), board.table["orders"].get(tile)
    words = [board.table["buildings"].get(tile) or board.terrain(tile)]
    words += [f"{order} ordered"] * bool(order) + ["being demolished"] * (
        tile in board.table["demolishing"]
    )
    words.append(
        f"{owner}'s, {'connected' if tile in board.connected(owner) else 'cut off'}"
        if owner
        else "nobody's"
    )
    return f"{tile}: {', '.join(words + ['cover'] * board.has_cover(tile))}."


def show(call: Call) -> Result:
    """Draw the map, or tell what the unit on a tile can do now and why anything is locked."""
    board = Board(begun(call, "hex"), call.rules)
    table, data = board.table, view.facts(board.table)
    if target := call.value(OUTPUT):
        from referee.games.hex.svg import svg

        if Path(target).suffix.lower() != ".svg":
            raise BadInput(f"The map is drawn as SVG; name a file such as map.svg, not {target}.")
        return Result(f"Drew the map to {target}.", data=data, export=Export(target, svg(board)))
    tile = call.value(TILE._replace(parse=board.tile))
    if tile is None:
        blocks = [*drawing.picture(board, table["focus"]), _roster(board)]
        return Result(f"{table['name']}: {view.standing(table)}", data=data, blocks=blocks)
    if tile not in board.units or table["over"]:
        return Result(_about(board, tile), data=data, blocks=drawing.picture(board, tile, [tile]))
    unit, choices = board.units[tile], _choices(board, tile)
    titles = {"special": f"special ({actions.SPECIALS[unit['type']]})"}
    rows = [
        (
            titles.get(name, name),
            found["locked"] or ("yes" if found["tiles"] == [tile] else " ".join(found["tiles"])),
        )
        for name, found in choices.items()
    ]
    if len({words for _, words in rows}) == 1:
        rows = [("do nothing", rows[0][1])]
    shown: list[Block] = [
        *drawing.picture(board, tile, choices["move"]["tiles"]),
        Grid(("", ""), rows, "It can"),
    ]
    verdict = (
        f"{board.named(tile)} has health {unit['health']}, supply {unit['supply']} and "
        f"{counted(unit['moves'], 'move')}. {_about(board, tile)}"
    )
    return Result(verdict, data=data | {"can": choices}, blocks=shown)


def sight(call: Call) -> Result:
    """Say whether a shot could pass from one tile to another."""
    board = Board(begun(call, "hex"), call.rules)
    start = pick_tile(call, board, FROM, text="From which tile?")
    end = pick_tile(call, board, TO, text="To which tile?")
    blocking, far = board.obstacles(start, end), grid.distance(start, end)
    why = (
        f"It meets the Mountain at {listed(blocking)}."
        if blocking
        else "It passes through no Mountain, nor between two."
    )
    return Result(
        f"The line from {start} to {end} is {'blocked' if blocking else 'clear'}, at range {far}.",
        steps=[call.rules.step("H2", why)],
        data={"clear": not blocking, "range": far, "blocked_by": blocking},
    )


COMMANDS = (
    Command("hex.show", show, "hex show B2", (TILE, OUTPUT), Use.LOOKS, "h"),
    Command("hex.sight", sight, "hex sight B2 E3", (FROM, TO), Use.LOOKS, "i"),
)
