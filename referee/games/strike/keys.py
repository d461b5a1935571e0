"""The strike game's house-rule keys."""

from referee.core.explain import Key

BLOCKING_EXHAUSTS = Key("blocking_exhausts", bool)
PACK_COUNTS = Key("pack_counts", str)

ALL = (BLOCKING_EXHAUSTS, PACK_COUNTS)
