"""The players, Personnel and Facilities of a strike game, for the log and for corrections."""

from collections.abc import Iterator, Sequence

from referee.core.explain import HouseRules
from referee.core.fields import setting
from referee.core.stats import THE_GAME, Fact, Roster, Stat, Stats, count, renamed
from referee.core.table import Moment
from referee.core.values import MAX_POINTS, Data
from referee.games.strike import cards, state, view
from referee.games.strike.notation import name_in
from referee.games.strike.state import STRIKE, StrikeState

PLAYER_STATS = Stats(
    "{name}'s {label}",
    [count("heat", "HEAT", most=MAX_POINTS, unit="K"), count("hack", "HACK", most=MAX_POINTS)],
)
UNIT_STATS = Stats(
    "{name}, {label}",
    [
        count("damage", "damage"),
        *(Stat(word, word, setting(word, f"{word.title()}?")) for word in cards.CONDITIONS),
        count("atk", "ATK without gear"),
        count("hp", "HP without gear", least=1),
    ],
)
SITE_STATS = Stats("{name}, {label}", [count("integrity", "Integrity", stops=True)])
_NAMING_INPUTS = ("player", "name", "facility", "unit")


def names(whole: Data) -> Iterator[str]:
    game = STRIKE.of(whole)
    yield THE_GAME
    for player in game["order"]:
        yield player
        yield from state.units_of(game, player)
        yield from state.facilities_of(game, player)


def facts(whole: Data, rules: HouseRules, name: str) -> Sequence[Fact]:
    game = STRIKE.of(whole)
    if name == THE_GAME:
        return [
            Fact("Shift", "shift", f"{game['shift']}, {state.on_shift(game)}'s"),
            Fact("Strike game over", "over", game["over"]),
            Fact("Winner", "winner", game.get("winner")),
        ]
    if name in game["players"]:
        player = game["players"][name]
        return [
            *PLAYER_STATS.facts(name, player),
            Fact(f"{name}'s LOCKDOWN", "LOCKDOWN", player["lockdown"]),
            Fact(f"{name}'s pending Raids", "pending Raids", player.get("raids")),
        ]
    if name in game["units"]:
        return _unit_facts(whole, rules, name)
    if name in game["facilities"]:
        site = game["facilities"][name]
        return [
            Fact(f"{name}, owner", "owner", site["owner"]),
            *SITE_STATS.facts(name, site),
            Fact(f"{name}, GRANTS", "GRANTS", view.grants(site["grants"])),
        ]
    return ()


def _unit_facts(whole: Data, rules: HouseRules, name: str) -> list[Fact]:
    held = STRIKE.of(whole)["units"][name]
    unit = state.personnel(whole, rules, only=name)[name]
    numbers = view.numbers(unit)
    return [
        Fact(f"{name}, owner", "owner", held["owner"]),
        Fact(name, "", view.condition(unit)),
        Fact(f"{name}, damage", "damage", unit.damage),
        Fact(f"{name}, ATK", "ATK", numbers["atk"]),
        Fact(f"{name}, HP", "HP", numbers["hp"]),
        Fact(f"{name}, traits", "traits", " ".join(view.traits(unit))),
        Fact(f"{name}, gear", "gear", " + ".join(held["gear"])),
        Fact(f"{name}, effects", "effects", "; ".join(view.effects(held))),
    ]


def took_part(moment: Moment) -> set[str]:
    event = moment.event
    inputs, game = event["inputs"], STRIKE.get(moment.after)
    found: set[str] = set()
    if event["kind"] == "strike.resolve":
        found = {
            name_in(inputs[role]) for role in ("striker", "target", "blocker") if role in inputs
        }
        found -= {"", "reactor", "facility", "none"}
    if game is None:
        return found
    if event["kind"] in ("strike.start", "strike.shift", "strike.end"):
        found.update(game["order"])
    elif event["kind"] not in (
        "strike.deploy",
        "strike.facility",
        "strike.card",
    ):  # these name a card
        given = (inputs.get(key) for key in _NAMING_INPUTS)
        found.update(name for name in given if name and _owner(game, name))
    changed = event.get("set", {}).get(STRIKE.name, {})
    for part in ("players", "units", "facilities", "fallen"):
        found.update(changed.get(part, ()))
    owners = {owner for name in found if (owner := _owner(game, name))}
    if owners and event["kind"] == "strike.resolve" and inputs["target"] == "reactor":
        owners.update(game["order"])
    return found | owners


def _owner(game: StrikeState, name: str) -> str | None:
    return name if name in game["players"] else state.owner_of(game, name)


ROSTER = Roster(names, facts, took_part, renamed)
