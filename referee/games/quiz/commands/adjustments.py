"""Passing the turn, and the referee's own changes to a player, a unit or the match."""

from typing import Any

from referee.core import values
from referee.core.command import Command, begun, under_way
from referee.core.errors import BadInput, Remedy, flag
from referee.core.fields import NEW_NAME, NO_KEY, Field, Inputs, Option, named, setting, switch
from referee.core.form import Form
from referee.core.names import distinct
from referee.core.result import Change, Result, adjusted, changed, in_verdict
from referee.core.stats import Stat, Stats, rename
from referee.core.table import Table
from referee.games.quiz import keys, state, view
from referee.games.quiz.participants import (
    DIFFICULTY,
    PLAYER,
    SIZE,
    ask_player,
    player_in,
    unit_menu,
)
from referee.games.quiz.state import PLAYER_STATS, QUIZ, UNIT_STATS, QuizState


def ask_turn(form: Form) -> None:
    game = under_way(form, QUIZ)
    if form.value(PLAYER):
        ask_player(form, game, state.standing(game))


def turn(table: Table, inputs: Inputs) -> Result:
    """Begin the next player's turn, or a named player's, and refill their AP."""
    game = under_way(table, QUIZ)
    left = state.standing(game)
    if not left:
        raise BadInput("Nobody is playing yet.", Remedy("add a player", "quiz.player", "NAME"))
    if inputs.has(PLAYER):
        name = player_in(game, inputs)
    elif left[0] == game.get("to_play") and len(left) > 1:
        name = left[1]
    else:
        name = left[0]
    game["to_play"] = name
    game["turn"] += 1
    changes = []
    for unit_name in state.units_of(game, name):
        unit = game["units"][unit_name]
        changes += changed(f"{unit_name}, AP", unit["ap"], unit["turn_ap"])
        unit["ap"] = unit["turn_ap"]
    gain = table.rules[keys.TURN_BP]
    player = game["players"][name]
    paid = changed(f"{name}'s BP", player["bp"], player["bp"] + gain)
    player["bp"] = values.within_limit(player["bp"] + gain, "BP")
    step = table.rules.step("QR11", f"A new turn refills AP and adds {gain} BP.", keys.TURN_BP)
    return Result(
        f"Turn {game['turn']}: {name} to play.",
        changes + paid,
        [step],
        {"to_play": name},
        summary=f"The turn passes to {name}.{view.totals(paid)}",
    )


TURN = Command("quiz.turn", turn, "quiz turn", (PLAYER,), key="t", label="next turn", ask=ask_turn)


WHAT = named("name", "A player or a unit")
BASE = setting("base", "Does the base stand?")
REMOVE = switch("remove", "Take the unit off the board")

_OF_PLAYER: list[Field[Any]] = [*PLAYER_STATS.fields, BASE, NEW_NAME]
_OF_UNIT: list[Field[Any]] = [*UNIT_STATS.fields, REMOVE]
_MATCH_STATS = Stats(
    "{label}", [Stat("difficulty", "Difficulty", DIFFICULTY), Stat("size", "Size", SIZE)]
)
_OF_MATCH = _MATCH_STATS.fields
_ADJUSTABLE = [*_OF_PLAYER, *_OF_UNIT, *_OF_MATCH]
_MATCH = "the match"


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


def adjust(table: Table, inputs: Inputs) -> Result:
    """Change anything tracked about a player, a unit or the match.

    Grant BP with --bp-by.
    """
    game = begun(table, QUIZ)
    if inputs.has(*_OF_MATCH):
        return adjusted(_MATCH_STATS.adjust(_MATCH, game, inputs))
    if inputs.has(*_OF_PLAYER):
        return _adjust_player(table, game, inputs.among(WHAT, game["order"], "player"), inputs)
    return _adjust_unit(game, inputs.among(WHAT, game["units"], "unit"), inputs)


def _adjust_player(table: Table, game: QuizState, name: str, inputs: Inputs) -> Result:
    changes = []
    if new_name := inputs.get(NEW_NAME):
        for other in (*game["order"], *game["units"], *game["fallen"], _MATCH):
            if other != name:
                distinct([other, new_name], "players or units")
        rename(game, name, new_name)
        changes += changed(f"{name}'s name", name, new_name)
        name = new_name
    player = game["players"][name]
    changes += PLAYER_STATS.adjust(name, player, inputs)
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
    unit, title = state.sheet(kept), view.owned(name, kept["owner"])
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


ADJUST = Command(
    "quiz.adjust",
    adjust,
    "quiz adjust Ann --bp-by 2",
    (WHAT, *_ADJUSTABLE),
    key="j",
    ask=ask_adjust,
)
