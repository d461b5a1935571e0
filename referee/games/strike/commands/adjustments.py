"""`strike adjust`: much of this game happens off our pages."""

from typing import Any

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, begun
from referee.core.errors import BadInput
from referee.core.fields import (
    NEW_NAME,
    Field,
    Option,
    Settled,
    Takes,
    named,
    number,
    setting,
    switch,
)
from referee.core.names import distinct
from referee.core.result import Change, Result, adjusted, changed
from referee.games.strike import cards, menus, state, view
from referee.games.strike.cards import Stat
from referee.games.strike.commands.aftermath import restated
from referee.games.strike.commands.durations import UNTIL, last_shift
from referee.games.strike.commands.lockdowns import lift, lock
from referee.games.strike.fields import kelvins
from referee.games.strike.notation import Typed, read_unit
from referee.games.strike.participants import (
    restat,
)
from referee.games.strike.rules import Personnel
from referee.games.strike.state import STRIKE, StrikeState


def _stats(raw: object) -> Typed:
    typed = read_unit(raw, (), ())
    if typed.name or typed.gear:
        raise BadInput('Give only stats, such as "atk=3 guard raider=no".')
    return typed


WHAT = named("name", "A player, unit or Facility")
HEAT_BY = kelvins("heat_by", "HEAT to add, or with a minus to take", values.signed_points)
HEAT = kelvins("heat", "HEAT to set")
HACK_BY = number("hack_by", "HACK counters to add, or with a minus to take", values.modifier)
HACK = number("hack", "HACK counters to set", values.stat)
LOCKDOWN = setting("lockdown", "Under LOCKDOWN?")
OWN: dict[Stat, Field[Any]] = {
    "damage": number("damage", "Damage on the unit", values.stat),
    **{word: setting(word, f"{word.title()}?") for word in cards.CONDITIONS},
    "atk": number("atk", "The unit's ATK, without gear", cards.PRINTED["atk"]),
    "hp": number("hp", "The unit's HP, without gear", cards.PRINTED["hp"]),
}
OWN_BY: dict[Stat, Field[int]] = {
    "damage": number("damage_by", "Damage to add, or with a minus to heal", values.modifier),
    "atk": number("atk_by", "ATK to add, or with a minus to take", values.modifier),
    "hp": number("hp_by", "HP to add, or with a minus to take", values.modifier),
}
STATS = Field("stats", 'Other stats, as "guard raider=no hack=1"', _stats, metavar="STATS")
UNEQUIP = Field("unequip", "Gear to take away", values.name, metavar="GEAR", takes=Takes.NAME)
INTEGRITY = number("integrity", "The Facility's Integrity", values.stat)
INTEGRITY_BY = number("integrity_by", "Integrity to add, or with a minus to take", values.modifier)
NO_GRANTS = switch("no_grants", "End all the Facility's GRANTS")
REMOVE = switch("remove", "Take it out of play")

_PLAYER: list[Field[Any]] = [HEAT_BY, HEAT, HACK_BY, HACK, LOCKDOWN, NEW_NAME]
_UNIT: list[Field[Any]] = [*OWN.values(), STATS, UNEQUIP, REMOVE, *OWN_BY.values()]
_SITE: list[Field[Any]] = [INTEGRITY, NO_GRANTS, REMOVE, INTEGRITY_BY]
_FOR_A_TIME: list[Field[Any]] = [OWN_BY["atk"], OWN_BY["hp"], OWN["atk"], OWN["hp"], STATS]
_FIELDS = [*_PLAYER, *_UNIT, INTEGRITY, INTEGRITY_BY, NO_GRANTS]


def adjust(call: Call) -> Result:
    """Change anything tracked about a player, a unit or a Facility.

    With --until, a change to a unit's ATK, HP, HACK or traits ends at that player's next Shift End.
    """
    game = begun(call, STRIKE)
    before = state.personnel(call.state, call.rules)
    options = menus.player_options(game)
    for player in state.shift_first(game):
        options += [Option(n, view.label(before[n], player)) for n in state.units_of(game, player)]
        options += [menus.facility_option(game, n) for n in state.facilities_of(game, player)]
    name = menus.pick_piece(call, WHAT, options, "player, unit or Facility")
    if name in game["players"]:
        allowed = _PLAYER
    elif name in before:
        allowed = _UNIT
    else:
        allowed = _SITE
    call.only(allowed, _FIELDS, name)
    until = last_shift(call, game) if name in before else None
    if until:
        allowed = _FOR_A_TIME
        call.only(allowed, _FIELDS, "a change that ends with a shift")
    elif name not in before and call.gave(UNTIL):
        raise BadInput(f"{UNTIL.flag} applies only to a unit's stats, and {name} is no unit.")
    wanted = call.some(allowed)
    if until:
        made = Result("", _for_a_time(game["units"][name], before[name], wanted, until))
    elif wanted.get(REMOVE):
        made = Result("", [state.destroy(game, name)])
    elif name in game["players"]:
        made = _player(call, game, name, wanted)
    elif name in before:
        made = Result("", _unit(call, game["units"][name], before[name], wanted))
    else:
        made = Result("", _site(game, name, wanted))
    after = restated(call, game, before, "")
    result = adjusted([*made.changes, *after.changes], [*made.steps, *after.steps])
    if owner := state.owner_of(game, name):
        result = result._replace(
            verdict=f"{name} ({owner}): {result.verdict}",
            summary=result.summary.replace(name, f"{name} ({owner})", 1),
        )
    return result._replace(reminders=made.reminders)


def _total(label: str, now: int, set_to: int | None, by: int) -> int:
    total = (now if set_to is None else set_to) + by
    if total < 0:
        raise BadInput(f"{label} is {now} and cannot go below 0.")
    return total


def _player(call: Call, game: StrikeState, name: str, wanted: Settled) -> Result:
    player, reminders, steps = game["players"][name], [], []
    heat = _total(f"{name}'s HEAT", player["heat"], wanted.get(HEAT), wanted.get(HEAT_BY, 0))
    values.within_limit(heat, "HEAT")
    hack = _total(f"{name}'s HACK", player["hack"], wanted.get(HACK), wanted.get(HACK_BY, 0))
    values.within_limit(hack, "HACK")
    if player["lockdown"] and hack > player["hack"]:
        reminders.append(f"{name} is under LOCKDOWN, which bars new HACK counters (K4).")
    changes = changed(f"{name}'s HEAT", player["heat"], heat)
    changes += changed(f"{name}'s HACK", player["hack"], hack)
    player["heat"], player["hack"] = heat, hack
    locked = wanted.get(LOCKDOWN, player["lockdown"])
    changes += changed(f"{name}'s LOCKDOWN", player["lockdown"], locked)
    if not locked:
        lift(game, name)
    elif not player["lockdown"]:
        steps = lock(call, game, name)
    if new_name := wanted.get(NEW_NAME):
        for other in (state.opponent(game, name), *game["units"], *game["facilities"]):
            distinct([other, new_name], "players or cards in play")
        state.rename(game, name, new_name)
        changes += changed(f"{name}'s name", name, new_name)
    return Result("", changes, steps, reminders=reminders)


def _unit(call: Call, unit: state.Unit, now: Personnel, wanted: Settled) -> list[Change]:
    name = now.name
    stats = dict(wanted[STATS].stats) if wanted.has(STATS) else {}
    stats |= {stat: wanted[field] for stat, field in OWN.items() if wanted.has(field)}
    for stat, field in OWN_BY.items():
        if wanted.has(field):
            label = f"{name}'s {stat if stat == 'damage' else stat.upper()}"
            start = stats.get(stat, getattr(now, stat))
            if start is None:
                raise BadInput(f"{label} is not known yet; set it with {OWN[stat].flag}.")
            total = _total(label, start, None, wanted[field])
            stats |= cards.read_stats([(stat, total)], cards.IN_PLAY)
    restat(call, unit, stats)
    if not wanted.has(UNEQUIP):
        return []
    gear = call.match(wanted[UNEQUIP], list(dict.fromkeys(unit["gear"])), f"gear on {name}")
    call.keep(UNEQUIP, gear)
    unit["gear"].remove(gear)
    return [Change(f"{name}, {gear}", "held", "gone")]


def _for_a_time(unit: state.Unit, now: Personnel, wanted: Settled, until: int) -> list[Change]:
    """A number is kept as what it adds, so that a lasting change made meanwhile outlives it."""
    stats = dict(wanted[STATS].stats) if wanted.has(STATS) else {}
    stats |= {stat: wanted[field] for stat, field in OWN.items() if wanted.has(field)}
    if not wanted.pairs or stats.keys() - {*cards.NUMBERS, *cards.TRAITS}:
        raise BadInput("Only a change of ATK, HP, HACK or traits can end with a shift.")
    for stat in stats:
        if stat in cards.TRAITS:
            continue
        if (own := getattr(now, stat)) is None:
            label = f"{now.name}'s {stat.upper()}"
            raise BadInput(f"{label} is not known yet; add to it with {OWN_BY[stat].flag}.")
        if stat != "hack":  # a unit's HACK already counts its effects
            own += sum(effect["stats"].get(stat, 0) for effect in unit.get("effects", ()))
        stats[stat] -= own
    for stat, field in OWN_BY.items():
        if wanted.has(field):
            stats[stat] = stats.get(stat, 0) + wanted[field]
    before = view.effects(unit)
    unit.setdefault("effects", []).append(state.Effect(stats=stats, until=until))
    return changed(f"{now.name}, effects", "; ".join(before), "; ".join(view.effects(unit)))


def _site(game: StrikeState, name: str, wanted: Settled) -> list[Change]:
    site = game["facilities"][name]
    integrity = wanted.get(INTEGRITY, site["integrity"]) + wanted.get(INTEGRITY_BY, 0)
    if integrity <= 0:
        return [state.destroy(game, name)]
    integrity = values.stat(integrity)
    grants = [] if wanted.get(NO_GRANTS) else site["grants"]
    changes = changed(f"{name}, Integrity", site["integrity"], integrity)
    changes += changed(f"{name}, GRANTS", view.grants(site["grants"]), view.grants(grants))
    site["integrity"], site["grants"] = integrity, grants
    return changes


COMMANDS = (
    Command(
        "strike.adjust", adjust, "strike adjust Ann --heat-by 150", (WHAT, *_FIELDS, UNTIL), key="j"
    ),
)
