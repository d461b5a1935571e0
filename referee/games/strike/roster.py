"""The players, Personnel and Facilities: their stats, what the log says, and `strike adjust`."""

from collections.abc import Iterator, Sequence

from referee.core import values
from referee.core.command import begun, command
from referee.core.errors import BadInput
from referee.core.fields import NEW_NAME, Field, Inputs, Option, Takes, named, setting, switch
from referee.core.form import Form
from referee.core.result import Change, HouseRules, Result, adjusted, changed
from referee.core.stats import THE_GAME, Fact, Profile, Roster, Stat, count, rename, with_owners
from referee.core.table import Moment, Table
from referee.core.values import Data, distinct, match
from referee.games.strike import cards, menus, state, view
from referee.games.strike.cards import Typed, name_in, read_unit
from referee.games.strike.commands.pieces import with_deaths
from referee.games.strike.commands.shifts import lift, lock
from referee.games.strike.menus import UNTIL
from referee.games.strike.participants import NOBODY, REACTOR, ROLES
from referee.games.strike.rules import Personnel
from referee.games.strike.state import PLAYER_STATS, STRIKE, StrikeState

UNIT_STATS = Profile(
    "{name}, {label}",
    count("damage", "damage"),
    *(Stat(word, word, setting(word, f"{word.title()}?")) for word in cards.CONDITIONS),
    count("atk", "ATK without gear"),
    count("hp", "HP without gear", least=1),
)
SITE_STATS = Profile(
    "{name}, {label}", Stat("owner", "owner"), count("integrity", "Integrity", stops=True)
)


def names(whole: Data) -> Iterator[str]:
    game = STRIKE.of(whole)
    yield THE_GAME
    for player in game["order"]:
        yield player
        yield from state.units_of(game, player)
        yield from (site.name for site in state.facilities_of(game, player))


def facts(whole: Data, rules: HouseRules, name: str) -> Sequence[Fact]:
    game = STRIKE.of(whole)
    if name == THE_GAME:
        return [
            Fact("Shift", "shift", f"{game['shift']}, {state.on_shift(game)}'s"),
            Fact("Strike game over", "over", game["over"]),
            Fact("Winner", "winner", game.get("winner")),
        ]
    if player := game["players"].get(name):
        return PLAYER_STATS.facts(name, player)
    if unit := game["units"].get(name):
        return [
            Fact(f"{name}, owner", "owner", unit["owner"]),
            *view.unit_facts(state.personnel(whole, rules, only=name)[name]),
            Fact(f"{name}, gear", "gear", " + ".join(unit["gear"])),
            Fact(f"{name}, effects", "effects", "; ".join(view.effects(unit))),
        ]
    if site := game["facilities"].get(name):
        grants = Fact(f"{name}, GRANTS", "GRANTS", view.grants(site["grants"]))
        return [*SITE_STATS.facts(name, site), grants]
    return ()


def took_part(moment: Moment) -> set[str]:
    inputs, game = moment.inputs, STRIKE.get(moment.after)
    sites = state.any_game(moment.before)["facilities"]
    parts = (inputs[role] for role in ROLES if role in inputs)
    found = {words if words in sites else name_in(words) for words in parts}
    found -= {"", REACTOR, "facility", NOBODY}
    if game is None:
        return found
    if moment.verb in ("start", "shift", "end"):
        found.update(game["order"])
    elif moment.verb not in ("deploy", "facility", "card"):  # these name a card
        given = (inputs[key] for key in ("player", "name", "facility", "unit") if key in inputs)
        found.update(name for name in given if name in game["order"] or state.owner_of(game, name))
    found = with_owners(moment, STRIKE.name, found)
    if inputs.get("target") == REACTOR and found.intersection(game["order"]):
        found.update(game["order"])
    return found


ROSTER = Roster(names, facts, took_part)


def _read_stats(raw: object) -> Typed:
    typed = read_unit(raw, (), ())
    if typed.name or typed.gear:
        raise BadInput('Give only stats, such as "atk=3 guard raider=no".')
    return typed


WHAT = named("name", "A player, unit or Facility")
STATS = Field("stats", 'Other stats, as "guard raider=no hack=1"', _read_stats, metavar="STATS")
UNEQUIP = Field("unequip", "Gear to take away", values.name, metavar="GEAR", takes=Takes.NAME)
NO_GRANTS = switch("no_grants", "End all the Facility's GRANTS")
REMOVE = switch("remove", "Take it out of play")

_PLAYER = [*PLAYER_STATS.fields, NEW_NAME]
_UNIT = [*UNIT_STATS.fields, STATS, UNEQUIP, REMOVE]
_SITE = [*SITE_STATS.fields, NO_GRANTS, REMOVE]
_FOR_A_TIME = [*UNIT_STATS["atk"].fields, *UNIT_STATS["hp"].fields, STATS]
_FIELDS = [*_PLAYER, *_UNIT, *SITE_STATS.fields, NO_GRANTS]


def ask_adjust(form: Form) -> None:
    game, units = begun(form, STRIKE), state.personnel(form.state, form.rules)
    menu = []
    for player in game["order"]:
        own = [units[name] for name in state.units_of(game, player)]
        menu += menus.lines(game, own) + menus.lines(game, state.facilities_of(game, player))
    menu += map(Option, game["order"])
    name = menus.pick_piece(form, WHAT, menu, "player, unit or Facility")
    if name not in units:
        if form.gave(UNTIL):
            raise BadInput(f"Only a unit's stats can be changed for a time, and {name} is no unit.")
        form.some(_PLAYER if name in game["players"] else _SITE, _FIELDS, name)
    elif menus.offer_until(form, game):
        form.some(_FOR_A_TIME, _FIELDS, "a change that ends with a shift")
    else:
        form.some(_UNIT, _FIELDS, name)
    if gear := Inputs(form.inputs).get(UNEQUIP):
        form.keep(UNEQUIP, match(gear, set(game["units"][name]["gear"]), f"gear on {name}"))


@command("strike.adjust", "Ann --heat-by 150", (WHAT, *_FIELDS, UNTIL), key="j", ask=ask_adjust)
def adjust(table: Table, inputs: Inputs) -> Result:
    """Change anything tracked about a player, a unit or a Facility.

    With --until, a change to a unit's ATK, HP, HACK or traits ends at that player's next Shift End.
    """
    game, before = begun(table, STRIKE), state.personnel(table.state, table.rules)
    names = [*game["players"], *before, *game["facilities"]]
    name = inputs.among(WHAT, names, "player, unit or Facility")
    if name in game["players"]:
        made = _player(table, game, name, inputs)
    elif inputs[REMOVE]:
        made = Result("", [state.destroy(game, name)])
    elif name not in before:
        made = Result("", _site(game, name, inputs))
    elif until := menus.last_shift(game, inputs):
        made = Result("", _for_a_time(game["units"][name], before[name], inputs, until))
    else:
        made = Result("", _unit(table, game["units"][name], before[name], inputs))
    made = with_deaths(table, before, made)
    result = adjusted(made.changes, made.steps, whose=state.owner_of(game, name))
    return result._replace(reminders=made.reminders)


def _player(table: Table, game: StrikeState, name: str, inputs: Inputs) -> Result:
    player, reminders, steps = game["players"][name], [], []
    before = player.copy()
    changes = PLAYER_STATS.adjust(name, player, inputs)
    if before["lockdown"] and player["hack"] > before["hack"]:
        reminders.append(f"{name} is under LOCKDOWN, which bars new HACK counters (K4).")
    if not player["lockdown"]:
        lift(player)
    elif not before["lockdown"]:
        steps = lock(table, game, name)
    if new_name := inputs.get(NEW_NAME):
        for other in (state.opponent(game, name), *game["units"], *game["facilities"]):
            distinct([other, new_name], "players or cards in play")
        changes += rename(game, name, new_name)
    return Result("", changes, steps, reminders=reminders)


def _unit(table: Table, unit: state.Unit, now: Personnel, inputs: Inputs) -> list[Change]:
    given: Data = values.plain(inputs[STATS].stats) if inputs.has(STATS) else {}
    own = now._asdict() | given
    UNIT_STATS.adjust(now.name, own, inputs)
    given |= {stat.key: own[stat.key] for stat in UNIT_STATS.stats if inputs.has(*stat.fields)}
    stats = cards.read_stats(given.items(), cards.IN_PLAY)
    unit["own"].update(state.teach(table, unit["card"], stats))
    if not inputs.has(UNEQUIP):
        return []
    gear = inputs.among(UNEQUIP, set(unit["gear"]), f"gear on {now.name}")
    unit["gear"].remove(gear)
    return [Change(f"{now.name}, {gear}", "held", "gone")]


def _for_a_time(unit: state.Unit, now: Personnel, inputs: Inputs, until: int) -> list[Change]:
    """Give a unit an effect. It holds what a number adds, so that a lasting change outlives it."""
    effect = dict(inputs[STATS].stats) if inputs.has(STATS) else {}
    if effect.keys() - {*cards.NUMBERS, *cards.TRAITS}:
        raise BadInput("Only a change of ATK, HP, HACK or traits can end with a shift.")
    for key in ("atk", "hp"):
        by, to = UNIT_STATS[key].fields
        if (total := inputs.get(to, effect.get(key))) is not None:
            if (own := getattr(now, key)) is None:
                unknown = f"{now.name}'s {key.upper()} is not known yet"
                raise BadInput(f"{unknown}, so it can only be added to.")
            earlier = sum(each["stats"].get(key, 0) for each in unit.get("effects", ()))
            effect[key] = total - own - earlier
        if inputs.has(by):
            effect[key] = effect.get(key, 0) + inputs[by]
    if "hack" in effect:  # a unit's HACK already counts its effects
        effect["hack"] -= now.hack
    before = view.effects(unit)
    passing = state.Effect(stats=effect, until=until)
    state.add_to(unit.setdefault("effects", []), passing, "changes that end with a shift")
    return changed(f"{now.name}, effects", "; ".join(before), "; ".join(view.effects(unit)))


def _site(game: StrikeState, name: str, inputs: Inputs) -> list[Change]:
    site = game["facilities"][name]
    changes = SITE_STATS.adjust(name, site, inputs)
    if not site["integrity"]:
        return [state.destroy(game, name)]
    if inputs[NO_GRANTS]:
        changes += changed(f"{name}, GRANTS", view.grants(site["grants"]), "")
        site["grants"] = []
    return changes
