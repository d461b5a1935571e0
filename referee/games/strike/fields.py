"""The facts that several strike commands take."""

from collections.abc import Callable

from referee.core import values
from referee.core.amounts import measured
from referee.core.fields import Field, number


def kelvins(name: str, label: str, read: Callable[[object], int] = values.points) -> Field[int]:
    """An amount of HEAT, which may be typed as 1000 or as "1,000 K"."""
    return number(name, label, measured(read, "K"))
