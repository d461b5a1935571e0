from referee.core.command import Game
from referee.core.sections import Section
from referee.games.situation import keeping, looking, report, rolling, state, view

GAME = Game(
    name="situation",
    commands=(*rolling.COMMANDS, *looking.COMMANDS, *keeping.COMMANDS),
    sections=[Section("situation", state.Table)],
    board=view.board,
    stage=view.stage,
    chapter=report.chapter,
)
