from referee.core.command import Game
from referee.core.sections import BANKS
from referee.games.quiz import nights, report, view
from referee.games.quiz.commands import adjustments, attacks, setup, turns, units
from referee.games.quiz.roster import ROSTER
from referee.games.quiz.state import ASKED_BEFORE, OWN_CLASSES, QUIZ, UnitClass

GAME = Game(
    name="quiz",
    commands=(
        *attacks.COMMANDS,
        turns.TURN,
        units.UNIT,
        setup.ADD_PLAYER,
        adjustments.ADJUST,
        units.ADD_CLASS,
        setup.START,
        setup.END,
    ),
    sections=[QUIZ, OWN_CLASSES, ASKED_BEFORE, BANKS],
    board=view.board,
    stage=view.stage,
    chapter=report.chapter,
    record=report.record,
    roster=ROSTER,
    hand_on=nights.hand_on,
    seat_moves=lambda state, rules, seat: (),  # a seat only answers what it is asked
    data={"classes": dict[str, UnitClass]},
)
