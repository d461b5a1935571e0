"""A unit's one action: an attack, its range action, a repair or a reaction (H14 to H20)."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from referee.core.display import Direction
from referee.core.errors import BadInput, Illegal
from referee.core.result import Repeated
from referee.core.values import listed
from referee.games.hex import keys
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board, Objection, uphold
from referee.games.hex.rules.combat import Fight, Fighter, Ground, fight_verdict, resolve_fight
from referee.games.hex.rules.movement import command_objection, mark, occupant
from referee.games.hex.state import REACTIONS, Unit, UnitType, unit_title


class Deed(NamedTuple):
    """How an attack or a range action went. Only a fight has more than the first two."""

    verdict: str
    summary: str = ""
    """Who did it to whom, where the verdict does not say."""
    fight: Fight | None = None
    foreseen: str = ""
    """The verdict as a preview gives it, before a defender has chosen its retreat."""
    gist: str = ""
    """The same in few enough words for a line of a menu."""
    harm: str = ""
    """What came of it in few words, without anybody who is unhurt."""
    refuges: Sequence[str] = ()
    """The tiles that an evading Recon could go to, with the usual one first."""
    evaded_to: str | None = None
    via: str = ""
    """The tile that the attacker moved to first, if it did."""


def action_objection(board: Board, tile: str, *, attacking: bool = False) -> Objection:
    """Why the unit on a tile has no action to spend. An attack may follow Evade (HR7)."""
    if objection := command_objection(board, tile):
        return objection
    unit = board.units[tile]
    if "acted" in unit["done"] and not (attacking and unit.get("reaction") == "evade"):
        return "H14", f"{board.named(tile)} has already used its one action this turn."
    return None


def _takes_a_move(board: Board, tile: str, rule: str, what: str) -> Objection:
    type = board.units[tile]["type"]
    if board.units[tile]["moves"]:
        return None
    hint = " A Battery fires with its range action." if type == "battery" else ""
    return rule, f"{what} takes a move, and {board.named(tile)} has none (hex.{type}.moves).{hint}"


def _needs_other(
    board: Board, start: str, end: str, rule: str, *, friend: bool, near: bool = True
) -> Objection:
    if end not in board.units:
        return rule, f"There is no unit on {end}."
    if start == end or (board.units[end]["side"] == board.side) != friend:
        wanted = "a friend" if friend else "an enemy"
        return rule, f"That needs {wanted}, not {board.named(end)}."
    if near and end not in board.land.neighbours(start):
        return rule, f"{board.named(end)} is not next to {start}."
    return None


def _spend_action(board: Board, tile: str) -> Unit:
    board.state["focus"] = tile
    mark(board.units[tile], "acted")
    return board.units[tile]


def attacker_objection(board: Board, tile: str) -> Objection:
    """Why the unit on a tile cannot attack, whoever its target is."""
    spent = action_objection(board, tile, attacking=True)
    return spent or _takes_a_move(board, tile, "H14", "An attack")


def attack_objection(board: Board, start: str, end: str) -> Objection:
    return attacker_objection(board, start) or _needs_other(board, start, end, "H15", friend=False)


def attack(board: Board, start: str, end: str, evade_to: str | None = None) -> Deed:
    """Attack a neighbour. A Recon that evades takes its usual retreat, unless given another."""
    uphold(attack_objection(board, start, end))
    unit = _spend_action(board, start)
    unit["moves"] -= 1
    if unit.get("reaction") == "evade":
        board.say("H18", "Attacking cancels its Evade.")
        board.disarm(start)
    board.say("H14", "The attack takes the unit's action and one move.")
    return _fight(board, start, end, evade_to, indirect=False)


def _fighter(board: Board, tile: str) -> Fighter:
    unit, name = board.units[tile], board.named(tile)
    return Fighter(name, unit["type"], unit["health"], unit["supply"], unit.get("reaction"))


def _refuges(board: Board, start: str, end: str) -> list[str]:
    """Free tiles one further from the attacker: straight back, then clockwise from N (HR7)."""
    side, back = board.units[end]["side"], grid.heading(start, end)
    free = {
        way: tile
        for way, tile in board.land.around(end).items()
        if grid.distance(start, tile) > grid.distance(start, end)
        and tile not in board.units
        and not board.barred(tile, side)
    }
    return [free[way] for way in sorted(free, key=lambda way: way != back)]


def ground_of(board: Board, start: str, end: str, *, indirect: bool) -> Ground:
    """What the map says about an attack by the side to play, from `start` on the unit at `end`."""
    helpers = tuple(
        _fighter(board, tile)
        for tile in board.land.around(end).values()
        if tile in board.units
        and board.units[tile]["type"] == "infantry"
        and board.units[tile]["side"] != board.side
        and start in board.watched(tile)
    )
    evades = board.units[end].get("reaction") == "evade"
    return Ground(
        indirect=indirect,
        cover=board.has_cover(end),
        watched=start in board.watched(end),
        helpers=helpers,
        can_retreat=evades and bool(_refuges(board, start, end)),
        can_advance=not board.is_battery_site(end, board.side),
    )


def _fight(board: Board, start: str, end: str, evade_to: str | None, *, indirect: bool) -> Deed:
    attacker, defender = _fighter(board, start), _fighter(board, end)
    ground = ground_of(board, start, end, indirect=indirect)
    fight = resolve_fight(attacker, defender, ground, board.rules)
    board.steps += fight.steps
    if defender.reaction == "evade" and fight.defender_health:
        board.disarm(end)
    if fight.evaded:
        deed = _evade(board, end, _refuges(board, start, end), evade_to)
    else:
        deed = _land_blows(board, start, end, fight, fight_verdict(attacker, defender, fight))
    summary = f"{attacker.name} {'fires on' if indirect else 'attacks'} {defender.name}"
    return deed._replace(summary=f"{summary}: {deed.verdict}", fight=fight)


def _evade(board: Board, tile: str, free: list[str], chosen: str | None) -> Deed:
    name, end, choices = board.named(tile), chosen or free[0], listed(free, "or")
    if end not in free:
        raise Illegal("HR7", f"{name} can retreat only to {choices}.")
    board.relocate(tile, end)
    gist = f"{name} evades to {choices}{', as the defender chooses' if free[1:] else ''}"
    verdict, harm = f"{name} evades to {end}.", f"it evades to {end}"
    return Deed(verdict, foreseen=f"{gist}.", gist=gist, harm=harm, refuges=free, evaded_to=end)


def _land_blows(board: Board, start: str, end: str, fight: Fight, verdict: str) -> Deed:
    fates, harm = [], []
    for tile, left in ((end, fight.defender_health), (start, fight.attacker_health)):
        title, health = unit_title(board.units[tile]), board.units[tile]["health"]
        if left == health:
            fates.append(f"{title} unhurt")
        else:
            fates.append(f"{title} {health} → {left}" if left else f"{title} destroyed")
            harm.append(fates[-1])
        board.set_health(tile, left)
    if fight.advances:
        mark(board.units[start], "moved")
        board.relocate(start, end)
    return Deed(verdict, foreseen=verdict, gist=", ".join(fates), harm=", ".join(harm))


class Special(NamedTuple):
    """A type of unit's range action."""

    name: Literal["give supply", "fire", "raid", "field repair"]
    verb: str
    helps: bool = False
    """Whether it is for a friend, and not against an enemy."""


SPECIALS: dict[UnitType, Special] = {
    "infantry": Special("give supply", "supplies", helps=True),
    "tank": Special("fire", "fires on"),
    "recon": Special("raid", "raids"),
    "sapper": Special("field repair", "repairs", helps=True),
    "battery": Special("fire", "fires on"),
}


def _user_objection(board: Board, tile: str) -> Objection:
    """Why the unit on a tile cannot use its range action, whoever its target is."""
    if objection := action_objection(board, tile):
        return objection
    type = board.units[tile]["type"]
    if type == "tank" and "moved" in board.units[tile]["done"]:
        return "H14", f"{board.named(tile)} has moved this turn, so it cannot fire."
    if type == "battery" and tile in board.state["demolishing"]:
        return "H13", f"{board.named(tile)} is being demolished and cannot fire."
    if type in ("recon", "sapper"):
        return _takes_a_move(board, tile, "HR2", f"A {SPECIALS[type].name}")
    return None


def special_objection(board: Board, start: str, end: str) -> Objection:
    if objection := _user_objection(board, start):
        return objection
    type = board.units[start]["type"]
    friend, near = SPECIALS[type].helps, type != "battery"
    if objection := _needs_other(board, start, end, "H14", friend=friend, near=near):
        return objection
    if type == "infantry":
        return _gift_objection(board, start, end)
    if type == "sapper":
        return _mending_objection(board, end, "H14", keys.FIELD_REPAIR)
    return shot_objection(board, start, end) if type == "battery" else None


def shot_objection(board: Board, start: str, end: str) -> Objection:
    """Why a Battery on one tile could not hit another: its range, or its sight."""
    far = grid.distance(start, end)
    least, most = board.rules[keys.BATTERY_MIN_RANGE], board.rules[keys.BATTERY_MAX_RANGE]
    if not least <= far <= most:
        key = keys.BATTERY_MIN_RANGE if far < least else keys.BATTERY_MAX_RANGE
        return "H14", f"{end} is {far} away; the range is {least} to {most} (hex.{key.name})."
    if blocking := board.land.obstacles(start, end):
        return "H2", f"The shot at {end} is stopped by the Mountain at {listed(blocking)}."
    return None


def _fire(board: Board, start: str, end: str, evade_to: str | None) -> Deed:
    if board.units[start]["type"] == "tank":
        board.say("H14", "A Tank that fires does not move this turn.")
        board.units[start]["moves"] = 0
    else:
        limits = keys.BATTERY_MIN_RANGE, keys.BATTERY_MAX_RANGE
        within = " to ".join(str(board.rules[key]) for key in limits)
        board.say("H14", f"{end} is {grid.distance(start, end)} away, within {within}.", *limits)
        board.say("H2", "No Mountain is in the way.")
    return _fight(board, start, end, evade_to, indirect=True)


def _gift_objection(board: Board, start: str, end: str) -> Objection:
    if board.units[start]["supply"] < 1:
        return "H14", f"{board.named(start)} has no supply to give."
    type = board.units[end]["type"]
    if board.units[end]["supply"] >= board.full(type).supply:
        return "HR9", f"{board.named(end)} is already full of supply (hex.{type}.supply)."
    return None


def _give_supply(board: Board, start: str, end: str) -> Deed:
    giver, friend = board.units[start], board.units[end]
    board.say("H14", "Infantry gives 1 of its supply, and may still move.")
    if "stranded" in friend["done"]:
        friend["done"].remove("stranded")
        board.say("H7", f"Resupplied, {board.named(end)} can act again.")
    board.set_supply(start, giver["supply"] - 1)
    board.set_supply(end, friend["supply"] + 1)
    return Deed(f"{board.named(start)} gives 1 supply to {board.named(end)}.")


def _raid(board: Board, start: str, end: str) -> Deed:
    board.units[start]["moves"] -= 1
    left = max(0, board.units[end]["supply"] - 1)
    board.say("H14", "A raid takes 1 supply from an adjacent enemy.")
    board.say("HR9", "The Recon keeps none of it.")
    board.set_supply(end, left)
    if not left and board.reaction(end) == "self-destruct":
        board.say("H19", "Raided down to no supply, the Sapper is disarmed.")
        board.disarm(end)
    return Deed(f"{board.named(start)} raids {board.named(end)}, which has {left} supply left.")


def special(board: Board, start: str, end: str, evade_to: str | None = None) -> Deed:
    """Use a unit's range action."""
    uphold(special_objection(board, start, end))
    unit = _spend_action(board, start)
    if unit["type"] == "infantry":
        return _give_supply(board, start, end)
    if unit["type"] == "recon":
        return _raid(board, start, end)
    if unit["type"] == "sapper":
        unit["moves"] -= 1
        verdict = _mend(board, end, "H14", keys.FIELD_REPAIR)
        return Deed(verdict, f"{board.named(start)} makes a field repair: {verdict}")
    return _fire(board, start, end, evade_to)


def _mending_objection(board: Board, tile: str, rule: str, terms: keys.Repair) -> Objection:
    unit = board.units[tile]
    if unit["health"] >= board.full(unit["type"]).health:
        return rule, f"{board.named(tile)} is not damaged."
    return board.price_objection(rule, "The repair", terms.cost)


def _mend(board: Board, tile: str, rule: str, terms: keys.Repair) -> str:
    unit = board.units[tile]
    full, gain = board.full(unit["type"]).health, board.rules[terms.health]
    board.pay(rule, "The repair", terms.cost)
    board.say(rule, f"It restores {gain} health, up to {full}.", terms.health)
    board.set_health(tile, min(full, unit["health"] + gain))
    return f"{board.named(tile)} is repaired to {unit['health']} health."


def repair_objection(board: Board, tile: str) -> Objection:
    if objection := action_objection(board, tile):
        return objection
    if (terrain := board.terrain[tile]) not in ("city", "base"):
        return "H20", f"Repairs need a city or base, and {tile} is {terrain}."
    connected = board.connected(board.side)
    if tile not in connected and connected.isdisjoint(board.land.neighbours(tile)):
        return "H20", f"{tile} is neither connected nor next to connected territory."
    return _mending_objection(board, tile, "H20", keys.REPAIR)


def repair(board: Board, tile: str) -> str:
    uphold(repair_objection(board, tile))
    _spend_action(board, tile)["moves"] = 0
    verdict = _mend(board, tile, "H20", keys.REPAIR)
    board.say("HR2", "A repair ends the unit's movement.")
    return verdict


def reaction_objection(board: Board, tile: str) -> Objection:
    unit = occupant(board, tile)
    if unit["type"] not in REACTIONS:
        return "H21", "A Battery has no reaction."
    if objection := action_objection(board, tile):
        return objection
    if unit["supply"] < 2:
        name = board.named(tile)
        return "H16", f"A reaction needs more than 1 supply; {name} has {unit['supply']}."
    return None


def react(board: Board, tile: str, facing: Direction | None = None) -> str:
    """Arm a unit's reaction. Only overwatch has a use for `facing`."""
    uphold(reaction_objection(board, tile))
    unit, name = _spend_action(board, tile), board.named(tile)
    reaction = unit["reaction"] = REACTIONS[unit["type"]]
    watching = ""
    if reaction == "overwatch":
        if facing is None:
            raise BadInput("Overwatch needs a direction.")
        unit["facing"], unit["moves"] = facing, 0
        watched = watch_in_words(board.watched(tile))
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
    board.changes.append(Repeated(f"{name}, reaction", "none", board.reaction(tile)))
    return f"{name} arms {board.reaction(tile)}{watching}."


def watch_in_words(watched: list[str]) -> str:
    return listed(sorted(watched, key=grid.place)) or "only the map's edge"
