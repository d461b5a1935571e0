"""The quiz game's house-rule keys. data/rules/quiz.toml says what each one means."""

from fractions import Fraction

from referee.core.result import Key

MISS_HP = Key("miss_hp", Fraction)
MAX_TIER = Key("max_tier", int)
REDUCTIONS_STACK = Key("reductions_stack", bool)
SAVED_HP = Key("saved_hp", Fraction)
REVENGE_FOR_ANY_LOSS = Key("revenge_for_any_loss", bool)
TURN_BP = Key("turn_bp", int)
REDUCTION = Key("reduction", Fraction)
MIN_DAMAGE = Key("min_damage", Fraction)
UNIT_HP = Key("unit_hp", Fraction)
UNIT_AP = Key("unit_ap", int)
START_BP = Key("start_bp", int)
COST = {
    difficulty: Key(f"cost.{difficulty}", int, printed=True)
    for difficulty in ("junior", "medior", "senior", "architect")
}
REVENGE = {
    size: Key(f"revenge.{size}", int, printed=True)
    for size in ("tutorial", "small", "medium", "large")
}
