"""The players and units of a quiz match, for the log and for corrections."""

from collections.abc import Iterator

from referee.core.explain import HouseRules
from referee.core.roster import THE_GAME, Fact, Roster, renamed
from referee.core.story import Moment
from referee.core.values import Data
from referee.games.quiz.participants import UNTRACKED
from referee.games.quiz.state import ABILITIES, OWN_CLASSES, QUIZ, Player, TrackedUnit

_NAMING_INPUTS = {
    "attack": ("attacker", "defender"),
    "base": ("attacker", "player"),
    "adjust": ("name", "new_name"),
}


def _names(state: Data) -> list[str]:
    table = QUIZ.of(state)
    return [THE_GAME, *table["order"], *table["units"]]


def _facts(state: Data, rules: HouseRules, name: str) -> list[Fact]:
    table = QUIZ.of(state)
    if name == THE_GAME:
        return _match_facts(state)
    if name in table["players"]:
        return _player_facts(name, table["players"][name])
    if name in table["units"]:
        return _unit_facts(name, table["units"][name])
    return []


def _match_facts(state: Data) -> list[Fact]:
    table = QUIZ.of(state)
    facts = [
        Fact("Difficulty", "difficulty", table["difficulty"]),
        Fact("Size", "size", table.get("size")),
        Fact("Turn", "turn", table["turn"]),
        Fact("To play", "to play", table.get("to_play")),
        Fact("Winner", "winner", table.get("winner")),
        Fact("Match over", "over", table["over"]),
    ]
    for name, domain in (OWN_CLASSES.get(state) or {}).items():
        facts.append(Fact(f"{name}, domain", name, domain))
    return facts


def _player_facts(name: str, player: Player) -> list[Fact]:
    return [
        Fact(f"{name}'s BP", "BP", player["bp"]),
        Fact(f"{name}'s base", "base", "standing" if player["base"] else "fallen"),
        Fact(f"{name}'s right answers", "right", f"{player['right']} of {player['asked']}"),
    ]


def _unit_facts(name: str, unit: TrackedUnit) -> list[Fact]:
    figures: dict[str, object] = {
        "owner": unit["owner"],
        "HP": unit["hp"],
        "cap": unit["cap"],
        "AP": unit["ap"],
        "AP each turn": unit["turn_ap"],
        "Surge": unit["surge"],
    }
    figures |= {title: ability in unit["abilities"] for ability, title in ABILITIES.items()}
    return [Fact(f"{name}, {label}", label, value) for label, value in figures.items()]


def _took_part(moment: Moment) -> Iterator[str]:
    """Those that the event names or changes, and the owners of any units among them."""
    verb, table = moment.verb, QUIZ.get(moment.after)
    inputs = moment.event["inputs"]
    named = [inputs[key] for key in _NAMING_INPUTS.get(verb, ()) if key in inputs]
    named = [name for name in named if name not in (UNTRACKED, "the match")]
    yield from named
    if table is None:
        return
    if verb in ("start", "end"):
        yield from table["order"]
        yield from table["units"]
        return
    if verb == "turn":
        yield table["to_play"]
    changed = moment.event.get("set", {}).get(QUIZ.name, {})
    for part in ("players", "units", "fallen"):
        named += changed.get(part, ())
    for name in named:
        yield name
        if name in table["units"]:
            yield table["units"][name]["owner"]
        elif name in table["fallen"]:
            yield table["fallen"][name]


ROSTER = Roster(_names, _facts, _took_part, renamed)
