"""The house rules in force: the defaults, one game's own, the group's and one call's."""

from collections.abc import Sequence

from referee.core.errors import BadInput
from referee.core.explain import HouseRules, Setting
from referee.core.values import Data
from referee.engine import rulebook
from referee.engine.checks import BadState, copied_data

NO_RULES = HouseRules("", {}, {}, {}, rulebook.typed_settings)
"""For a command that belongs to no game."""


def house_rules(game: str, state: Data, rule: Data, *, starting: bool = False) -> HouseRules:
    """`rule` holds the values given with --rule, for one call only.

    A command that is `starting` a game does not get the own rules of the game before.
    """
    house, standings = group_rules(state) | rule, rulebook.standings(game)
    kept = {} if starting else state.get(game, {}).get("rules", {})
    own = dict(_setting((game, "rules", key), key, value) for key, value in kept.items())
    return HouseRules(game, _defaults(game, state), house, standings, rulebook.typed_settings, own)


def _defaults(game: str, state: Data) -> Data:
    """Today's defaults, under those that the session copied when the game first appeared."""
    today = rulebook.defaults(game)
    kept = copied_data(game, state).get("defaults")
    if kept is None:
        return today
    defaults = dict(today)
    for key, value in kept.items():
        if key in defaults and value != defaults[key]:
            defaults[key] = _setting(("data", game, "defaults", key), f"{game}.{key}", value)[1]
    return defaults


def group_rules(state: Data) -> Data:
    return dict(_setting(("house", key), key, v) for key, v in state.get("house", {}).items())


def _setting(path: Sequence[str], key: str, value: object) -> tuple[str, Setting]:
    try:
        return rulebook.setting(key, value)
    except BadInput as error:
        raise BadState(path, str(error)) from None
