from referee.core.command import Game
from referee.core.sections import Section
from referee.games.strike import adjusting, cardbox, keeping, report, state, striking, view

GAME = Game(
    name="strike",
    commands=(*striking.COMMANDS, *keeping.COMMANDS, *adjusting.COMMANDS, *cardbox.COMMANDS),
    sections=[Section("strike", state.Table), Section("strike_cards", state.OwnCards)],
    board=view.board,
    stage=view.stage,
    chapter=report.chapter,
    data={"cards": dict},
)
