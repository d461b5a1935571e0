from referee.core.command import Game
from referee.games.situation import keeping, looking, rolling, state, view

GAME = Game(
    name="situation",
    commands=(*rolling.COMMANDS, *looking.COMMANDS, *keeping.COMMANDS),
    sections={"situation": state.Table},
    board=view.board,
    stage=view.stage,
)
