"""A strike game in words: verdicts, changes, menu lines, the scoreboard and the TV's moments."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from referee.core import values
from referee.core.display import EVERYONE, Figure, Grid, Piece, Scoreboard, SideScore
from referee.core.explain import HouseRules
from referee.core.names import counted
from referee.core.result import Change, GameSoFar, Result, Spotlight, changed
from referee.core.values import Data
from referee.games.strike import cards, keys, state
from referee.games.strike.cards import FileKind, Library
from referee.games.strike.rules import (
    Facility,
    Hit,
    Personnel,
    Reactor,
    Strike,
    Target,
    total_atk,
    total_hp,
)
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


class Named(NamedTuple):
    """A card in a strike, and its player if the session tracks it."""

    card: Target
    owner: str | None

    def __str__(self) -> str:
        if not self.owner:
            return self.card.name
        if isinstance(self.card, Reactor):
            return f"{self.owner}'s reactor"
        return f"{self.card.name} ({self.owner})"


def _fate(who: object, hit: Hit) -> str:
    if hit.destroyed:
        return f"{who} is destroyed"
    return f"{who} takes {hit.damage_taken}" if hit.damage_taken else f"{who} is unhurt"


def _fate_in_all(card: Target, hit: Hit) -> str:
    fate = _fate(card.name, hit)
    if hit.destroyed or not hit.damage_taken:
        return fate
    if isinstance(card, Facility):
        return f"{fate} (Integrity {card.integrity - hit.damage_taken} left)"
    assert isinstance(card, Personnel)
    hp = numbers(card)["hp"]
    return f"{fate} (damage {card.damage + hit.damage_taken}{f' on HP {hp}' if hp else ''})"


def _to_reactor(strike: Strike) -> str:
    return counted(strike.hack, "HACK counter") if strike.hack else f"{strike.heat} K of HEAT"


def verdict(strike: Strike, striker: Named, target: Named, blocker: Named | None) -> str:
    if blocker and strike.blocker:
        return f"Blocked: {_fate(striker, strike.striker)}; {_fate(blocker, strike.blocker)}."
    if strike.target is None:
        return f"{striker} {'hacks' if strike.hack else 'hits'} {target}: {_to_reactor(strike)}."
    if isinstance(target.card, Personnel):
        return f"{_fate(target, strike.target)}; {_fate(striker, strike.striker)}."
    return f"{striker} gets through: {_fate(target, strike.target)}."


def summary(
    strike: Strike, striker: Named, target: Named, blocker: Named | None, game: StrikeState | None
) -> str:
    """Who did what to whom, with totals. `table` is as the strike left it."""
    if blocker and strike.blocker:
        said = [
            f"blocked by {blocker}",
            _fate_in_all(striker.card, strike.striker),
            _fate_in_all(blocker.card, strike.blocker),
        ]
    elif strike.target is not None:
        said = [_fate_in_all(target.card, strike.target)]
        if isinstance(target.card, Personnel):
            said.append(_fate_in_all(striker.card, strike.striker))
    elif game and target.owner:
        player = game["players"][target.owner]
        total = player["hack"] if strike.hack else f"{player['heat']} K"
        said = [f"{_to_reactor(strike)}, {total} in all"]
    else:
        said = [_to_reactor(strike)]
    return f"{striker} strikes {target}: {'; '.join(said)}."


def forecast(strike: Strike, target: Target) -> str:
    """Short enough for a menu's line, which has already named the blocker."""
    if strike.blocker:
        return f"{_fate('it', strike.blocker)}; {_fate('striker', strike.striker)}"
    if strike.target is None:
        return _to_reactor(strike)
    if isinstance(target, Personnel):
        return f"{_fate('target', strike.target)}; {_fate('striker', strike.striker)}"
    return _fate("target", strike.target)


def deaths(game: StrikeState, names: list[str]) -> str:
    """The Personnel that a lost GRANT or a corrected stat has killed, to end a sentence with."""
    return "".join(f" {state.with_owner(game, name)} is destroyed." for name in names)


def _said(library: Library, named: Iterable[tuple[FileKind, str]]) -> list[str]:
    texts = ((name, library.text(kind, name)) for kind, name in dict.fromkeys(named))
    return [f"{name} says: {text}" for name, text in texts if text]


def of_card(library: Library, card: str, gear: Iterable[str]) -> list[str]:
    """The text of a Personnel card, and that of its gear."""
    named: list[tuple[FileKind, str]] = [("card", card)]
    named += [("gear", piece) for piece in gear]
    return _said(library, named)


def of_piece(whole: Data, name: str) -> list[str]:
    """The text of a unit or a Facility that is in play."""
    library = state.library(whole)
    if unit := STRIKE.of(whole)["units"].get(name):
        return of_card(library, unit["card"], unit["gear"])
    # A second copy of a Facility has its card's name and a number.
    card = name if name in library.facilities else re.sub(r" [0-9]+$", "", name)
    return _said(library, [("facility", name)]) or _said(library, [("facility", card)])


def spotlight(so_far: GameSoFar) -> Spotlight:
    game, event = (
        STRIKE.of(so_far.state),
        so_far.latest("strike.resolve", "strike.shift", "strike.end"),
    )
    if game["over"]:
        ended = event["n"] if event["kind"] == "strike.end" else 0
        return Spotlight(Result(f"Game over. {outcome(game)}"), ended)
    if event["kind"] == "strike.resolve":
        return Spotlight(so_far.ruling(event), event["n"])
    verdict = f"Shift {game['shift']}: {state.on_shift(game)} to play."
    if event["kind"] == "strike.shift" and event is so_far.events[-1]:
        return Spotlight(Result(verdict, so_far.ruling(event).changes), event["n"])
    return Spotlight(Result(verdict))
