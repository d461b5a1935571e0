"""`strike adjust`: much of this game happens off our pages."""

from typing import Any

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, under_way
from referee.core.errors import BadInput
from referee.core.fields import Field, Option, named, setting, switch
from referee.core.result import Change, Result, adjusted, changed
from referee.games.strike import cards, state
from referee.games.strike.keeping import restated
from referee.games.strike.notation import Typed, read_unit
from referee.games.strike.state import Table


def _stats(raw: object) -> Typed:
    typed = read_unit(raw, (), ())
    if typed.name or typed.gear:
        raise BadInput('Give only stats, such as "atk=3 guard raider=no".')
    return typed


WHAT = named("name", "A player, unit or Facility")
HEAT_BY = Field("heat_by", "HEAT to add, or with a minus to take", values.signed_points)
HEAT = Field("heat", "HEAT to set", values.points)
HACK_BY = Field("hack_by", "HACK counters to add, or with a minus to take", values.modifier)
HACK = Field("hack", "HACK counters to set", values.stat)
LOCKDOWN = setting("lockdown", "Under LOCKDOWN?")
OWN: list[Field[Any]] = [
    Field("damage", "Damage on the unit", values.stat),
    *(setting(word, f"{word.title()}?") for word in cards.CONDITIONS),
    Field("atk", "The unit's ATK, without gear", cards.PRINTED["atk"]),
    Field("hp", "The unit's HP, without gear", cards.PRINTED["hp"]),
]
STATS = Field("stats", 'Other stats, as "guard raider=no hack=1"', _stats, metavar="STATS")
UNEQUIP = Field("unequip", "Gear to take away", values.name, metavar="GEAR")
INTEGRITY = Field("integrity", "The Facility's Integrity", values.stat)
NO_GRANTS = switch("no_grants", "End all the Facility's GRANTS")
REMOVE = switch("remove", "Take it out of play")

_PLAYER: list[Field[Any]] = [HEAT_BY, HEAT, HACK_BY, HACK, LOCKDOWN]
_UNIT: list[Field[Any]] = [*OWN, STATS, UNEQUIP, REMOVE]
_SITE: list[Field[Any]] = [INTEGRITY, NO_GRANTS, REMOVE]
_FIELDS = [*_PLAYER, *_UNIT, INTEGRITY, NO_GRANTS]


def adjust(call: Call) -> Result:
    """Change anything tracked about a player, a unit or a Facility."""
    table: Table = under_way(call, "strike")
    before = state.personnel(call.state, call.rules)
    names = [*table["order"], *before]
    names += [name for player in table["order"] for name in state.facilities_of(table, player)]
    name = call.pick(WHAT, [Option(name) for name in names], "player, unit or Facility")
    allowed = _PLAYER if name in table["players"] else _UNIT if name in before else _SITE
    call.only(allowed, _FIELDS, name)
    wanted = call.some(allowed)
    reminders: list[str] = []
    if wanted.get("remove") or wanted.get("integrity") == 0:
        changes = [state.destroy(table, name)]
    elif name in table["players"]:
        changes = _player(table["players"][name], name, wanted, reminders)
    elif name in before:
        changes = _unit(call, table["units"][name], name, wanted)
    else:
        changes = _site(table["facilities"][name], name, wanted)
    after = restated(call, table, before, "")
    return adjusted([*changes, *after.changes], after.steps)._replace(reminders=reminders)


def _player(
    player: state.Player, name: str, wanted: values.Table, reminders: list[str]
) -> list[Change]:
    changes = []
    for key in ("heat", "hack"):
        total = wanted.get(key, player[key]) + wanted.get(f"{key}_by", 0)
        if total < 0:
            raise BadInput(f"{name}'s {key.upper()} is {player[key]} and cannot go below 0.")
        if key == "hack" and player["lockdown"] and total > player["hack"]:
            reminders.append(f"{name} is under LOCKDOWN, which bars new HACK counters (K4).")
        changes += changed(f"{name}'s {key.upper()}", player[key], total)
        player[key] = values.within_limit(total, key.upper())
    locked = wanted.get("lockdown", player["lockdown"])
    changes += changed(f"{name}'s LOCKDOWN", player["lockdown"], locked)
    player["lockdown"] = locked
    return changes


def _unit(call: Call, unit: state.Unit, name: str, wanted: values.Table) -> list[Change]:
    stats = {field.name: wanted[field.name] for field in OWN if field.name in wanted}
    state.restat(call, unit, (wanted["stats"].stats if "stats" in wanted else {}) | stats)
    if "unequip" not in wanted:
        return []
    gear = call.match(wanted["unequip"], list(dict.fromkeys(unit["gear"])), f"gear on {name}")
    call.keep(UNEQUIP, gear)
    unit["gear"].remove(gear)
    return [Change(f"{name}, {gear}", "held", "gone")]


def _site(site: state.Site, name: str, wanted: values.Table) -> list[Change]:
    integrity = wanted.get("integrity", site["integrity"])
    grants = [] if wanted.get("no_grants") else site["grants"]
    changes = changed(f"{name}, Integrity", site["integrity"], integrity)
    changes += changed(f"{name}, GRANTS", len(site["grants"]), len(grants))
    site["integrity"], site["grants"] = integrity, grants
    return changes


COMMANDS = (
    Command("strike.adjust", adjust, "strike adjust Ann --heat-by 150", (WHAT, *_FIELDS), key="j"),
)
