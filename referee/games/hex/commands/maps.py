"""The commands that only look: `show` and `sight`."""

from pathlib import Path

from referee.core.command import begun, lookup
from referee.core.display import EVERYONE, Block, Grid
from referee.core.errors import Advice, BadInput, Remedy
from referee.core.fields import AT, FORCE, path
from referee.core.form import Form
from referee.core.result import Export, Result
from referee.core.table import HOUSE
from referee.core.values import counted, listed
from referee.games.hex import view
from referee.games.hex.participants import FROM, TILE, TO
from referee.games.hex.rules import actions, grid, prospects
from referee.games.hex.rules.board import Board, reason
from referee.games.hex.rules.prospects import Prospect
from referee.games.hex.state import HEX, Unit

OUTPUT = path("output", "Draw the map to an .svg file, or save it as a .toml scenario", short="-o")


def _prospects(board: Board, tile: str) -> dict[str, Prospect]:
    """Each thing that a unit might do, by its JSON key."""
    attacks = prospects.attacks(board, tile)
    near = {end: deed for end, deed in attacks.tiles.items() if not deed.via}
    far = {end: deed for end, deed in attacks.tiles.items() if deed.via}
    none_near = reason(actions.attacker_objection(board, tile)) or "No enemy is in reach."
    none_far = attacks.locked or "No other enemy is in reach."
    return {
        "move": prospects.moves(board, tile),
        "attack": Prospect(near, "" if near else none_near),
        "special": prospects.specials(board, tile),
        "react": prospects.reaction(board, tile),
        "repair": prospects.repair(board, tile),
        "move_and_attack": Prospect(far, "" if far else none_far),
    }


def _abilities(unit: Unit, tile: str, found: dict[str, Prospect]) -> Grid:
    special = actions.SPECIALS[unit["type"]].name
    titles = {"special": f"special ({special})", "move_and_attack": "move, then attack"}
    rows = [
        (titles.get(name, name), locked or ("yes" if tile in tiles else " ".join(tiles)))
        for name, (tiles, locked) in found.items()
        if tiles or name != "move_and_attack"
    ]
    if len({words for _, words in rows}) == 1:
        rows = [("do nothing", rows[0][1])]
    return Grid(("", ""), rows, "It can", EVERYONE)


def _about(board: Board, tile: str) -> str:
    owner, order = board.owners.get(tile), board.state["orders"].get(tile)
    words: list[str] = [board.state["buildings"].get(tile) or board.terrain[tile]]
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


@lookup("hex.show", "B2", (TILE, OUTPUT, FORCE, AT), "h")
def show(form: Form) -> Result:
    """Draw the map, or tell what the unit on a tile can do now and why anything is locked."""
    board = Board(begun(form, HEX), form.rules)
    state, data = board.state, view.facts(board.state)
    if target := form.value(OUTPUT):
        return _exported(form, board, target)._replace(data=data)
    at = form.value(AT)
    when = "" if at is None else f"Just after event {at}. "
    tile = form.value(TILE.reading(board.tile))
    blocks: list[Block]
    if tile is None:
        verdict, blocks = view.title(state), [view.hex_map(board), view.roster(board)]
    elif tile not in board.units or state["over"]:
        verdict, blocks = _about(board, tile), [view.hex_map(board, tile, [tile])]
    else:
        unit, found = board.units[tile], _prospects(board, tile)
        verdict = (
            f"{board.named(tile)} has health {unit['health']}, supply {unit['supply']} and "
            f"{counted(unit['moves'], 'move')}. {_about(board, tile)}"
        )
        blocks = [view.hex_map(board, tile, found["move"].tiles), _abilities(unit, tile, found)]
        data["can"] = {
            name: {"tiles": list(tiles), "locked": locked or None}
            for name, (tiles, locked) in found.items()
        }
    return Result(when + verdict, data=data, blocks=blocks)


@lookup("hex.sight", "B2 E3", (FROM, TO), "i")
def sight(form: Form) -> Result:
    """Say whether a shot could pass from one tile to another."""
    board = Board(begun(form, HEX), form.rules)
    start = form.ask(FROM.reading(board.tile), text="From which tile?", other="Type a tile")
    end = form.ask(TO.reading(board.tile), text="To which tile?", other="Type a tile")
    blocking, far = board.land.obstacles(start, end), grid.distance(start, end)
    why = "It passes through no Mountain, nor between two."
    if blocking:
        why = f"It meets the Mountain at {listed(blocking)}."
    return Result(
        f"The line from {start} to {end} is {'blocked' if blocking else 'clear'}, at range {far}.",
        steps=[form.rules.step("H2", why)],
        data={"clear": not blocking, "range": far, "blocked_by": blocking},
    )
