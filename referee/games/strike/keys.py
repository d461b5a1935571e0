"""The strike game's house-rule keys."""

from referee.core.explain import Key

BLOCKING_EXHAUSTS = Key("blocking_exhausts", bool)
PACK_COUNTS = Key("pack_counts", str)
LOCKDOWN_OUTLASTS_OWN_SHIFT = Key("lockdown_outlasts_own_shift", bool)

ALL = (BLOCKING_EXHAUSTS, PACK_COUNTS, LOCKDOWN_OUTLASTS_OWN_SHIFT)
