from referee.core.command import Game
from referee.games.strike import adjusting, cardbox, keeping, state, striking, view

GAME = Game(
    name="strike",
    commands=(*striking.COMMANDS, *keeping.COMMANDS, *adjusting.COMMANDS, *cardbox.COMMANDS),
    sections={"strike": state.Table, "strike_cards": state.OwnCards},
    board=view.board,
    stage=view.stage,
    data={"cards": "cards"},
)
