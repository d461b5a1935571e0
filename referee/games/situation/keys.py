"""The house-rule keys of a Situation."""

from referee.core.result import Key

START_ATTACKERS = Key("start_attackers", int)
START_DEFENDERS = Key("start_defenders", int)
ALERT_COUNTS_TOWARD_NEXT = Key("alert_counts_toward_next", bool)
SNOWBALLS = f"situation.{ALERT_COUNTS_TOWARD_NEXT.name}"
"""That key in full, as a house rule is typed."""
GAIN_ONLY_WHAT_IS_LOST = Key("attackers_gain_only_what_is_lost", bool)
ITEMS_PER_ROUND = Key("items_per_round", int)
MINOR_BREACH = Key("breach.minor", int, printed=True)
SUCCESSFUL_BREACH = Key("breach.successful", int, printed=True)
MAJOR_BREACH = Key("breach.major", int, printed=True)
NATURAL_20 = Key("natural_20", int, printed=True)
RETURN_DIVISOR = Key("return_divisor", int, printed=True)
