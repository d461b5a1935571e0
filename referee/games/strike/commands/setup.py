"""`strike start` and `strike end`."""

from referee.core import values
from referee.core.call import Call, newcomer
from referee.core.command import AGAIN, Command, finish, make_way
from referee.core.fields import Syntax, named, number
from referee.core.moves import Move
from referee.core.names import distinct
from referee.core.result import Change, Result, changed
from referee.core.sections import HOUSE
from referee.games.strike import keys, state, view
from referee.games.strike.commands.incidents import base_load_offer
from referee.games.strike.commands.library import CARD_FILE, CARDS, load_given
from referee.games.strike.fields import kelvins
from referee.games.strike.menus import player_options
from referee.games.strike.state import STARTED_BY, STRIKE, StrikeState

FIRST = named("first", "The player who begins")
SECOND = named("second", "The other player")
WINNER = named("winner", "The player who won", Syntax.OPTION)
MELTDOWN_HEAT = kelvins("meltdown_heat", "The HEAT at which a player loses (0 for no limit)")
HACK_LIMIT = number(
    "hack_limit", "The HACK counters at which a player loses (0 for no limit)", values.stat
)


def start(call: Call) -> Result:
    """Begin a game between two players. The first one begins.

    --meltdown-heat and --hack-limit set the house rules of those names, for later games too.
    """
    make_way(call, STRIKE)
    if call.offer(CARDS, "+", "load a card file"):
        call.ask(CARDS)
    reminders = load_given(call)
    first = call.ask(
        newcomer(call, FIRST),
        text="Who begins? Give one name",
        suggested=next(iter(call.mode.names), None),
    )
    others = (name for name in call.mode.names if name != first)
    order = [first, call.ask(newcomer(call, SECOND), suggested=next(others, None))]
    distinct(order, "players")
    call.withdraw(CARDS)
    players = {name: state.Player(heat=0, hack=0, lockdown=False) for name in order}
    game = StrikeState(
        order=order, players=players, shift=1, units={}, facilities={}, fallen={}, over=False
    )
    call.put(STRIKE, game)
    changes, limits = _agree_limits(call)
    reminders += limits
    deploying = Move("deploy each player's Personnel", "strike.deploy", key="d")
    return Result(
        f"A new game: {order[0]} against {order[1]}. {order[0]} begins.",
        changes,
        reminders=reminders,
        follow_ups=[deploying, *base_load_offer(call, game)],
    )


def _agree_limits(call: Call) -> tuple[list[Change], list[str]]:
    """Set the limits, and remind the table of them. A group that has set one is not asked again."""
    spelled_out = call.flagged(FIRST) and call.flagged(SECOND)
    ask = not spelled_out and not any(map(call.rules.is_set, keys.LIMITS.values()))
    changes, limits = [], []
    for field, key, words in (
        (MELTDOWN_HEAT, keys.MELTDOWN_HEAT, "{} K of HEAT"),
        (HACK_LIMIT, keys.HACK_LIMIT, "HACK {}"),
    ):
        before, rule = call.rules[key], f"{STRIKE.name}.{key.name}"
        agreed = call.ask(field, before) if ask else call.value(field, before)
        if agreed != before:
            call.section(HOUSE, {})[rule] = agreed
        changes += changed(rule, before, agreed)
        if agreed:
            limits.append(words.format(agreed))
    reminder = f"By your house rules, a player loses at {' or at '.join(limits)}."
    return changes, [reminder] if limits else []


def end(call: Call) -> Result:
    """Finish the game and sum it up."""
    game = finish(call, STRIKE)
    winner = call.value(WINNER._replace(parse=lambda raw: call.match(raw, game["order"], "player")))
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
        STARTED_BY,
        start,
        "strike start Ann Bo",
        (FIRST, SECOND, MELTDOWN_HEAT, HACK_LIMIT, *CARD_FILE, AGAIN),
        key="S",
    ),
    Command("strike.end", end, "strike end --winner Ann", (WINNER,), key="E"),
)
