"""A unit's one action a turn: attack, range action, reaction or repair (H14 to H20)."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from referee.core.errors import Illegal
from referee.core.hexmap import Direction
from referee.core.names import listed
from referee.core.result import changed
from referee.games.hex import keys
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board
from referee.games.hex.rules.combat import Fight, Fighter, Ground, resolve_fight
from referee.games.hex.rules.movement import commanded, mark, occupant
from referee.games.hex.state import REACTIONS, Unit, UnitType

Retreat = Callable[[list[str]], str]
"""Chooses where an evading Recon goes, from its free tiles with the usual one first."""

Special = Literal["give supply", "fire", "raid", "field repair"]
SPECIALS: dict[UnitType, Special] = {
    "infantry": "give supply",
    "tank": "fire",
    "recon": "raid",
    "sapper": "field repair",
    "battery": "fire",
}


class Deed(NamedTuple):
    verdict: str
    fight: Fight | None = None
    retreat: str | None = None
    summary: str = ""
    """Who did it to whom, where the verdict does not say."""
    gist: str = ""
    """The outcome in few enough words for a line of a menu, where the verdict is too long."""


def usual_retreat(tiles: list[str]) -> str:
    return tiles[0]


def acting(board: Board, tile: str, *, attacking: bool = False) -> Unit:
    """Spend the action of the unit on a tile."""
    unit = commanded(board, tile)
    if attacking and unit.get("reaction") == "evade":
        board.say("H18", "Attacking cancels its Evade.")
        board.disarm(tile)
    elif "acted" in unit["done"]:
        raise Illegal("H14", f"{board.named(tile)} has already used its one action this turn.")
    mark(unit, "acted")
    return unit


def _spend_move(board: Board, tile: str, rule: str, what: str) -> None:
    unit = board.units[tile]
    if unit["moves"] < 1:
        hint = " A Battery fires with `special`." if unit["type"] == "battery" else ""
        key = keys.STATS[unit["type"]].moves
        raise Illegal(
            rule, f"{what} takes a move, and {board.named(tile)} has none (hex.{key.name}).{hint}"
        )
    unit["moves"] -= 1


def _other(
    board: Board, start: str, end: str, rule: str, *, friend: bool, near: bool = True
) -> Unit:
    if end not in board.units:
        raise Illegal(rule, f"There is no unit on {end}.")
    other = board.units[end]
    if start == end or (other["side"] == board.side) != friend:
        raise Illegal(
            rule,
            f"That needs {'a friend' if friend else 'an enemy'}, not {board.named(end)}.",
        )
    if near and grid.distance(start, end) > 1:
        raise Illegal(rule, f"{board.named(end)} is not next to {start}.")
    return other


def ready_to_attack(board: Board, tile: str) -> None:
    """Spend what an attack takes, whoever its target is."""
    acting(board, tile, attacking=True)
    _spend_move(board, tile, "H14", "An attack")


def attack(board: Board, start: str, end: str, retreat: Retreat = usual_retreat) -> Deed:
    ready_to_attack(board, start)
    _other(board, start, end, "H15", friend=False)
    board.say("H14", "The attack takes the unit's action and one move.")
    return _fight(board, start, end, retreat, indirect=False)


def _fighter(board: Board, tile: str) -> Fighter:
    unit = board.units[tile]
    return Fighter(
        board.named(tile), unit["type"], unit["health"], unit["supply"], unit.get("reaction")
    )


def _retreats(board: Board, start: str, end: str) -> list[str]:
    """Free tiles one further from the attacker: straight back, then clockwise from N (HR7)."""
    side, back = board.units[end]["side"], grid.heading(start, end)
    free = {
        way: tile
        for way, tile in board.around(end).items()
        if grid.distance(start, tile) > grid.distance(start, end)
        and tile not in board.units
        and not board.barred(tile, side)
    }
    return [free[way] for way in sorted(free, key=lambda way: way != back)]


def _fight(board: Board, start: str, end: str, retreat: Retreat, *, indirect: bool) -> Deed:
    attacker, defender = _fighter(board, start), _fighter(board, end)
    helpers = [
        _fighter(board, tile)
        for tile in board.around(end).values()
        if tile in board.units
        and board.units[tile]["side"] != board.side
        and board.units[tile]["type"] == "infantry"
        and start in board.watched(tile)
    ]
    free = _retreats(board, start, end)
    ground = Ground(
        indirect=indirect,
        cover=board.has_cover(end),
        watched=start in board.watched(end),
        helpers=helpers,
        can_retreat=bool(free),
        can_advance=not board.is_battery_site(end, board.side),
    )
    fight = resolve_fight(attacker, defender, ground, board.rules)
    board.steps += fight.steps
    if defender.reaction == "evade" and fight.defender_health:
        board.disarm(end)
    if fight.evaded:
        refuge = retreat(free)
        if refuge not in free:
            raise Illegal("HR7", f"{defender.name} can retreat only to {listed(free, 'or')}.")
        board.relocate(end, refuge)
        verdict = f"{defender.name} evades to {refuge}."
        return Deed(verdict, fight, refuge, fight_summary(attacker, defender, ground, verdict))
    board.set_health(end, fight.defender_health)
    board.set_health(start, fight.attacker_health)
    if fight.advances:
        mark(board.units[start], "moved")
        board.relocate(start, end)
    verdict = fight_verdict(attacker, defender, fight)
    fates = ((defender, fight.defender_health), (attacker, fight.attacker_health))
    return Deed(
        verdict,
        fight,
        summary=fight_summary(attacker, defender, ground, verdict),
        gist=", ".join(_fate_in_brief(fighter, health) for fighter, health in fates),
    )


def _fate_in_brief(fighter: Fighter, health: int) -> str:
    name = fighter.name.rpartition(" ")[0]
    if health == fighter.health:
        return f"{name} unhurt"
    return f"{name} {fighter.health} → {health}" if health else f"{name} destroyed"


def fight_summary(attacker: Fighter, defender: Fighter, ground: Ground, verdict: str) -> str:
    verb = "fires on" if ground.indirect else "attacks"
    return f"{attacker.name} {verb} {defender.name}: {verdict}"


def fight_verdict(attacker: Fighter, defender: Fighter, fight: Fight) -> str:
    def fate(fighter: Fighter, health: int) -> str:
        if health == fighter.health:
            return f"{fighter.name} is unhurt"
        return f"{fighter.name} {f'drops to {health}' if health else 'is destroyed'}"

    if fight.evaded:
        return f"{defender.name} evades, and retreats one tile."
    advance = " and advances" if fight.advances else ""
    fates = fate(defender, fight.defender_health), fate(attacker, fight.attacker_health)
    return f"{'; '.join(fates)}{advance}."


def special(board: Board, start: str, end: str, retreat: Retreat = usual_retreat) -> Deed:
    unit = acting(board, start)
    if unit["type"] == "infantry":
        return _give_supply(board, start, end)
    if unit["type"] == "recon":
        return _raid(board, start, end)
    if unit["type"] == "sapper":
        return _field_repair(board, start, end)
    if unit["type"] == "tank":
        _aim_tank(board, start, end)
    else:
        _aim_battery(board, start, end)
    return _fight(board, start, end, retreat, indirect=True)


def _aim_tank(board: Board, start: str, end: str) -> None:
    tank = board.units[start]
    if "moved" in tank["done"]:
        raise Illegal("H14", f"{board.named(start)} has moved this turn, so it cannot fire.")
    _other(board, start, end, "H14", friend=False)
    board.say("H14", "A Tank that fires does not move this turn.")
    tank["moves"] = 0


def _aim_battery(board: Board, start: str, end: str) -> None:
    if start in board.state["demolishing"]:
        raise Illegal("H13", f"{board.named(start)} is being demolished and cannot fire.")
    _other(board, start, end, "H14", friend=False, near=False)
    far = grid.distance(start, end)
    least, most = board.rules[keys.BATTERY_MIN_RANGE], board.rules[keys.BATTERY_MAX_RANGE]
    if not least <= far <= most:
        key = keys.BATTERY_MIN_RANGE if far < least else keys.BATTERY_MAX_RANGE
        raise Illegal(
            "H14", f"{end} is {far} away; the range is {least} to {most} (hex.{key.name})."
        )
    if blocking := board.obstacles(start, end):
        raise Illegal("H2", f"The shot at {end} is stopped by the Mountain at {listed(blocking)}.")
    board.say(
        "H14",
        f"{end} is {far} away, within {least} to {most}.",
        keys.BATTERY_MIN_RANGE,
        keys.BATTERY_MAX_RANGE,
    )
    board.say("H2", "No Mountain is in the way.")


def _give_supply(board: Board, start: str, end: str) -> Deed:
    giver, friend = board.units[start], _other(board, start, end, "H14", friend=True)
    if giver["supply"] < 1:
        raise Illegal("H14", f"{board.named(start)} has no supply to give.")
    most = keys.STATS[friend["type"]].supply
    if friend["supply"] >= board.rules[most]:
        raise Illegal("HR9", f"{board.named(end)} is already full of supply (hex.{most.name}).")
    board.say("H14", "Infantry gives 1 of its supply, and may still move.")
    if "stranded" in friend["done"]:
        friend["done"].remove("stranded")
        board.say("H7", f"Resupplied, {board.named(end)} can act again.")
    board.set_supply(start, giver["supply"] - 1)
    board.set_supply(end, friend["supply"] + 1)
    return Deed(f"{board.named(start)} gives 1 supply to {board.named(end)}.")


def _raid(board: Board, start: str, end: str) -> Deed:
    _spend_move(board, start, "HR2", "A raid")
    victim = _other(board, start, end, "H14", friend=False)
    board.say("H14", "A raid takes 1 supply from an adjacent enemy.")
    board.say("HR9", "The Recon keeps none of it.")
    board.set_supply(end, max(0, victim["supply"] - 1))
    if not victim["supply"] and victim.get("reaction") == "self-destruct":
        board.say("H19", "Raided down to no supply, the Sapper is disarmed.")
        board.disarm(end)
    return Deed(
        f"{board.named(start)} raids {board.named(end)}, which has {victim['supply']} supply left."
    )


def _mend(board: Board, tile: str, rule: str, terms: keys.Repair) -> str:
    unit = board.units[tile]
    full, gain = board.rules[keys.STATS[unit["type"]].health], board.rules[terms.health]
    if unit["health"] >= full:
        raise Illegal(rule, f"{board.named(tile)} is not damaged.")
    board.pay(rule, "The repair", terms.cost)
    board.say(rule, f"It restores {gain} health, up to {full}.", terms.health)
    board.set_health(tile, min(full, unit["health"] + gain))
    return f"{board.named(tile)} is repaired to {unit['health']} health."


def _field_repair(board: Board, start: str, end: str) -> Deed:
    _spend_move(board, start, "HR2", "A field repair")
    _other(board, start, end, "H14", friend=True)
    verdict = _mend(board, end, "H14", keys.FIELD_REPAIR)
    return Deed(verdict, summary=f"{board.named(start)} makes a field repair: {verdict}")


def repair(board: Board, tile: str) -> str:
    unit, connected = acting(board, tile), board.connected(board.side)
    if board.terrain(tile) not in ("city", "base"):
        raise Illegal("H20", f"Repairs need a city or base, and {tile} is {board.terrain(tile)}.")
    if tile not in connected and connected.isdisjoint(board.around(tile).values()):
        raise Illegal("H20", f"{tile} is neither connected nor next to connected territory.")
    verdict = _mend(board, tile, "H20", keys.REPAIR)
    board.say("HR2", "A repair ends the unit's movement.")
    unit["moves"] = 0
    return verdict


def react(board: Board, tile: str, facing: Callable[[], Direction]) -> str:
    """`facing` is asked only of a unit that has overwatch and may arm it."""
    reaction = REACTIONS.get(occupant(board, tile)["type"])
    if reaction is None:
        raise Illegal("H21", "A Battery has no reaction.")
    unit = acting(board, tile)
    if unit["supply"] < 2:
        raise Illegal(
            "H16", f"A reaction needs more than 1 supply; {board.named(tile)} has {unit['supply']}."
        )
    unit["reaction"] = reaction
    watching = ""
    if reaction == "overwatch":
        way = facing()
        unit["facing"], unit["moves"] = way, 0
        watched = watched_in_words(board, tile)
        watching = f", watching {watched}"
        used = [keys.INFANTRY_WATCHES] if unit["type"] == "infantry" else []
        board.say("H17", f"It watches {watched}.", *used)
        board.say("HR2", "Overwatch ends its movement.")
    elif reaction == "self-destruct":
        unit["moves"] = 0
        board.say("H19", "Both sides are told. Arming takes its action and remaining moves.")
    else:
        board.say("H18", "The next attack on it misses, unless it attacks first.")
    board.say("HR8", f"It lasts until {board.side}'s next turn starts.")
    board.changes += changed(f"{board.named(tile)}, reaction", None, board.reaction(tile))
    return f"{board.named(tile)} arms {board.reaction(tile)}{watching}."


def watched_in_words(board: Board, tile: str) -> str:
    return listed(sorted(board.watched(tile), key=grid.place)) or "only the map's edge"
