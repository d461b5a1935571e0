"""How a game begins and ends: `start`, `end`, and the limits at which a player loses."""

from functools import wraps

from referee.core import values
from referee.core.command import AGAIN, Command, Lookup, begun, command, finish
from referee.core.fields import Inputs, Syntax, named, number
from referee.core.form import Form, without_comma
from referee.core.result import Change, Move, Result, changed
from referee.core.table import HOUSE, Table
from referee.core.values import distinct, one_of
from referee.games.strike import keys, menus, state, view
from referee.games.strike.commands.shifts import base_load_offer
from referee.games.strike.menus import CARD_FILE, CARDS, LOADED
from referee.games.strike.rules import Gauge, limit_reached
from referee.games.strike.state import STRIKE, StrikeState

FIRST = named("first", "The player who begins")
SECOND = named("second", "The other player")
WINNER = named("winner", "The player who won", Syntax.OPTION)
MELTDOWN_HEAT = menus.kelvins("meltdown_heat", "The HEAT at which a player loses (0 for no limit)")
HACK_LIMIT = number(
    "hack_limit", "The HACK counters at which a player loses (0 for no limit)", values.stat
)


_LIMITS = (
    (MELTDOWN_HEAT, keys.MELTDOWN_HEAT, "{} K of HEAT"),
    (HACK_LIMIT, keys.HACK_LIMIT, "HACK {}"),
)


def ask_start(form: Form) -> None:
    """Ask for the players, and for the limits unless the group has already set one."""
    form.offer(CARDS, "+", "load a card file")
    menus.ask_card_file(form)
    names = form.session.names
    text = "Who begins? Give one name"
    first = form.ask(without_comma(FIRST), text=text, suggested=next(iter(names), None))
    others = (name for name in names if name != first)
    distinct([first, form.ask(without_comma(SECOND), suggested=next(others, None))], "players")
    form.withdraw(CARDS)
    are_set = any(map(form.rules.is_set, keys.LIMITS.values()))
    for field, key, _ in _LIMITS:
        form.value(field, form.rules[key], also_ask=not are_set)


@command(
    "strike.start",
    "Ann Bo",
    (FIRST, SECOND, MELTDOWN_HEAT, HACK_LIMIT, *CARD_FILE, AGAIN),
    key="S",
    ask=ask_start,
)
def start(table: Table, inputs: Inputs) -> Result:
    """Begin a game between two players. The first one begins.

    --meltdown-heat and --hack-limit set the house rules of those names, for later games too.
    """
    state.shelve_loaded(table, inputs.get(LOADED))
    order = [inputs[FIRST], inputs[SECOND]]
    distinct(order, "players")
    game = table.put(STRIKE, state.new_game(order))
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
    form.value(WINNER.reading(one_of(begun(form, STRIKE)["order"], "player")))


@command("strike.end", "--winner Ann", (WINNER,), key="E", ask=ask_end)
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
        for each in menus.player_options(game)
    ]
    return Result(
        f"Game over. {view.outcome(game)}",
        data={"winner": winner} if winner else {},
        follow_ups=() if "winner" in game else naming,
    )


def enforced(command: Command | Lookup) -> Command | Lookup:
    """The same command, after which a player who is at a limit loses."""
    if isinstance(command, Lookup):
        return command

    @wraps(command.run)
    def run(table: Table, inputs: Inputs) -> Result:
        before = STRIKE.get(table.state)
        result: Result = command.run(table, inputs)
        return _judged(table, before, result) if before else result

    return command._replace(run=run)


def _judged(table: Table, before: StrikeState, result: Result) -> Result:
    """End or reopen the game, as its limits say.

    A game that has ended is judged again only if a score moves, and nobody named its winner.
    """
    game = STRIKE.of(table.state)
    is_named = "winner" in game and "ended_by" not in game
    if is_named or (before["over"] and _scores(before) == _scores(game)):
        return result
    losers: dict[str, Gauge] = {}
    for name, (heat, hack) in zip(game["order"], _scores(game), strict=True):
        if gauge := limit_reached(heat, hack, table.rules):
            losers[name] = gauge
    if "winner" in game and state.opponent(game, game["winner"]) in losers:
        return result
    if losers:
        return _lost(table, losers, result)
    return _reopened(begun(table, STRIKE), result) if "ended_by" in game else result


def _scores(game: StrikeState) -> list[tuple[int, int]]:
    players = [game["players"][name] for name in game["order"]]
    return [(player["heat"], player["hack"]) for player in players]


def _lost(table: Table, losers: dict[str, Gauge], result: Result) -> Result:
    game = finish(table, STRIKE)
    game["ended_by"] = next(iter(losers.values()))
    for name, gauge in losers.items():
        key = keys.LIMITS[gauge]
        limit = f"{table.rules[key]} K" if gauge == "heat" else str(table.rules[key])
        said = f"{name} has reached the {gauge.upper()} limit of {limit}."
        step = table.rules.step("KR12", f"A player loses at {gauge.upper()} {limit}.", key)
        result = view.followed_by(result, said, step)._replace(follow_ups=())
    if len(losers) > 1:
        return view.followed_by(result, "Both lose.")
    winner = game["winner"] = state.opponent(game, *losers)
    return view.followed_by(result, f"{winner} wins!")._replace(
        data={**result.data, "winner": winner}
    )


def _reopened(game: StrikeState, result: Result) -> Result:
    game["over"] = False
    game.pop("winner", None)
    del game["ended_by"]
    result = result._replace(changes=[*result.changes, Change("The game", "over", "under way")])
    return view.followed_by(result, "Nobody is at a limit now, so the game goes on.")
