"""A strike game in words: verdicts, changes, menu lines, the scoreboard and the TV's moments."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from referee.core.display import EVERYONE, Figure, Grid, Piece, Scoreboard, SideScore
from referee.core.result import Change, GameSoFar, HouseRules, Result, Spotlight, Step, changed
from referee.core.stats import Fact
from referee.core.values import Data, counted
from referee.games.strike import cards, keys, state
from referee.games.strike.cards import Typed
from referee.games.strike.rules import Facility, Hit, Personnel, Reactor, Role, Strike, Target
from referee.games.strike.state import STRIKE, StrikeState


def numbers(unit: Personnel) -> dict[str, int | None]:
    return {
        "atk": None if unit.atk is None else unit.total_atk(unit.atk),
        "hp": None if unit.hp is None else unit.hp + unit.hp_bonus,
        "damage": unit.damage,
    }


def figures(unit: Personnel) -> tuple[Figure, Figure]:
    """ATK, and the HP that is left. An unknown number is a question mark."""
    atk, hp, _ = numbers(unit).values()
    attack = Figure("ATK", "?" if atk is None else atk)
    if hp is None:
        return attack, Figure("HP", f"?-{unit.damage}" if unit.damage else "?")
    return attack, Figure("HP", hp - unit.damage, hp, as_hearts=True)


def _written(figure: Figure) -> str:
    """A figure as a terminal shows it, with its full value only if it is below that."""
    return str(figure.value if figure.value == figure.most else figure.text)


def traits(unit: Personnel) -> list[str]:
    hack = [f"HACK {unit.hack}"] if unit.hack else []
    return [trait.upper() for trait in cards.TRAITS if getattr(unit, trait)] + hack


def conditions(unit: Personnel) -> list[str]:
    return [word for word in cards.CONDITIONS if getattr(unit, word)] or ["ready"]


def condition(unit: Personnel) -> str:
    return ", ".join(conditions(unit))


def label(piece: Personnel | Facility) -> str:
    """A piece and its stats, for a line of a menu."""
    if isinstance(piece, Facility):
        return f"{piece.name}  Integrity {piece.integrity}"
    atk, hp = map(_written, figures(piece))
    return " ".join([f"{piece.name}  ATK {atk} HP {hp}", *traits(piece)])


def stat_facts(unit: Personnel) -> list[Fact]:
    atk, hp, _ = numbers(unit).values()
    stats = {"ATK": atk, "HP": hp, "traits": " ".join(traits(unit))}
    return [Fact(f"{unit.name}, {label}", label, value) for label, value in stats.items()]


def unit_facts(unit: Personnel) -> list[Fact]:
    damage = Fact(f"{unit.name}, damage", "damage", unit.damage)
    return [Fact(unit.name, "", condition(unit)), damage, *stat_facts(unit)]


def unit_changes(
    before: Personnel, after: Personnel, facts: Callable[[Personnel], list[Fact]] = unit_facts
) -> list[Change]:
    pairs = zip(facts(before), facts(after), strict=True)
    return [change for old, new in pairs for change in changed(new.title, old.value, new.value)]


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


def _gauges(held: state.Player, rules: HouseRules | None) -> list[Figure]:
    """A player's numbers on every scoreboard, each against its limit if these rules set one."""
    heat, hack = (rules[keys.MELTDOWN_HEAT], rules[keys.HACK_LIMIT]) if rules else (0, 0)
    return [
        Figure("HEAT", held["heat"], heat or None, is_limit=bool(heat)),
        Figure("HACK", held["hack"], hack or None, is_limit=bool(hack)),
    ]


def score(game: StrikeState, player: str, rules: HouseRules | None = None) -> str:
    held = game["players"][player]
    heat, *others = (f"{gauge.label} {gauge.text}" for gauge in _gauges(held, rules))
    return ", ".join([f"{player}: {heat} K", *others, *_marks(held)])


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
        pieces.append(Piece(title, shown, [*conditions(unit), *words, *passing]))
        remarks = "; ".join(filter(None, [" ".join(words), *passing]))
        rows.append((title, _written(atk), _written(hp), stands, remarks))
    for name, integrity in state.facilities_of(game, player):
        given = [granted(grant) for grant in game["facilities"][name]["grants"]]
        pieces.append(Piece(name, [Figure("Integrity", integrity)], ["Facility", *given]))
        rows.append((name, "", str(integrity), "Facility", "; ".join(given)))
    held = game["players"][player]
    to_play = not game["over"] and player == state.on_shift(game)
    side = SideScore(player, player, _gauges(held, rules), _marks(held), pieces, to_play)
    headers = [score(game, player, rules), *(["ATK", "HP", "", ""] if rows else [])]
    return side, Grid(headers, rows, audience=EVERYONE)


def board(whole: Data, rules: HouseRules) -> Result:
    game = STRIKE.of(whole)
    units = state.personnel(whole, rules)
    sides, grids = zip(*(_side(game, name, units, rules) for name in game["order"]), strict=True)
    players = {}
    for player in game["order"]:
        held = game["players"][player]
        own = {name: numbers(units[name]) for name in state.units_of(game, player)}
        players[player] = {"heat": held["heat"], "hack": held["hack"], "units": own}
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


class Actor(NamedTuple):
    """A card in a strike, the words that name it again, and its player if the session tracks it."""

    card: Target
    typed: Typed
    owner: str | None = None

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


def _in_harms_way(strike: Strike, target: Target) -> list[tuple[Role, Hit]]:
    """The cards whose fates are told, in order. There are none if the reactor is reached."""
    if strike.blocker:
        return [("striker", strike.striker), ("blocker", strike.blocker)]
    if strike.target and isinstance(target, Personnel):
        return [("target", strike.target), ("striker", strike.striker)]
    return [("target", strike.target)] if strike.target else []


def verdict(strike: Strike, cast: Mapping[Role, Actor]) -> str:
    striker, target = cast["striker"], cast["target"]
    fates = "; ".join(_fate(cast[role], hit) for role, hit in _in_harms_way(strike, target.card))
    if not fates:
        return f"{striker} {'hacks' if strike.hack else 'hits'} {target}: {_to_reactor(strike)}."
    if strike.blocker:
        return f"Blocked: {fates}."
    return f"{striker} gets through: {fates}." if isinstance(target.card, Facility) else f"{fates}."


def summary(strike: Strike, cast: Mapping[Role, Actor], game: StrikeState) -> str:
    """Who did what to whom, with totals. `game` is as the strike left it."""
    target = cast["target"]
    said = [_fate_in_all(cast[role].card, hit) for role, hit in _in_harms_way(strike, target.card)]
    if strike.blocker:
        said.insert(0, f"blocked by {cast['blocker']}")
    elif not said and target.owner:
        player = game["players"][target.owner]
        total = player["hack"] if strike.hack else f"{player['heat']} K"
        said = [f"{_to_reactor(strike)}, {total} in all"]
    return f"{cast['striker']} strikes {target}: {'; '.join(said) or _to_reactor(strike)}."


def forecast(strike: Strike | str, target: Target) -> str:
    """A result, or why it is unknown, for a menu's line that has already named the blocker."""
    if isinstance(strike, str):
        return strike
    if strike.blocker:
        return f"{_fate('it', strike.blocker)}; {_fate('striker', strike.striker)}"
    fates = [_fate(role, hit) for role, hit in _in_harms_way(strike, target)]
    return "; ".join(fates) or _to_reactor(strike)


def followed_by(result: Result, sentence: str, *steps: Step) -> Result:
    """A result that goes on to tell what came of it."""
    summary = result.summary and f"{result.summary} {sentence}"
    verdict = f"{result.verdict} {sentence}"
    return result._replace(verdict=verdict, summary=summary, steps=[*result.steps, *steps])


def card_texts(whole: Data, name: str) -> list[str]:
    """What the cards of a unit or a Facility that is in play say."""
    library = state.library(whole)
    if unit := STRIKE.of(whole)["units"].get(name):
        return library.says("card", unit["card"]) + library.says("gear", *unit["gear"])
    # A second copy of a Facility has its card's name and a number.
    card = name if name in library.facilities else re.sub(r" [0-9]+$", "", name)
    return library.says("facility", card)


def spotlight(so_far: GameSoFar) -> Spotlight:
    """The TV shows the last strike, until a shift or the game ends."""
    game = STRIKE.of(so_far.state)
    event = so_far.latest("strike.resolve", "strike.shift", "strike.end")
    if game["over"]:
        ended = event["n"] if event["kind"] == "strike.end" else 0
        return Spotlight(Result(f"Game over. {outcome(game)}"), ended)
    if event["kind"] == "strike.resolve":
        return Spotlight(so_far.ruling(event), event["n"])
    verdict = f"Shift {game['shift']}: {state.on_shift(game)} to play."
    if event["kind"] == "strike.shift" and event is so_far.events[-1]:
        return Spotlight(Result(verdict, so_far.ruling(event).changes), event["n"])
    return Spotlight(Result(verdict))
