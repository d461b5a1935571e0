"""What the room looks at: the brief, each die, the verdict, and at the end a summary."""

from referee.core.result import Result
from referee.core.spotlight import Cue, Spotlight
from referee.games.situation import view
from referee.games.situation.commands.rounds import ROLLS
from referee.games.situation.notation import read_roll
from referee.games.situation.state import SITUATION, STARTED_BY, SituationState, coming_scene, team

_ROLL = "situation.roll"
_OPENING = tuple(f"situation.{verb}" for verb in ("plan", "seal", "reveal", "choose", "inject"))
"""The events that belong to the coming round, and so end the last one's verdict."""


def spotlight(cue: Cue) -> Spotlight:
    game, event = SITUATION.of(cue.state), cue.latest(_ROLL, *_OPENING)
    if game["over"]:
        return _ending(cue, game)
    if cue.asking == _ROLL:
        return _rolling(cue, game)
    if event["kind"] == _ROLL and not cue.opened:
        return Spotlight(cue.ruling(event), event["n"], coming=False, prompted=False)
    if coming_scene(game) or game["plans"]:
        return Spotlight(prompted=False)
    if event["kind"] == STARTED_BY:
        return Spotlight(cue.ruling(event), event["n"], prompted=False)
    return Spotlight(Result(f"{view.stage(game)}: what will each team try?"), prompted=False)


def _rolling(cue: Cue, game: SituationState) -> Spotlight:
    if (typed := cue.answers.get(ROLLS["attackers"].name)) is None:
        return Spotlight()
    said = read_roll(typed)
    rolled = f"roll {said}" if said.die else "leave their die to referee"
    return Spotlight(Result(f"{team(game, 'attackers')} {rolled}."), prompted=False)


def _ending(cue: Cue, game: SituationState) -> Spotlight:
    """The last round's verdict stays for as long as nothing has followed it.

    The breaches and the points are left to the board's heading.
    """
    last = cue.events[-1]
    if last["kind"] != _ROLL:
        ended = last["n"] if last["kind"] == "situation.end" else 0
        return Spotlight(Result("Game over.", blocks=[view.tally(game)]), ended, prompted=False)
    return Spotlight(cue.ruling(last), last["n"], coming=False, prompted=False)
