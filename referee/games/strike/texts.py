"""What the cards that take part say, as reminders. referee never rules on it."""

import re
from collections.abc import Iterable

from referee.core.values import Data
from referee.games.strike import state
from referee.games.strike.cards import FileKind, Library
from referee.games.strike.state import STRIKE


def _said(library: Library, named: Iterable[tuple[FileKind, str]]) -> list[str]:
    texts = ((name, library.text(kind, name)) for kind, name in dict.fromkeys(named))
    return [f"{name} says: {text}" for name, text in texts if text]


def of_card(library: Library, card: str, gear: Iterable[str]) -> list[str]:
    """The text of a Personnel card, and that of its gear."""
    named: list[tuple[FileKind, str]] = [("card", card)]
    named += [("gear", piece) for piece in gear]
    return _said(library, named)


def of_piece(whole: Data, name: str) -> list[str]:
    """The text of a unit or a Facility that is in play."""
    library = state.library(whole)
    if unit := STRIKE.of(whole)["units"].get(name):
        return of_card(library, unit["card"], unit["gear"])
    # A second copy of a Facility has its card's name and a number.
    card = name if name in library.facilities else re.sub(r" [0-9]+$", "", name)
    return _said(library, [("facility", name)]) or _said(library, [("facility", card)])
