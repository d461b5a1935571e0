"""What sets the three levels apart."""

from typing import NamedTuple

from referee.games.hex.state import Level


class Style(NamedTuple):
    """Scores are in points, of which the sturdiest unit's full health is worth 100."""

    whim: float
    """The most points that the seed adds to a choice."""
    caution: float
    """How much of the harm that the enemy could do next turn it expects to suffer."""
    combines: bool
    """Whether it counts on several units attacking one enemy, and makes room for them."""
    cuts: bool
    """Whether it looks for tiles that would cut the enemy's cities off."""
    patience: int
    """The most turns that it will wait for a building to pay for itself."""
    variety: float
    """The most points that the seed adds to a type of unit when it buys one."""
    thrift: int
    """The units that it wants for each building, before it spends on one more."""


STYLES: dict[Level, Style] = {
    "easy": Style(
        whim=40, caution=0, combines=False, cuts=False, patience=0, variety=150, thrift=5
    ),
    "normal": Style(
        whim=18, caution=0.15, combines=False, cuts=False, patience=6, variety=120, thrift=3
    ),
    "hard": Style(whim=3, caution=0.6, combines=True, cuts=True, patience=10, variety=10, thrift=2),
}
LEVELS: tuple[Level, ...] = tuple(STYLES)
