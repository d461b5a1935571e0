"""`strike start` and `strike end`."""

from referee.core import values
from referee.core.command import AGAIN, Command, begun, finish
from referee.core.fields import Inputs, Syntax, named, number
from referee.core.form import Form, without_comma
from referee.core.names import distinct, match
from referee.core.result import Change, Move, Result, changed
from referee.core.sections import HOUSE
from referee.core.table import Table
from referee.games.strike import keys, state, view
from referee.games.strike.commands.incidents import base_load_offer
from referee.games.strike.commands.library import (
    CARD_FILE,
    CARDS,
    LOADED,
    ask_card_file,
    shelve_loaded,
)
from referee.games.strike.menus import kelvins, player_options
from referee.games.strike.state import STRIKE, StrikeState

FIRST = named("first", "The player who begins")
SECOND = named("second", "The other player")
WINNER = named("winner", "The player who won", Syntax.OPTION)
MELTDOWN_HEAT = kelvins("meltdown_heat", "The HEAT at which a player loses (0 for no limit)")
HACK_LIMIT = number(
    "hack_limit", "The HACK counters at which a player loses (0 for no limit)", values.stat
)


_LIMITS = (
    (MELTDOWN_HEAT, keys.MELTDOWN_HEAT, "{} K of HEAT"),
    (HACK_LIMIT, keys.HACK_LIMIT, "HACK {}"),
)


def ask_start(form: Form) -> None:
    """A group that has set either limit is not asked for them again."""
    form.offer(CARDS, "+", "load a card file")
    ask_card_file(form)
    names = form.session.names
    text = "Who begins? Give one name"
    first = form.ask(without_comma(FIRST), text=text, suggested=next(iter(names), None))
    others = (name for name in names if name != first)
    distinct([first, form.ask(without_comma(SECOND), suggested=next(others, None))], "players")
    form.withdraw(CARDS)
    are_set = any(map(form.rules.is_set, keys.LIMITS.values()))
    for field, key, _ in _LIMITS:
        (form.value if are_set else form.also_ask)(field, form.rules[key])


def start(table: Table, inputs: Inputs) -> Result:
    """Begin a game between two players. The first one begins.

    --meltdown-heat and --hack-limit set the house rules of those names, for later games too.
    """
    shelve_loaded(table, inputs.get(LOADED))
    order = [inputs[FIRST], inputs[SECOND]]
    distinct(order, "players")
    players = {name: state.Player(heat=0, hack=0, lockdown=False) for name in order}
    game = StrikeState(
        order=order, players=players, shift=1, units={}, facilities={}, fallen={}, over=False
    )
    table.put(STRIKE, game)
    changes, reminders = _agree_limits(table, inputs)
    deploying = Move("deploy each player's Personnel", "strike.deploy", key="d")
    return Result(
        f"A new game: {order[0]} against {order[1]}. {order[0]} begins.",
        changes,
        reminders=reminders,
        follow_ups=[deploying, *base_load_offer(table, game)],
    )


def _agree_limits(table: Table, inputs: Inputs) -> tuple[list[Change], list[str]]:
    """Set the limits, and remind the table of them."""
    changes, limits = [], []
    for field, key, words in _LIMITS:
        before, rule = table.rules[key], f"{STRIKE.name}.{key.name}"
        agreed = inputs.get(field, before)
        if agreed != before:
            table.section(HOUSE, {})[rule] = agreed
        changes += changed(rule, before, agreed)
        if agreed:
            limits.append(words.format(agreed))
    reminder = f"By your house rules, a player loses at {' or at '.join(limits)}."
    return changes, [reminder] if limits else []


def ask_end(form: Form) -> None:
    players = begun(form, STRIKE)["order"]
    form.value(WINNER.reading(lambda raw: match(str(raw), players, "player")))


def end(table: Table, inputs: Inputs) -> Result:
    """Finish the game and sum it up."""
    game = finish(table, STRIKE)
    winner = inputs.among(WINNER, game["order"], "player") if inputs.has(WINNER) else None
    if winner:
        if winner != game.get("winner"):
            game.pop("ended_by", None)
        game["winner"] = winner
    naming = [
        Move(f"{each.value} won", "strike.end", {WINNER.name: each.value}, each.key)
        for each in player_options(game)
    ]
    return Result(
        f"Game over. {view.outcome(game)}",
        data={"winner": winner} if winner else {},
        follow_ups=() if "winner" in game else naming,
    )


COMMANDS = (
    Command(
        "strike.start",
        start,
        "strike start Ann Bo",
        (FIRST, SECOND, MELTDOWN_HEAT, HACK_LIMIT, *CARD_FILE, AGAIN),
        key="S",
        ask=ask_start,
    ),
    Command("strike.end", end, "strike end --winner Ann", (WINNER,), key="E", ask=ask_end),
)
