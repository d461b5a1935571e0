"""The action of a unit that has not attacked: a repair, a gift of supply, a raid or a reaction."""

from collections.abc import Iterator

from referee.games.hex import keys
from referee.games.hex.computer.outlook import Outlook, Suggestion
from referee.games.hex.rules import allowed, grid
from referee.games.hex.rules.actions import SPECIALS
from referee.games.hex.state import REACTIONS

Choice = tuple[float, Suggestion]
"""An action, after the points that it is worth."""


def actions(outlook: Outlook) -> Iterator[Suggestion]:
    board = outlook.board
    for tile in board.units_of(outlook.side):
        if allowed.action_objection(board, tile):
            continue
        choices = [*_repair(outlook, tile), *_range(outlook, tile), *_reaction(outlook, tile)]
        if choices and (best := max(choices))[0] > 0:
            yield best[1]


def _mending(outlook: Outlook, tile: str, terms: keys.Repair) -> float:
    """The points for the health that a repair restores, less part of what the money could buy."""
    rules, unit = outlook.board.rules, outlook.board.units[tile]
    gain = min(rules[terms.health], outlook.stats[unit["type"]].health - unit["health"])
    price = 100 * rules[terms.cost] / max(1, rules[keys.UNIT_COST])
    return gain * outlook.per_health - 0.6 * price


def _repair(outlook: Outlook, tile: str) -> Iterator[Choice]:
    if not allowed.repair_objection(outlook.board, tile):
        why = f"{outlook.board.named(tile)} is damaged, and the repair is worth its price."
        yield _mending(outlook, tile, keys.REPAIR), Suggestion(("repair", tile), why)


def _range(outlook: Outlook, tile: str) -> Iterator[Choice]:
    board, unit = outlook.board, outlook.board.units[tile]
    special = SPECIALS[unit["type"]]
    if special == "fire":
        return
    for other in board.within_reach(tile):
        if allowed.special_objection(board, tile, other):
            continue
        name, supply = board.named(other), board.units[other]["supply"]
        if special == "field repair":
            points = _mending(outlook, other, keys.FIELD_REPAIR)
            why = f"{name} is damaged, and the Sapper can repair it where it stands."
        elif special == "raid":
            points = 10 / supply if supply else 0
            why = f"A raid leaves {name} with {supply - 1} supply."
        else:
            points = (20 if supply < 2 else 4) if unit["supply"] > max(2, supply) else 0
            why = f"{name} is down to {supply} supply, and {board.named(tile)} can spare 1."
        yield points, Suggestion(("special", tile, other), why)


def _reaction(outlook: Outlook, tile: str) -> Iterator[Choice]:
    board, unit = outlook.board, outlook.board.units[tile]
    if allowed.reaction_objection(board, tile):
        return
    name, threats = board.named(tile), outlook.threats_to(tile)
    if REACTIONS[unit["type"]] != "overwatch":
        if threats:
            why = f"{name} can be attacked next turn, so it arms {REACTIONS[unit['type']]}."
            yield 15, Suggestion(("react", tile), why)
        return
    if unit["type"] == "infantry":
        for friend in board.within_reach(tile):
            if not outlook.is_enemy(friend):
                threats += outlook.threats_to(friend)
    risk: dict[str, float] = {}
    for enemy, vias, fires in threats:
        free = [via for via in vias if via not in board.units or outlook.is_enemy(via)]
        for via in () if fires else free:
            risk[via] = risk.get(via, 0) + board.units[enemy]["health"] / len(free)
    for way in grid.DIRECTIONS if risk else ():
        points = 0.0
        for near in board.overlooked(tile, way):
            points += risk.get(near, 0) * outlook.per_health / 8
        why = f"An attack may come from the {way}, and {name} would hit first."
        yield min(points, 18 + points / 100), Suggestion(("react", tile, way), why)
