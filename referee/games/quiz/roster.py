"""The players and units of a quiz match: their stats, what the log says, and `quiz adjust`."""

from collections.abc import Iterable
from typing import Any

from referee.core.command import begun, command
from referee.core.errors import BadInput, flag
from referee.core.fields import NEW_NAME, NO_KEY, Field, Inputs, Option, named, setting, switch
from referee.core.form import Form
from referee.core.result import Change, HouseRules, Result, adjusted, changed, in_verdict
from referee.core.stats import THE_GAME, Fact, Profile, Roster, Stat, count, rename, with_owners
from referee.core.table import Moment, Table
from referee.core.values import Data, distinct
from referee.games.quiz import state, view
from referee.games.quiz.participants import DIFFICULTY, SIZE, UNTRACKED, unit_menu
from referee.games.quiz.state import (
    ABILITIES,
    CLASS_ABILITIES,
    OWN_CLASSES,
    QUIZ,
    QuizState,
    TrackedUnit,
)

MATCH_STATS = Profile(
    "{label}",
    Stat("difficulty", "Difficulty", DIFFICULTY),
    Stat("size", "Size", SIZE),
    Stat("turn", "Turn"),
    Stat("to_play", "To play"),
    Stat("winner", "Winner"),
    Stat("over", "Match over"),
)
UNIT_STATS = Profile(
    "{name}, {label}",
    Stat("owner", "owner"),
    count("hp", "HP", halves=True, stops=True),
    count("cap", "cap", halves=True, least=0.5),
    count("ap", "AP", stops=True),
    count("turn_ap", "AP each turn", stops=True),
    count("surge", "Surge", stops=True),
    *(Stat(key, name, setting(key, f"Does it have {name}?")) for key, name in ABILITIES.items()),
)
_MATCH = "the match"

_NAMING_INPUTS = {
    "attack": ("attacker", "defender"),
    "base": ("attacker", "player"),
    "adjust": ("name", "new_name"),
}


def _sheet(unit: TrackedUnit) -> Data:
    """A unit with each ability as a stat of its own."""
    return {**unit, **state.switches(unit["abilities"])}


def _names(whole: Data) -> list[str]:
    game = QUIZ.of(whole)
    return [THE_GAME, *game["order"], *game["units"]]


def _facts(whole: Data, rules: HouseRules, name: str) -> list[Fact]:
    game = QUIZ.of(whole)
    if name == THE_GAME:
        return MATCH_STATS.facts(name, game) + _class_facts(whole)
    if player := game["players"].get(name):
        return [
            *state.PLAYER_STATS.facts(name, player),
            Fact(f"{name}'s base", "base", "standing" if player["base"] else "fallen"),
            Fact(f"{name}'s right answers", "right", f"{player['right']} of {player['asked']}"),
        ]
    return UNIT_STATS.facts(name, _sheet(game["units"][name])) if name in game["units"] else []


def _class_facts(whole: Data) -> list[Fact]:
    domains, abilities = OWN_CLASSES.get(whole) or {}, CLASS_ABILITIES.get(whole) or {}
    return [
        *(Fact(f"{name}, domain", "", domains[name]) for name in domains),
        *(Fact(f"{name}, starts with", "", state.titles(abilities[name])) for name in abilities),
    ]


def _took_part(moment: Moment) -> Iterable[str]:
    """Those that the event names or changes, and the owners of any units among them."""
    verb, inputs, game = moment.verb, moment.inputs, QUIZ.get(moment.after)
    found = [inputs[key] for key in _NAMING_INPUTS.get(verb, ()) if key in inputs]
    found = [name for name in found if name not in (UNTRACKED, _MATCH)]
    if game is None:
        return found
    if verb in ("start", "end"):
        found += [*game["order"], *game["units"]]
    elif verb == "turn":
        found.append(game["to_play"])
    return with_owners(moment, QUIZ.name, found)


ROSTER = Roster(_names, _facts, _took_part)


WHAT = named("name", "A player or a unit")
BASE = setting("base", "Does the base stand?")
REMOVE = switch("remove", "Take the unit off the board")

_OF_PLAYER: list[Field[Any]] = [*state.PLAYER_STATS.fields, BASE, NEW_NAME]
_OF_UNIT: list[Field[Any]] = [*UNIT_STATS.fields, REMOVE]
_OF_MATCH = MATCH_STATS.fields
_ADJUSTABLE = [*_OF_PLAYER, *_OF_UNIT, *_OF_MATCH]


def ask_adjust(form: Form) -> None:
    game = begun(form, QUIZ)
    if not form.gave(WHAT) and any(map(form.gave, _OF_MATCH)):
        name = _MATCH
    else:
        # The digits belong to the units, so a player is picked by name or with the arrows.
        players = [Option(name, key=NO_KEY) for name in game["order"]]
        menu = [*players, *unit_menu(form, game, game["order"]), Option(_MATCH, key="0")]
        name = form.pick(WHAT, menu, "player or unit")
    fields = _OF_PLAYER if name in game["players"] else _OF_UNIT
    form.some(_OF_MATCH if name == _MATCH else fields, _ADJUSTABLE, name)


@command("quiz.adjust", "Ann --bp-by 2", (WHAT, *_ADJUSTABLE), key="j", ask=ask_adjust)
def adjust(table: Table, inputs: Inputs) -> Result:
    """Change anything tracked about a player, a unit or the match.

    Grant BP with --bp-by.
    """
    game = begun(table, QUIZ)
    if inputs.has(*_OF_MATCH):
        return adjusted(MATCH_STATS.adjust(_MATCH, game, inputs))
    if inputs.has(*_OF_PLAYER):
        return _adjust_player(table, game, inputs.among(WHAT, game["order"], "player"), inputs)
    return _adjust_unit(game, inputs.among(WHAT, game["units"], "unit"), inputs)


def _adjust_player(table: Table, game: QuizState, name: str, inputs: Inputs) -> Result:
    changes = []
    if new_name := inputs.get(NEW_NAME):
        for other in (*game["order"], *game["units"], *game["fallen"], _MATCH):
            if other != name:
                distinct([other, new_name], "players or units")
        changes += rename(game, name, new_name)
        name = new_name
    player = game["players"][name]
    changes += state.PLAYER_STATS.adjust(name, player, inputs)
    if inputs.get(BASE, player["base"]) == player["base"]:
        return adjusted(changes)
    if player["base"]:
        fall, steps = state.topple(game, name, table.rules)
        return adjusted(changes + fall, steps)
    player["base"] = True
    if game.pop("winner", None):
        game["over"] = False
    return adjusted([*changes, Change(f"{name}'s base", "fallen", "standing")])


def _adjust_unit(game: QuizState, name: str, inputs: Inputs) -> Result:
    """Damage past a unit's last HP eliminates it. A lower cap takes its HP down too."""
    kept = game["units"][name]
    unit, title = _sheet(kept), view.owned(name, kept["owner"])
    cap = UNIT_STATS["cap"].adjusted(unit["cap"], inputs, f"{name}'s cap")
    changes = changed(f"{name}, HP", unit["hp"], min(unit["hp"], cap))
    unit["hp"] = min(unit["hp"], cap)
    changes += UNIT_STATS.adjust(name, unit, inputs)
    if inputs[REMOVE] or unit["hp"] == 0:
        return Result(f"{title} is taken off the board.", in_verdict([state.eliminate(game, name)]))
    if unit["hp"] > cap:
        raise BadInput(f"{name}'s cap is {cap} HP.", flag("raise it", "--cap"))
    state.store(kept, unit)
    kept["turn_ap"] = unit["turn_ap"]
    return adjusted(changes, whose=kept["owner"])
