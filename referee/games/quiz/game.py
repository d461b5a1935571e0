from referee.core.command import Game
from referee.core.sections import Section
from referee.games.quiz import attacking, keeping, report, state, view

GAME = Game(
    name="quiz",
    commands=(*attacking.COMMANDS, *keeping.COMMANDS),
    sections=[
        Section("quiz", state.Table),
        Section("quiz_classes", state.Classes),
        Section("banks", state.Banks),
    ],
    board=view.board,
    stage=view.stage,
    chapter=report.chapter,
    data={"classes": dict},
)
