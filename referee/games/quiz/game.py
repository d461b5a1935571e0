from referee.core.command import Game
from referee.games.quiz import attacking, keeping, state, view

GAME = Game(
    name="quiz",
    commands=(*attacking.COMMANDS, *keeping.COMMANDS),
    sections={"quiz": state.Table, "quiz_classes": state.Classes, "banks": state.Banks},
    board=view.board,
    stage=view.stage,
    data={"classes": "classes"},
)
