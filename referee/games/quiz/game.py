from referee.core.command import Game
from referee.core.sections import BANKS
from referee.games.quiz import report, view
from referee.games.quiz.commands import adjustments, attacks, setup, turns
from referee.games.quiz.roster import ROSTER
from referee.games.quiz.state import OWN_CLASSES, QUIZ, UnitClass

GAME = Game(
    name="quiz",
    commands=(
        *attacks.COMMANDS,
        turns.TURN,
        setup.UNIT,
        setup.ADD_PLAYER,
        adjustments.ADJUST,
        setup.ADD_CLASS,
        setup.START,
        setup.END,
    ),
    sections=[QUIZ, OWN_CLASSES, BANKS],
    board=view.board,
    stage=view.stage,
    chapter=report.chapter,
    roster=ROSTER,
    data={"classes": dict[str, UnitClass]},
)
