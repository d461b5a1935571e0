"""`strike start` and `strike end`."""

from referee.core.call import Call, newcomer
from referee.core.command import AGAIN, Command, finish, make_way
from referee.core.fields import Form, named
from referee.core.moves import Move
from referee.core.names import distinct
from referee.core.result import Result
from referee.games.strike import state, view
from referee.games.strike.commands.library import CARD_FILE, CARDS, load_given
from referee.games.strike.menus import player_options
from referee.games.strike.state import STARTED_BY, STRIKE, StrikeState

FIRST = named("first", "The player who begins")
SECOND = named("second", "The other player")
WINNER = named("winner", "The player who won", Form.OPTION)


def start(call: Call) -> Result:
    """Begin a game between two players. The first one begins."""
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
    players = {name: state.Player(heat=0, hack=0, lockdown=False) for name in order}
    game = StrikeState(
        order=order, players=players, shift=1, units={}, facilities={}, fallen={}, over=False
    )
    call.put(STRIKE, game)
    reminders.append("Next, deploy each player's Personnel.")
    return Result(
        f"A new game: {order[0]} against {order[1]}. {order[0]} begins.", reminders=reminders
    )


def end(call: Call) -> Result:
    """Finish the game and sum it up."""
    game = finish(call, STRIKE)
    winner = call.value(WINNER._replace(parse=lambda raw: call.match(raw, game["order"], "player")))
    if winner:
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
    Command(STARTED_BY, start, "strike start Ann Bo", (FIRST, SECOND, *CARD_FILE, AGAIN), key="S"),
    Command("strike.end", end, "strike end --winner Ann", (WINNER,), key="E"),
)
