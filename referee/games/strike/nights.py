"""What a strike game hands on to the next night."""

from referee.core.names import counted
from referee.core.nights import Handover, Keepsakes
from referee.games.strike.state import OWN_CARDS, STRIKE


def hand_on(handover: Handover) -> Keepsakes:
    """The group's own cards, and the players' names to suggest."""
    game, own = STRIKE.get(handover.state), OWN_CARDS.get(handover.state)
    names = game["order"] if game else handover.attendees
    if own is None:
        return Keepsakes({}, names=names)
    count = len(own["card"]) + len(own["gear"]) + len(own.get("facility", {}))
    return Keepsakes({OWN_CARDS.name: dict(own)}, [counted(count, "card")], names)
