"""A strike game in words: verdicts, menu lines and the scoreboard."""

from referee.core import values
from referee.core.audience import EVERYONE
from referee.core.display import Figure, Grid, Piece, Scoreboard, SideScore
from referee.core.explain import HouseRules
from referee.core.names import counted
from referee.core.result import Change, Result, changed
from referee.games.strike import cards, state
from referee.games.strike.rules import Hit, Personnel, Strike, Target, total_atk, total_hp
from referee.games.strike.state import STRIKE, StrikeState


def numbers(unit: Personnel) -> dict[str, int | None]:
    return {
        "atk": None if unit.atk is None else total_atk(unit, unit.atk),
        "hp": None if unit.hp is None else total_hp(unit, unit.hp),
        "damage": unit.damage,
    }


def figures(unit: Personnel) -> tuple[Figure, Figure]:
    """ATK, and the HP that is left. An unknown number is a question mark."""
    atk, hp, _ = numbers(unit).values()
    attack = Figure("ATK", "?" if atk is None else atk)
    if hp is None:
        return attack, Figure("HP", f"?-{unit.damage}" if unit.damage else "?")
    return attack, Figure("HP", hp - unit.damage, hp)


def _written(figure: Figure) -> str:
    if figure.most in (None, figure.value):
        return str(figure.value)
    return f"{figure.value}/{figure.most}"


def traits(unit: Personnel) -> list[str]:
    hack = [f"HACK {unit.hack}"] if unit.hack else []
    return [trait.upper() for trait in cards.TRAITS if getattr(unit, trait)] + hack


def condition(unit: Personnel) -> str:
    return ", ".join(word for word in cards.CONDITIONS if getattr(unit, word)) or "ready"


def label(unit: Personnel, owner: str) -> str:
    atk, hp = map(_written, figures(unit))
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


def score(table: StrikeState, player: str) -> str:
    held = table["players"][player]
    locked = ", LOCKDOWN" if held["lockdown"] else ""
    return f"{player}: HEAT {held['heat']} K, HACK {held['hack']}{locked}"


def stage(table: StrikeState) -> str:
    return "" if table["over"] else f"Shift {table['shift']}"


def _side(table: StrikeState, player: str, units: dict[str, Personnel]) -> tuple[SideScore, Grid]:
    """One player's part of the scoreboard, and the same for a terminal."""
    pieces, rows = [], []
    for name in state.units_of(table, player):
        unit = units[name]
        title = " + ".join([name, *table["units"][name]["gear"]])
        atk, hp = figures(unit)
        stands, words = condition(unit), traits(unit)
        pieces.append(Piece(title, (atk, hp), [*stands.split(", "), *words]))
        rows.append((title, _written(atk), _written(hp), stands, " ".join(words)))
    for name in state.facilities_of(table, player):
        site = table["facilities"][name]
        grants = [granted(grant) for grant in site["grants"]]
        pieces.append(Piece(name, [Figure("Integrity", site["integrity"])], ["Facility", *grants]))
        rows.append((name, "", str(site["integrity"]), "Facility", "; ".join(grants)))
    held = table["players"][player]
    side = SideScore(
        seat=player,
        name=player,
        figures=[Figure("HEAT", held["heat"]), Figure("HACK", held["hack"])],
        marks=["LOCKDOWN"] if held["lockdown"] else [],
        pieces=pieces,
        to_play=not table["over"] and player == state.on_shift(table),
    )
    headers = [score(table, player)]
    if rows:
        headers += ["ATK", "HP", "", ""]
    return side, Grid(headers, rows, audience=EVERYONE)


def board(whole: values.Table, rules: HouseRules) -> Result:
    table = STRIKE.of(whole)
    units = state.personnel(whole, rules)
    sides, grids, players = [], [], {}
    for player in table["order"]:
        side, grid = _side(table, player, units)
        sides.append(side)
        grids.append(grid)
        players[player] = {
            "heat": table["players"][player]["heat"],
            "hack": table["players"][player]["hack"],
            "units": {name: numbers(units[name]) for name in state.units_of(table, player)},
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
    return Result(f"Strike: {now}", data=data, blocks=[Scoreboard(sides, grids, EVERYONE)])
