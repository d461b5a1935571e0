"""The players, Personnel and Facilities of a strike game, for the log and for corrections."""

from collections.abc import Iterator, Sequence

from referee.core.explain import HouseRules
from referee.core.fields import setting
from referee.core.stats import THE_GAME, Fact, Roster, Stat, Stats, count, renamed
from referee.core.table import Moment
from referee.core.values import MAX_POINTS, Data
from referee.games.strike import cards, state, view
from referee.games.strike.notation import name_in
from referee.games.strike.participants import NOBODY, REACTOR, ROLES
from referee.games.strike.state import STRIKE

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


def names(whole: Data) -> Iterator[str]:
    game = STRIKE.of(whole)
    yield THE_GAME
    for player in game["order"]:
        yield player
        yield from state.units_of(game, player)
        yield from (site.name for site in state.facilities_of(game, player))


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
        unit = game["units"][name]
        return [
            Fact(f"{name}, owner", "owner", unit["owner"]),
            *view.unit_facts(state.personnel(whole, rules, only=name)[name]),
            Fact(f"{name}, gear", "gear", " + ".join(unit["gear"])),
            Fact(f"{name}, effects", "effects", "; ".join(view.effects(unit))),
        ]
    if name in game["facilities"]:
        site = game["facilities"][name]
        return [
            Fact(f"{name}, owner", "owner", site["owner"]),
            *SITE_STATS.facts(name, site),
            Fact(f"{name}, GRANTS", "GRANTS", view.grants(site["grants"])),
        ]
    return ()


def took_part(moment: Moment) -> set[str]:
    inputs, game = moment.inputs, STRIKE.get(moment.after)
    found = {name_in(inputs[role]) for role in ROLES if role in inputs}
    found -= {"", REACTOR, "facility", NOBODY}
    if game is None:
        return found

    def owner(name: str) -> str | None:
        return name if name in game["players"] else state.owner_of(game, name)

    if moment.verb in ("start", "shift", "end"):
        found.update(game["order"])
    elif moment.verb not in ("deploy", "facility", "card"):  # these name a card
        given = (inputs.get(key) for key in ("player", "name", "facility", "unit"))
        found.update(name for name in given if name and owner(name))
    changed = moment.event.get("set", {}).get(STRIKE.name, {})
    for part in ("players", "units", "facilities", "fallen"):
        found.update(changed.get(part, ()))
    owners = set(filter(None, map(owner, found)))
    if owners and inputs.get("target") == REACTOR:
        owners.update(game["order"])
    return found | owners


ROSTER = Roster(names, facts, took_part, renamed)
