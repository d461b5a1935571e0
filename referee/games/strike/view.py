"""A strike game in words: verdicts, menu lines and the scoreboard."""

from referee.core import values
from referee.core.display import Block, Grid
from referee.core.explain import HouseRules
from referee.core.names import counted
from referee.core.result import Change, Result, changed
from referee.games.strike import cards, state
from referee.games.strike.rules import Hit, Personnel, Strike, Target, total_atk, total_hp


def numbers(unit: Personnel) -> dict[str, int | None]:
    return {
        "atk": None if unit.atk is None else total_atk(unit, unit.atk),
        "hp": None if unit.hp is None else total_hp(unit, unit.hp),
        "damage": unit.damage,
    }


def stats(unit: Personnel) -> tuple[str, str]:
    """ATK, and HP as what is left of the whole."""
    atk, hp, damage = numbers(unit).values()
    left = f"?-{damage}" if damage else "?"
    if hp is not None:
        left = f"{hp - unit.damage}/{hp}" if damage else str(hp)
    return "?" if atk is None else str(atk), left


def traits(unit: Personnel) -> list[str]:
    hack = [f"HACK {unit.hack}"] if unit.hack else []
    return [trait.upper() for trait in cards.TRAITS if getattr(unit, trait)] + hack


def condition(unit: Personnel) -> str:
    return ", ".join(word for word in cards.CONDITIONS if getattr(unit, word)) or "ready"


def label(unit: Personnel, owner: str) -> str:
    atk, hp = stats(unit)
    return " ".join([f"{unit.name} ({owner})  ATK {atk} HP {hp}", *traits(unit)])


def stat_changes(before: Personnel, after: Personnel) -> list[Change]:
    old, new = numbers(before), numbers(after)
    moved: list[tuple[str, object, object]] = [
        (key.upper(), old[key], new[key]) for key in ("atk", "hp")
    ]
    moved.append(("traits", " ".join(traits(before)), " ".join(traits(after))))
    return [line for title, *pair in moved for line in changed(f"{after.name}, {title}", *pair)]


def unit_changes(before: Personnel, after: Personnel) -> list[Change]:
    return [
        *changed(after.name, condition(before), condition(after)),
        *changed(f"{after.name}, damage", before.damage, after.damage),
        *stat_changes(before, after),
    ]


def fate(name: str, hit: Hit) -> str:
    if hit.destroyed:
        return f"{name} is destroyed"
    return f"{name} takes {hit.damage_taken}" if hit.damage_taken else f"{name} is unhurt"


def verdict(strike: Strike, striker: Personnel, target: Target, blocker: Personnel | None) -> str:
    if blocker and strike.blocker:
        said = (
            f"Blocked: {fate(striker.name, strike.striker)}; {fate(blocker.name, strike.blocker)}"
        )
    elif strike.hack:
        said = f"{striker.name} hacks the reactor: {counted(strike.hack, 'HACK counter')}"
    elif strike.target is None:
        said = f"{striker.name} hits the reactor: {strike.heat} K of HEAT"
    elif isinstance(target, Personnel):
        said = f"{fate(target.name, strike.target)}; {fate(striker.name, strike.striker)}"
    else:
        said = f"{striker.name} gets through: {fate(target.name, strike.target)}"
    return f"{said}."


def granted(grant: state.Grant) -> str:
    adds = [
        k.upper() if v is True else f"{k.upper()} {v:+}" for k, v in sorted(grant["adds"].items())
    ]
    return f"{', '.join(adds)} to {grant.get('to', 'all')}"


def score(table: state.Table, player: str) -> str:
    held = table["players"][player]
    locked = ", LOCKDOWN" if held["lockdown"] else ""
    return f"{player}: HEAT {held['heat']} K, HACK {held['hack']}{locked}"


def stage(table: state.Table) -> str:
    return "" if table["over"] else f"Shift {table['shift']}"


def board(whole: values.Table, rules: HouseRules) -> Result:
    table: state.Table = whole["strike"]
    units = state.personnel(whole, rules)
    blocks: list[Block] = []
    players = {}
    for player in table["order"]:
        names = state.units_of(table, player)
        rows = [
            (
                " + ".join([name, *table["units"][name]["gear"]]),
                *stats(units[name]),
                condition(units[name]),
                " ".join(traits(units[name])),
            )
            for name in names
        ]
        for name in state.facilities_of(table, player):
            site = table["facilities"][name]
            grants = "; ".join(map(granted, site["grants"]))
            rows.append((name, "", str(site["integrity"]), "Facility", grants))
        headers = (score(table, player), *(("ATK", "HP", "", "") if rows else ()))
        blocks.append(Grid(headers, rows))
        players[player] = {
            "heat": table["players"][player]["heat"],
            "hack": table["players"][player]["hack"],
            "units": {name: numbers(units[name]) for name in names},
        }
    data = {
        "players": players,
        "shift": table["shift"],
        "on_shift": state.on_shift(table),
        "lockdown": {player: table["players"][player]["lockdown"] for player in table["order"]},
        "condition": {name: condition(unit) for name, unit in units.items()},
        "gear": {name: table["units"][name]["gear"] for name in units},
        "facilities": table["facilities"],
        "over": table["over"],
    }
    now = "over" if table["over"] else f"shift {table['shift']}, {state.on_shift(table)}'s"
    return Result(f"Strike: {now}", data=data, blocks=blocks)
