"""How evenly the built-in exercises play, by `situation simulate`."""

from collections.abc import Collection

from benchmarks.measuring import row
from referee.engine.playtest import Sweep, playtest
from referee.engine.workers import cores
from referee.games.situation.exercise import exercises
from referee.games.situation.exercise.exercises import Exercise
from referee.games.situation.rules import SIDES, Side
from referee.games.situation.simulation import ExerciseStudy

GAMES = 10_000
SEED = 1
FAIR = (0.35, 0.65)
LEAST_LOSS = 0.08


def breach_rate(exercise: Exercise, buyers: Collection[Side], games: int = GAMES) -> float:
    """The share of rounds that are breaches. Every call rolls the same dice."""
    study = ExerciseStudy(exercise["title"], exercise, set(SIDES) - set(buyers))
    test = playtest(study, {}, {}, Sweep(), games=games, seed=SEED, jobs=cores())
    return test.runs[0].rate().value


def main() -> None:
    for name in exercises.built_in():
        exercise = exercises.read(name)
        both = breach_rate(exercise, SIDES)
        met = FAIR[0] <= both <= FAIR[1]
        row(f"{name}: breaches when both buy", f"{both:.1%}", "35 to 65%", met)
        losses = {
            "Attackers": both - breach_rate(exercise, ["defenders"]),
            "Defenders": breach_rate(exercise, ["attackers"]) - both,
        }
        for side, loss in losses.items():
            figure = f"{loss * 100:.1f} points worse off"
            row(f"{name}: the {side} buy nothing", figure, "≥ 8", loss >= LEAST_LOSS)
