"""Who may see something. The referee sees everything, and by default nobody else does."""

from typing import NamedTuple


class Audience(NamedTuple):
    everyone: bool = False
    seats: tuple[str, ...] = ()
    sealed: bool = False
    """Whether even the referee sees it only by asking to look."""

    def admits(self, seat: str | None) -> bool:
        return self.everyone or seat in self.seats


REFEREE = Audience()
EVERYONE = Audience(everyone=True)


def only(*seats: str) -> Audience:
    """These teams or players, and the referee."""
    return Audience(seats=seats)
