"""What sets the three levels apart."""

from typing import Literal, NamedTuple

Level = Literal["easy", "normal", "hard"]


class Style(NamedTuple):
    """Scores are in points, of which the sturdiest unit's full health is worth 100."""

    whim: float
    """The most points that the seed adds to a choice."""
    caution: float
    """How much of the harm that the enemy could do next turn it expects to suffer."""
    combines: bool
    """Whether it counts on several units attacking one enemy."""
    cuts: bool
    """Whether it looks for tiles that would cut the enemy's cities off."""
    patience: int
    """The most turns that it will wait for a building to pay for itself."""
    thrift: int
    """It invests in a building only while it has this many units for each one that it has."""


STYLES: dict[Level, Style] = {
    "easy": Style(whim=30, caution=0, combines=False, cuts=False, patience=4, thrift=5),
    "normal": Style(whim=8, caution=0.3, combines=False, cuts=False, patience=6, thrift=2),
    "hard": Style(whim=3, caution=0.6, combines=True, cuts=True, patience=10, thrift=0),
}
LEVELS: tuple[Level, ...] = tuple(STYLES)
