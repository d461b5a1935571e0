"""What the room looks at: whose turn it is, the attack, and at the end the ranking."""

from referee.core.display import Judgement
from referee.core.result import Result
from referee.core.spotlight import Cue, Spotlight
from referee.games.quiz import view
from referee.games.quiz.state import QUIZ

_ATTACKS = ("quiz.attack", "quiz.base")


def spotlight(cue: Cue) -> Spotlight:
    game, event = QUIZ.of(cue.state), cue.latest(*_ATTACKS, "quiz.turn", "quiz.end")
    attacked = event["kind"] in _ATTACKS
    if game["over"]:
        # An attack that ends the match still shows how its last question was judged.
        blocks = cue.ruling(event).blocks if attacked and event is cue.events[-1] else ()
        judged = [block for block in blocks if isinstance(block, Judgement)][-1:]
        verdict = f"Match over. {view.leaders(game)}".strip()
        ranking = [view.ranking_grid(game)] if game["order"] else []
        return Spotlight(Result(verdict, blocks=[*judged, *ranking]), 0 if attacked else event["n"])
    if attacked or (event["kind"] == "quiz.turn" and event is cue.events[-1]):
        return Spotlight(cue.ruling(event), event["n"])
    if "to_play" not in game:
        return Spotlight(Result("Waiting for the players."))
    return Spotlight(Result(f"Turn {game['turn']}: {game['to_play']} to play."))
