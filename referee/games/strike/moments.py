"""What the room looks at: whose shift it is, the strike, and at the end the winner."""

from referee.core.result import Result
from referee.core.spotlight import Cue, Spotlight
from referee.games.strike import state, view
from referee.games.strike.state import STRIKE


def spotlight(cue: Cue) -> Spotlight:
    game, event = STRIKE.of(cue.state), cue.latest("strike.resolve", "strike.shift", "strike.end")
    if game["over"]:
        ended = event["n"] if event["kind"] == "strike.end" else 0
        return Spotlight(Result(f"Game over. {view.outcome(game)}"), ended)
    if event["kind"] == "strike.resolve":
        return Spotlight(cue.ruling(event), event["n"])
    verdict = f"Shift {game['shift']}: {state.on_shift(game)} to play."
    if event["kind"] == "strike.shift" and event is cue.events[-1]:
        return Spotlight(Result(verdict, cue.ruling(event).changes), event["n"])
    return Spotlight(Result(verdict))
