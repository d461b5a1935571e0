"""What a unit's one action does: attack, range action, reaction or repair (H14 to H20)."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from referee.core.display import Direction
from referee.core.errors import Illegal
from referee.core.names import listed
from referee.core.result import changed, in_verdict
from referee.games.hex import keys
from referee.games.hex.rules import allowed, grid
from referee.games.hex.rules.board import Board, uphold
from referee.games.hex.rules.combat import Fight, Fighter, Ground, resolve_fight
from referee.games.hex.rules.movement import mark
from referee.games.hex.state import REACTIONS, Unit, UnitType, unit_title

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
    foreseen: str = ""
    """The verdict as a preview gives it, where somebody has a choice still to make."""
    harm: str = ""
    """The gist, without anybody who is unhurt."""


def usual_retreat(tiles: list[str]) -> str:
    return tiles[0]


def _spend_action(board: Board, tile: str) -> Unit:
    board.state["focus"] = tile
    mark(board.units[tile], "acted")
    return board.units[tile]


def attack(board: Board, start: str, end: str, retreat: Retreat = usual_retreat) -> Deed:
    uphold(allowed.attack_objection(board, start, end))
    unit = _spend_action(board, start)
    unit["moves"] -= 1
    if unit.get("reaction") == "evade":
        board.say("H18", "Attacking cancels its Evade.")
        board.disarm(start)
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


def ground_of(board: Board, start: str, end: str, *, indirect: bool) -> Ground:
    """What the map says about an attack by the side to play, from `start` on the unit at `end`."""
    helpers = tuple(
        _fighter(board, tile)
        for tile in board.around(end).values()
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
        can_retreat=evades and bool(_retreats(board, start, end)),
        can_advance=not board.is_battery_site(end, board.side),
    )


def _fight(board: Board, start: str, end: str, retreat: Retreat, *, indirect: bool) -> Deed:
    attacker, defender = _fighter(board, start), _fighter(board, end)
    ground = ground_of(board, start, end, indirect=indirect)
    fight = resolve_fight(attacker, defender, ground, board.rules)
    board.steps += fight.steps
    if defender.reaction == "evade" and fight.defender_health:
        board.disarm(end)
    if fight.evaded:
        free = _retreats(board, start, end)
        refuge = retreat(free)
        if refuge not in free:
            raise Illegal("HR7", f"{defender.name} can retreat only to {listed(free, 'or')}.")
        board.relocate(end, refuge)
        verdict = f"{defender.name} evades to {refuge}."
        summary = fight_summary(attacker, defender, ground, verdict)
        choice = f"{defender.name} evades to {listed(free, 'or')}, as the defender chooses."
        return Deed(verdict, fight, refuge, summary, foreseen=choice if free[1:] else "")
    fates = ((board.units[end], fight.defender_health), (board.units[start], fight.attacker_health))
    gist = ", ".join(_fate_in_brief(*fate) for fate in fates)
    harm = ", ".join(_fate_in_brief(unit, left) for unit, left in fates if left != unit["health"])
    board.set_health(end, fight.defender_health)
    board.set_health(start, fight.attacker_health)
    if fight.advances:
        mark(board.units[start], "moved")
        board.relocate(start, end)
    verdict = fight_verdict(attacker, defender, fight)
    summary = fight_summary(attacker, defender, ground, verdict)
    return Deed(verdict, fight, summary=summary, gist=gist, harm=harm)


def _fate_in_brief(unit: Unit, left: int) -> str:
    name, health = unit_title(unit), unit["health"]
    if left == health:
        return f"{name} unhurt"
    return f"{name} {health} → {left}" if left else f"{name} destroyed"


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
    uphold(allowed.special_objection(board, start, end))
    unit = _spend_action(board, start)
    if unit["type"] == "infantry":
        return _give_supply(board, start, end)
    if unit["type"] == "recon":
        return _raid(board, start, end)
    if unit["type"] == "sapper":
        return _field_repair(board, start, end)
    if unit["type"] == "tank":
        board.say("H14", "A Tank that fires does not move this turn.")
        unit["moves"] = 0
    else:
        _explain_shot(board, start, end)
    return _fight(board, start, end, retreat, indirect=True)


def _explain_shot(board: Board, start: str, end: str) -> None:
    far = grid.distance(start, end)
    least, most = board.rules[keys.BATTERY_MIN_RANGE], board.rules[keys.BATTERY_MAX_RANGE]
    board.say(
        "H14",
        f"{end} is {far} away, within {least} to {most}.",
        keys.BATTERY_MIN_RANGE,
        keys.BATTERY_MAX_RANGE,
    )
    board.say("H2", "No Mountain is in the way.")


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
    victim = board.units[end]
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
    board.pay(rule, "The repair", terms.cost)
    board.say(rule, f"It restores {gain} health, up to {full}.", terms.health)
    board.set_health(tile, min(full, unit["health"] + gain))
    return f"{board.named(tile)} is repaired to {unit['health']} health."


def _field_repair(board: Board, start: str, end: str) -> Deed:
    board.units[start]["moves"] -= 1
    verdict = _mend(board, end, "H14", keys.FIELD_REPAIR)
    return Deed(verdict, summary=f"{board.named(start)} makes a field repair: {verdict}")


def repair(board: Board, tile: str) -> str:
    uphold(allowed.repair_objection(board, tile))
    unit = _spend_action(board, tile)
    verdict = _mend(board, tile, "H20", keys.REPAIR)
    board.say("HR2", "A repair ends the unit's movement.")
    unit["moves"] = 0
    return verdict


def react(board: Board, tile: str, facing: Callable[[], Direction]) -> str:
    """`facing` is asked only of a unit that has overwatch and may arm it."""
    uphold(allowed.reaction_objection(board, tile))
    unit = _spend_action(board, tile)
    reaction = unit["reaction"] = REACTIONS[unit["type"]]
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
    board.changes += in_verdict(
        changed(f"{board.named(tile)}, reaction", None, board.reaction(tile))
    )
    return f"{board.named(tile)} arms {board.reaction(tile)}{watching}."


def watched_in_words(board: Board, tile: str) -> str:
    return listed(sorted(board.watched(tile), key=grid.place)) or "only the map's edge"
