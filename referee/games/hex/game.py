from referee.core.command import Game
from referee.core.sections import Section
from referee.games.hex import adjusting, fighting, keeping, looking, ordering, report, state, view
from referee.games.hex.shorthand import SHORTHAND

GAME = Game(
    name="hex",
    commands=(
        *ordering.COMMANDS,
        *looking.COMMANDS,
        *fighting.COMMANDS,
        *adjusting.COMMANDS,
        *keeping.COMMANDS,
    ),
    sections=[Section("hex", state.Table)],
    board=view.board,
    stage=view.stage,
    chapter=report.chapter,
    shorthand=SHORTHAND,
)
