"""The strike game's house-rule keys."""

from referee.core.result import Key

BLOCKING_EXHAUSTS = Key("blocking_exhausts", bool)
PACK_COUNTS = Key("pack_counts", str)
LOCKDOWN_OUTLASTS_OWN_SHIFT = Key("lockdown_outlasts_own_shift", bool)
MELTDOWN_HEAT = Key("meltdown_heat", int)
HACK_LIMIT = Key("hack_limit", int)
BASE_LOAD = Key("base_load", int)
HEAT_PER_ATK = Key("heat_per_atk", int, printed=True)

LIMITS = {"heat": MELTDOWN_HEAT, "hack": HACK_LIMIT}
