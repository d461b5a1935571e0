"""`strike start` and `strike end`."""

from referee.core.call import Call
from referee.core.command import AGAIN, Command, finish, make_way
from referee.core.fields import (
    named,
)
from referee.core.names import distinct
from referee.core.result import Result
from referee.games.strike import state, view
from referee.games.strike.commands.library import CARD_FILE, load_given
from referee.games.strike.state import STRIKE, StrikeState

FIRST = named("first", "The player who begins")
SECOND = named("second", "The other player")


def start(call: Call) -> Result:
    """Begin a tracked game between two players. The first named has the first shift."""
    make_way(call, STRIKE)
    order = [call.ask(FIRST), call.ask(SECOND)]
    distinct(order, "players")
    reminders = load_given(call)
    players = {name: state.Player(heat=0, hack=0, lockdown=False) for name in order}
    table = StrikeState(
        order=order, players=players, shift=1, units={}, facilities={}, fallen={}, over=False
    )
    call.put(STRIKE, table)
    reminders.append("Next, deploy each player's Personnel.")
    return Result(
        f"A new game: {order[0]} against {order[1]}. {order[0]} begins.", reminders=reminders
    )


def end(call: Call) -> Result:
    """Finish the game and sum it up."""
    table = finish(call, STRIKE)
    return Result(f"Game over. {'; '.join(view.score(table, name) for name in table['order'])}.")


COMMANDS = (
    Command(
        "strike.start", start, "strike start Ann Bo", (FIRST, SECOND, *CARD_FILE, AGAIN), key="S"
    ),
    Command("strike.end", end, "strike end", key="E"),
)
