"""The players and units of a quiz match, for the log and for corrections."""

from collections.abc import Iterator

from referee.core.explain import HouseRules
from referee.core.stats import THE_GAME, Fact, Roster, renamed
from referee.core.table import Moment
from referee.core.values import Data
from referee.games.quiz.participants import UNTRACKED
from referee.games.quiz.state import (
    CLASS_ABILITIES,
    OWN_CLASSES,
    PLAYER_STATS,
    QUIZ,
    UNIT_STATS,
    Player,
    sheet,
    titles,
)

_NAMING_INPUTS = {
    "attack": ("attacker", "defender"),
    "base": ("attacker", "player"),
    "adjust": ("name", "new_name"),
}


def _names(state: Data) -> list[str]:
    game = QUIZ.of(state)
    return [THE_GAME, *game["order"], *game["units"]]


def _facts(state: Data, rules: HouseRules, name: str) -> list[Fact]:
    game = QUIZ.of(state)
    if name == THE_GAME:
        return _match_facts(state)
    if name in game["players"]:
        return _player_facts(name, game["players"][name])
    if name in game["units"]:
        return UNIT_STATS.facts(name, sheet(game["units"][name]))
    return []


def _match_facts(state: Data) -> list[Fact]:
    game = QUIZ.of(state)
    facts = [
        Fact("Difficulty", "difficulty", game["difficulty"]),
        Fact("Size", "size", game.get("size")),
        Fact("Turn", "turn", game["turn"]),
        Fact("To play", "to play", game.get("to_play")),
        Fact("Winner", "winner", game.get("winner")),
        Fact("Match over", "over", game["over"]),
    ]
    for name, domain in (OWN_CLASSES.get(state) or {}).items():
        facts.append(Fact(f"{name}, domain", name, domain))
    for name, abilities in (CLASS_ABILITIES.get(state) or {}).items():
        facts.append(Fact(f"{name}, starts with", f"{name} starts with", titles(abilities)))
    return facts


def _player_facts(name: str, player: Player) -> list[Fact]:
    return [
        *PLAYER_STATS.facts(name, player),
        Fact(f"{name}'s base", "base", "standing" if player["base"] else "fallen"),
        Fact(f"{name}'s right answers", "right", f"{player['right']} of {player['asked']}"),
    ]


def _took_part(moment: Moment) -> Iterator[str]:
    """Those that the event names or changes, and the owners of any units among them."""
    verb, inputs, game = moment.verb, moment.inputs, QUIZ.get(moment.after)
    named = [inputs[key] for key in _NAMING_INPUTS.get(verb, ()) if key in inputs]
    named = [name for name in named if name not in (UNTRACKED, "the match")]
    yield from named
    if game is None:
        return
    if verb in ("start", "end"):
        yield from game["order"]
        yield from game["units"]
        return
    if verb == "turn":
        yield game["to_play"]
    changed = moment.event.get("set", {}).get(QUIZ.name, {})
    for part in ("players", "units", "fallen"):
        named += changed.get(part, ())
    for name in named:
        yield name
        if name in game["units"]:
            yield game["units"][name]["owner"]
        elif name in game["fallen"]:
            yield game["fallen"][name]


ROSTER = Roster(_names, _facts, _took_part, renamed)
