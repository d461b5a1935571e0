"""The commands that the referee is likely to want next, for the guided table's row of keys."""

from referee.games.situation.state import SituationState, coming_scene, plans_are_open, undecided


def likely(game: SituationState) -> list[str]:
    scene = coming_scene(game)
    secret = bool(game["plans"]) and not plans_are_open(game)
    fitting = {
        "roll": True,
        "brief": scene or secret,
        "choose": undecided(game),
        "inject": scene and scene.get("injects"),
        "seal": secret or not game["plans"],
        "reveal": secret,
        "buy": True,
        "debrief": game.get("to_debrief"),
        "finding": scene and game["round"],
        "odds": True,
        "plan": not game["plans"],
        "adjust": True,
        "end": True,
    }
    return [f"situation.{verb}" for verb, fits in fitting.items() if fits]
