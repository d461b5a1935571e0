"""The commands that begin and end a game."""

from pathlib import Path

from referee.core.call import Call
from referee.core.command import AGAIN, Command, finish, make_way
from referee.core.display import Paragraph
from referee.core.errors import BadInput
from referee.core.explain import HouseRules
from referee.core.fields import Field, Option, Settled, Syntax, Takes, stored
from referee.core.moves import Move
from referee.core.result import Result
from referee.core.values import Data
from referee.games.hex import scenario, view
from referee.games.hex.commands import players
from referee.games.hex.commands.players import COMPUTER, LEVEL, NO_SIDE, PHONES, SEED
from referee.games.hex.state import HEX, SIDES, USUAL_LEVEL, PhoneOrders, awaits_computer

SCENARIO = Field(
    "scenario",
    "A scenario file, or skirmish, passes, frontier or valley",
    scenario.locate,
    Syntax.ARGUMENT,
    takes=Takes.FILE,
)
MAP = stored("map", "the scenario as it was read", Data)
"""It is kept as it was typed, and `scenario.opened` checks its shape."""

_WHO_PLAYS = (
    Option(NO_SIDE, "Two people"),
    Option("blue", "You as red, against the computer"),
    Option("red", "You as blue, against the computer"),
)


def _ask_who_plays(call: Call) -> PhoneOrders:
    """Ask who plays, and give how phones' orders are to be taken, which a key here can change."""
    usual: PhoneOrders = "one-by-one" if call.mode.reopening else "as-they-come"
    if call.offer(PHONES, "p", "phones' orders"):
        call.ask(PHONES, suggested=usual)
    phones = call.value(PHONES, usual)
    intro = [Paragraph(f"Orders from phones will be taken {phones.replace('-', ' ')}.")]
    call.ask(COMPUTER, NO_SIDE, text="Who plays?", options=_WHO_PLAYS, intro=lambda: intro)
    if call.value(COMPUTER) in SIDES:
        call.ask(LEVEL, USUAL_LEVEL)
    return phones


def _players(call: Call) -> Settled:
    """Who plays, and how. It is asked only of a referee who was also asked for the scenario."""
    suggested = []
    if call.mode.prompting and not call.flagged(SCENARIO):
        phones = _ask_who_plays(call)
        call.keep(PHONES, phones)
        suggested.append((PHONES, phones))
    given = [(field, call.value(field)) for field in players.SETTINGS]
    return Settled([*suggested, *((field, value) for field, value in given if value is not None)])


def _own_rules(rules: HouseRules) -> list[str]:
    """What the scenario's [rules] set, and which of them the referee's own outrank."""
    in_force, said = rules.own_in_force(), []
    if settings := [f"{key} = {str(value).lower()}" for key, value in in_force.items()]:
        said.append(f"This scenario has its own rules: {', '.join(settings)}.")
    if outranked := [key for key in rules.own if key not in in_force]:
        said.append(f"Your house rules outrank the scenario's {', '.join(outranked)}.")
    return said


def start(call: Call) -> Result:
    """Begin a game from a built-in scenario or a file. Red plays first."""
    make_way(call, HEX)
    known = scenario.built_in()
    options = scenario.menu() if call.mode.prompting else []
    field = SCENARIO._replace(parse=str) if call.exact_names else SCENARIO
    name = call.ask(
        field,
        text="Which scenario?",
        options=options,
        other="Type a file's path",
        suggested=scenario.SUGGESTED,
    )
    gone = name not in known and not Path(name).exists()
    document = call.recorded(MAP, SCENARIO, name, gone=gone)
    if document is None:
        document = scenario.read(name)
    try:
        board = scenario.opened(document, call.rules)
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from None
    call.keep(MAP, document)
    call.rules = board.rules
    state = call.put(HEX, board.state)
    players.settle(call, state, _players(call))
    verdict = f"{state['name']} begins: {view.standing(state)}."
    if "computer" in state:
        verdict += f" The computer plays {state['computer']}."
    reminders = _own_rules(call.rules)
    if "computer" not in state and (call.flagged(LEVEL) or call.flagged(SEED)):
        reminders.append("The computer has no side; `hex adjust --computer blue` gives it one.")
    follow_ups = [Move("draw the map", "hex.show", key="h")] if call.flagged(SCENARIO) else []
    result = Result(
        verdict,
        board.changes,
        board.steps,
        view.turn_facts(state),
        reminders=reminders,
        follow_ups=follow_ups,
    )
    if awaits_computer(state):
        return players.with_reply(call, result, f"{state['name']} begins.")
    return result


def end(call: Call) -> Result:
    """Stop the game where it stands."""
    state = finish(call, HEX)
    return Result(
        f"Game over on turn {state['turn']}: {view.outcome(state)}.", data=view.turn_facts(state)
    )


COMMANDS = (
    Command(
        "hex.start", start, "hex start skirmish", (SCENARIO, MAP, AGAIN, *players.SETTINGS), key="S"
    ),
    Command("hex.end", end, "hex end", key="E"),
)
