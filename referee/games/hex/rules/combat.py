"""One exchange of blows, H15 to H19. It needs no map, so `hex fight` shares it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from referee.core.result import HouseRules, Key, Step
from referee.games.hex import keys
from referee.games.hex.state import Reaction, UnitType


class Fighter(NamedTuple):
    name: str
    type: UnitType
    health: int
    supply: int = 1
    reaction: Reaction | None = None


class Ground(NamedTuple):
    """What the map has to say about an attack."""

    indirect: bool = False
    cover: bool = False
    watched: bool = True
    """The defender's overwatch, if it has one, faces the attacker."""
    helpers: Sequence[Fighter] = ()
    """Infantry on overwatch, next to the defender and watching the attacker's tile."""
    can_retreat: bool = True
    can_advance: bool = True
    """False where the defender stands on the attacker's own battery site (H12)."""


class Fight(NamedTuple):
    attacker_health: int
    defender_health: int
    evaded: bool
    advances: bool
    steps: list[Step]


def blow(health: int) -> int:
    """Half the hitter's health, rounded up (H15)."""
    return (health + 1) // 2


def resolve_fight(attacker: Fighter, defender: Fighter, ground: Ground, rules: HouseRules) -> Fight:
    steps: list[Step] = []
    mine, theirs = attacker.health, defender.health

    def say(rule: str, text: str, *used: Key[Any]) -> None:
        steps.append(rules.step(rule, text, *used))

    def hit_attacker(rule: str, hitter: Fighter, health: int, how: str, *used: Key[Any]) -> int:
        left = max(0, mine - blow(health))
        say(rule, f"{hitter.name} {how} for {blow(health)}, half of {health}: {left} left.", *used)
        return left

    reaction = defender.reaction if defender.supply else None
    if defender.reaction and not reaction:
        say("H16", f"{defender.name} has no supply, so its {defender.reaction} does nothing.")

    if reaction == "evade" and ground.can_retreat:
        say("H18", f"{defender.name} evades: the attack misses, and it retreats one tile.")
        say("HR7", "The attacker stays put with its action spent, and no overwatch fires.")
        return Fight(mine, theirs, True, False, steps)
    if reaction == "evade":
        say("HR7", f"{defender.name} has nowhere to retreat to, so the attack lands.")

    if reaction == "self-destruct" and not ground.indirect:
        mine = max(0, mine - theirs)
        say(
            "H19", f"{defender.name} self-destructs for {theirs}, leaving {mine}; nobody else hits."
        )
        advances = mine > 0 and attacker.type != "battery" and ground.can_advance
        return Fight(mine, 0, False, advances, steps)

    watching = reaction == "overwatch" and ground.watched and not ground.indirect
    if watching:
        mine = hit_attacker("H17", defender, theirs, "is on overwatch and hits first")
    elif reaction == "overwatch" and not ground.indirect:
        say("HR5", f"{defender.name}'s overwatch faces another way.")
    for helper in ground.helpers:
        if mine and not ground.indirect:
            mine = hit_attacker("HR6", helper, helper.health, "joins the defence and hits first")
    if not mine:
        say("H17", f"{attacker.name} falls before it can strike.")
        return Fight(0, theirs, False, False, steps)

    damage = blow(mine)
    say("H15", f"{attacker.name} hits for {damage}: half of {mine}, rounded up.")
    if ground.indirect:
        key = keys.FIRE_BONUS[attacker.type]
        damage += rules[key]
        say("HR3", f"Its fire adds {rules[key]} after halving, making {damage}.", key)
    if ground.cover:
        damage = max(1, damage - rules[keys.COVER])
        say("H3", f"Cover takes off {rules[keys.COVER]}, never below 1: {damage}.", keys.COVER)
    theirs = max(0, theirs - damage)

    advances = False
    if ground.indirect:
        say("HR4", "Fire is indirect: nothing hits back, and the attacker does not advance.")
    elif not theirs and "battery" in (attacker.type, defender.type):
        say("HR12", "Nobody advances into a Battery's tile, or out of it.")
    elif not theirs and not ground.can_advance:
        say("H12", "The attacker cannot advance into its own side's battery site.")
    elif not theirs:
        say("H15", f"{defender.name} is destroyed, and the attacker advances into its tile.")
        advances = True
    elif defender.type == "battery":
        say("H21", "A Battery never hits back.")
    elif not defender.supply:
        say("H16", f"{defender.name} has no supply and cannot hit back.")
    elif watching and not rules[keys.OVERWATCH_ALSO_COUNTERS]:
        say("HR5", "Its first hit took the place of hitting back.", keys.OVERWATCH_ALSO_COUNTERS)
    elif watching:
        mine = hit_attacker("HR5", defender, theirs, "also hits back", keys.OVERWATCH_ALSO_COUNTERS)
    else:
        mine = hit_attacker("H15", defender, theirs, "hits back")
    return Fight(mine, theirs, False, advances, steps)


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
