"""A strike game in words: changes, menu lines and the scoreboard."""

from referee.core import values
from referee.core.audience import EVERYONE
from referee.core.display import Figure, Grid, Piece, Scoreboard, SideScore
from referee.core.explain import HouseRules
from referee.core.result import Change, Result, changed
from referee.games.strike import cards, keys, state
from referee.games.strike.rules import Personnel, total_atk, total_hp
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


def _added(stats: cards.Stats) -> str:
    return ", ".join(_addition(key.upper(), value) for key, value in sorted(stats.items()))


def _addition(title: str, value: int | bool) -> str:
    if isinstance(value, bool):
        return title if value else f"no {title}"
    return f"{title} {value:+}"


def effect(given: state.Effect) -> str:
    return f"{_added(given['stats'])} until shift {given['until']} ends"


def effects(unit: state.Unit) -> list[str]:
    return [effect(each) for each in unit.get("effects", ())]


def granted(grant: state.Grant) -> str:
    until = f" until shift {grant['until']} ends" if "until" in grant else ""
    return f"{_added(grant['adds'])} to {grant.get('to', 'all')}{until}"


def grants(given: list[state.Grant]) -> str:
    return "; ".join(map(granted, given))


def facility_card(card: cards.FacilityCard) -> str:
    adds = f", GRANTS {_added(card['grants'])}" if card.get("grants") else ""
    return f"Integrity {card.get('integrity', '?')}{adds}"


def _marks(player: state.Player) -> list[str]:
    marks = ["LOCKDOWN"] if player["lockdown"] else []
    if raids := player.get("raids"):
        marks.append("Raid pending" if raids == 1 else f"{raids} Raids pending")
    return marks


def _gauges(held: state.Player, rules: HouseRules | None) -> tuple[Figure, Figure]:
    """HEAT and HACK, each against its limit if these rules set one."""
    heat, hack = (rules[keys.MELTDOWN_HEAT], rules[keys.HACK_LIMIT]) if rules else (0, 0)
    return (
        Figure("HEAT", held["heat"], heat or None, is_limit=bool(heat)),
        Figure("HACK", held["hack"], hack or None, is_limit=bool(hack)),
    )


def score(game: StrikeState, player: str, rules: HouseRules | None = None) -> str:
    held = game["players"][player]
    heat, hack = _gauges(held, rules)
    return ", ".join([f"{player}: HEAT {heat.text} K", f"HACK {hack.text}", *_marks(held)])


def outcome(game: StrikeState) -> str:
    """Who won, if that is known, and both players' scores."""
    won = f"{game['winner']} wins. " if "winner" in game else ""
    if "ended_by" in game:
        who = state.opponent(game, game["winner"]) if won else "Each player"
        limit = f"the {game['ended_by'].upper()} limit" if won else "a limit"
        won += f"{who} reached {limit}. "
    return f"{won}{'; '.join(score(game, name) for name in game['order'])}."


def stage(game: StrikeState) -> str:
    return "" if game["over"] else f"Shift {game['shift']}"


def _side(
    game: StrikeState, player: str, units: dict[str, Personnel], rules: HouseRules
) -> tuple[SideScore, Grid]:
    """One player's part of the scoreboard, and the same for a terminal."""
    pieces, rows = [], []
    for name in state.units_of(game, player):
        unit = units[name]
        title = " + ".join([name, *game["units"][name]["gear"]])
        atk, hp = figures(unit)
        stands, words = condition(unit), traits(unit)
        shown = [atk, hp, Figure("Damage", unit.damage)] if unit.damage else [atk, hp]
        passing = effects(game["units"][name])
        pieces.append(Piece(title, shown, [*stands.split(", "), *words, *passing]))
        remarks = "; ".join(filter(None, [" ".join(words), *passing]))
        rows.append((title, _written(atk), _written(hp), stands, remarks))
    for name in state.facilities_of(game, player):
        site = game["facilities"][name]
        marks = ["Facility", *map(granted, site["grants"])]
        pieces.append(Piece(name, [Figure("Integrity", site["integrity"])], marks))
        rows.append((name, "", str(site["integrity"]), "Facility", grants(site["grants"])))
    held = game["players"][player]
    side = SideScore(
        seat=player,
        name=player,
        figures=list(_gauges(held, rules)),
        marks=_marks(held),
        pieces=pieces,
        to_play=not game["over"] and player == state.on_shift(game),
    )
    headers = [score(game, player, rules)]
    if rows:
        headers += ["ATK", "HP", "", ""]
    return side, Grid(headers, rows, audience=EVERYONE)


def board(whole: values.Data, rules: HouseRules) -> Result:
    game = STRIKE.of(whole)
    units = state.personnel(whole, rules)
    sides, grids, players = [], [], {}
    for player in game["order"]:
        side, grid = _side(game, player, units, rules)
        sides.append(side)
        grids.append(grid)
        players[player] = {
            "heat": game["players"][player]["heat"],
            "hack": game["players"][player]["hack"],
            "units": {name: numbers(units[name]) for name in state.units_of(game, player)},
        }
    data = {
        "players": players,
        "shift": game["shift"],
        "on_shift": state.on_shift(game),
        "lockdown": {player: game["players"][player]["lockdown"] for player in game["order"]},
        "condition": {name: condition(unit) for name, unit in units.items()},
        "gear": {name: game["units"][name]["gear"] for name in units},
        "facilities": game["facilities"],
        "raids": {player: game["players"][player].get("raids", 0) for player in game["order"]},
        "over": game["over"],
        "winner": game.get("winner"),
        "ended_by": game.get("ended_by"),
        "limits": {gauge: rules[key] for gauge, key in keys.LIMITS.items()},
        "effects": {name: game["units"][name].get("effects", []) for name in units},
    }
    now = "over" if game["over"] else f"shift {game['shift']}, {state.on_shift(game)}'s"
    if "winner" in game:
        now += f", won by {game['winner']}"
    return Result(f"Strike: {now}", data=data, blocks=[Scoreboard(sides, grids, EVERYONE)])
