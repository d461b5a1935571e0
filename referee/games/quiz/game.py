from referee.core.command import Game, Seating, commands_in
from referee.core.table import BANKS
from referee.games.quiz import report, roster, view
from referee.games.quiz.commands import attacks, setup, units
from referee.games.quiz.state import (
    ASKED_BEFORE,
    CLASS_ABILITIES,
    OWN_CLASSES,
    QUIZ,
    QuizState,
    UnitClass,
)


def _likely(game: QuizState) -> list[str]:
    usual = ("attack", "turn", "unit", "base", "adjust", "odds")
    return [f"quiz.{verb}" for verb in (usual if game["units"] else ("unit", "player", "adjust"))]


GAME = Game(
    name="quiz",
    commands=commands_in(attacks, units, roster, setup),
    sections=[QUIZ, OWN_CLASSES, CLASS_ABILITIES, ASKED_BEFORE, BANKS],
    board=view.board,
    stage=view.stage,
    stage_keys=["turn"],
    chapter=report.chapter,
    record=report.record,
    tables={"questions": report.QuestionRow, "exchanges": report.ExchangeRow},
    season=report.season,
    roster=roster.ROSTER,
    spotlight=view.spotlight,
    hand_on=setup.hand_on,
    seating=Seating("order", lambda players: {name: name for name in players}),
    has_answers=True,
    likely=_likely,
    data={"classes": dict[str, UnitClass]},
)
