"""The commands that only look: `show` and `sight`."""

from pathlib import Path

from referee.core.command import Lookup, begun
from referee.core.display import EVERYONE, Block, Grid
from referee.core.errors import Advice, BadInput, Remedy
from referee.core.fields import AT, FORCE, path
from referee.core.form import Form
from referee.core.names import counted, listed
from referee.core.result import Export, Result
from referee.core.sections import HOUSE
from referee.core.values import Data
from referee.games.hex import view
from referee.games.hex.participants import FROM, TILE, TO, ask_tile
from referee.games.hex.rules import actions, grid, prospects
from referee.games.hex.rules.board import Board
from referee.games.hex.rules.prospects import Survey
from referee.games.hex.state import HEX

OUTPUT = path("output", "Draw the map to an .svg file, or save it as a .toml scenario", short="-o")


_SURVEYS: dict[str, Survey] = {
    "move": prospects.moves,
    "attack": prospects.attacks_in_place,
    "special": prospects.specials,
    "react": prospects.reaction,
    "repair": prospects.repair,
    "move_and_attack": prospects.attacks_after_moving,
}


def _choices(board: Board, tile: str) -> dict[str, Data]:
    """Each thing a unit might do: the tiles it can do it to, or why it is locked."""
    found = {name: survey(board, tile) for name, survey in _SURVEYS.items()}
    return {
        name: {"tiles": list(prospect.tiles), "locked": prospect.locked or None}
        for name, prospect in found.items()
    }


def _about(board: Board, tile: str) -> str:
    owner, order = board.owners.get(tile), board.state["orders"].get(tile)
    words: list[str] = [board.state["buildings"].get(tile) or board.terrain(tile)]
    if order:
        words.append(f"{order} ordered")
    if tile in board.state["demolishing"]:
        words.append("being demolished")
    if owner:
        words.append(f"{owner}'s, {'connected' if tile in board.connected(owner) else 'cut off'}")
    else:
        words.append("nobody's")
    if board.has_cover(tile):
        words.append("cover")
    return f"{tile}: {', '.join(words)}."


def _exported(form: Form, board: Board, target: str) -> Result:
    suffix = Path(target).suffix.lower()
    if suffix == ".svg":
        from referee.files.map_svg import svg

        return Result(f"Drew the map to {target}.", export=Export(target, svg(view.hex_map(board))))
    if suffix == ".toml":
        from referee.games.hex import scenario

        return Result(
            Advice(f"Saved the position to {target}.", Remedy("play from it", "hex.start", "FILE")),
            reminders=scenario.left_out(board, HOUSE.get(form.state) or ()),
            export=Export(target, scenario.as_scenario(board)),
        )
    raise BadInput(
        f"The map is drawn as SVG or saved as a scenario; name a file such as map.svg or "
        f"position.toml, not {target}."
    )


def show(form: Form) -> Result:
    """Draw the map, or tell what the unit on a tile can do now and why anything is locked."""
    board = Board(begun(form, HEX), form.rules)
    state, data = board.state, view.facts(board.state)
    if target := form.value(OUTPUT):
        return _exported(form, board, target)._replace(data=data)
    at = form.value(AT)
    when = "" if at is None else f"Just after event {at}. "
    tile = form.value(TILE._replace(parse=board.tile))
    if tile is None:
        blocks: list[Block] = [view.hex_map(board), view.roster(board)]
        return Result(when + view.title(state), data=data, blocks=blocks)
    if tile not in board.units or state["over"]:
        return Result(
            when + _about(board, tile), data=data, blocks=[view.hex_map(board, tile, [tile])]
        )
    unit, choices = board.units[tile], _choices(board, tile)
    titles = {
        "special": f"special ({actions.SPECIALS[unit['type']]})",
        "move_and_attack": "move, then attack",
    }
    rows = [
        (
            titles.get(name, name),
            found["locked"] or ("yes" if found["tiles"] == [tile] else " ".join(found["tiles"])),
        )
        for name, found in choices.items()
        if found["tiles"] or name != "move_and_attack"
    ]
    if len({words for _, words in rows}) == 1:
        rows = [("do nothing", rows[0][1])]
    shown: list[Block] = [
        view.hex_map(board, tile, choices["move"]["tiles"]),
        Grid(("", ""), rows, "It can", EVERYONE),
    ]
    verdict = (
        f"{board.named(tile)} has health {unit['health']}, supply {unit['supply']} and "
        f"{counted(unit['moves'], 'move')}. {_about(board, tile)}"
    )
    return Result(when + verdict, data=data | {"can": choices}, blocks=shown)


def sight(form: Form) -> Result:
    """Say whether a shot could pass from one tile to another."""
    board = Board(begun(form, HEX), form.rules)
    start = ask_tile(form, board, FROM, text="From which tile?", seat=None)
    end = ask_tile(form, board, TO, text="To which tile?", seat=None)
    blocking, far = board.land.obstacles(start, end), grid.distance(start, end)
    why = (
        f"It meets the Mountain at {listed(blocking)}."
        if blocking
        else "It passes through no Mountain, nor between two."
    )
    return Result(
        f"The line from {start} to {end} is {'blocked' if blocking else 'clear'}, at range {far}.",
        steps=[form.rules.step("H2", why)],
        data={"clear": not blocking, "range": far, "blocked_by": blocking},
    )


COMMANDS = (
    Lookup("hex.show", show, "hex show B2", (TILE, OUTPUT, FORCE, AT), "h"),
    Lookup("hex.sight", sight, "hex sight B2 E3", (FROM, TO), "i"),
)
