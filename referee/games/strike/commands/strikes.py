"""The commands that rule on a strike: `resolve` and `options`."""

from referee.core.command import Command, Lookup, Use, under_way
from referee.core.display import EVERYONE, Grid, Paragraph, Style
from referee.core.errors import Advice, BadInput, Remedy
from referee.core.fields import Inputs, Option, switch
from referee.core.form import Form
from referee.core.names import counted, listed
from referee.core.result import Change, Result, changed
from referee.core.table import Table
from referee.core.values import Data
from referee.games.strike import state, view
from referee.games.strike.commands.declarations import Declaration
from referee.games.strike.commands.pieces import buried
from referee.games.strike.menus import CARD_FILE, LOADED, ask_card_file
from referee.games.strike.participants import (
    BLOCKER,
    LOCKDOWN,
    NOBODY,
    OVERRIDE,
    SQUAD_LEADER,
    STRIKER,
    TARGET,
    TAUGHT,
    Part,
    Participants,
)
from referee.games.strike.rules import Facility, Hit, Personnel, Reactor, Strike
from referee.games.strike.state import STRIKE, StrikeState

HACK = switch("hack", "Give the reactor HACK counters instead of HEAT")


def ask_resolve(form: Form) -> None:
    ask_card_file(form)
    cast = Declaration(form)
    cast.enter("blocker", cast.ask_blocker())
    if cast.may_hack:
        counters = counted(cast.striker.hack, "HACK counter")
        options = [Option(False, "HEAT", "e"), Option(True, counters, "h")]
        seat = cast.parts["striker"].owner
        hack = form.ask(HACK, text="HEAT or HACK?", options=options, seat=seat)
    else:
        hack = form.gave(HACK) and form.value(HACK, False)
    cast.resolve(hack, cast.learn)
    cast.keep_answers()


def _outcome(strike: Strike) -> Data:
    hits: Data = {role: hit and hit._asdict() for role, hit in strike.hits().items()}
    return {"heat": strike.heat, "hack": strike.hack, **hits}


def resolve(table: Table, inputs: Inputs) -> Result:
    """Rule on a strike, blocked or not.

    A unit is a tracked unit's name, a card with its gear ("Junior Watchman + Weston SMG"), plain
    stats ("atk=2 hp=3 damage=1 raider hack=2") or a card with stats ("Federal Ranger hp=3").
    With both ATK and HP, any name will do as a label ("Rat atk=2 hp=2 raider").
    Words: raider defense guard armor amr pack (or chainbreaker) slippery shields exhausted
    orientation stationed unstationed.
    A target may also be `reactor`, a tracked Facility, or "facility integrity=4".
    """
    state.shelve_loaded(table, inputs.get(LOADED))
    cast = Participants(table, inputs)
    cast.enter("striker", inputs[STRIKER])
    cast.enter("target", inputs[TARGET])
    cast.enter("blocker", inputs.get(BLOCKER, NOBODY))
    strike = cast.resolve(inputs[HACK], cast.learn, cast.familiar())
    reminders = cast.card_texts()
    cast.remember()

    changes, destroyed = _reactor_changes(cast, strike), []
    foe = cast.personnel().get("blocker", cast.target)
    for role, hit in strike.hits().items():
        if hit:
            exhausts = role == "striker" or (role == "blocker" and strike.blocker_exhausted)
            changes += _card_changes(cast.game, cast.parts[role], hit, exhausts)
        if hit and hit.destroyed:
            by = foe if role == "striker" else cast.striker
            destroyed.append({"name": cast.parts[role].card.name, "by": by.name})
    units = state.personnel(table.state, table.rules) if cast.defender else {}
    for name, unit in units.items():  # a GRANT may have been lost, or a pack broken
        changes += view.unit_changes(cast.units[name], unit, view.stat_facts)
        if unit.is_down():
            destroyed.append({"name": name, "by": cast.striker.name})
    result = Result(
        view.verdict(strike, cast.named()),
        changes,
        strike.steps,
        _outcome(strike) | ({"destroyed": destroyed} if destroyed else {}),
        reminders=reminders + _reminders(cast),
        summary=view.summary(strike, cast.named(), cast.game),
    )
    return buried(table, units, result)


def _reactor_changes(cast: Participants, strike: Strike) -> list[Change]:
    if name := cast.defender:
        player = cast.game["players"][name]
        heat = state.add_to_gauge(name, player, "heat", strike.heat)
        return heat + state.add_to_gauge(name, player, "hack", strike.hack)
    moved = (("HEAT", strike.heat, " K"), ("HACK counters", strike.hack, ""))
    return [Change(label, "as it was", f"+{by}{unit}") for label, by, unit in moved if by]


def _card_changes(game: StrikeState, part: Part, hit: Hit, exhausts: bool) -> list[Change]:
    """What a hit changes on a card. If the card is tracked, that is changed in the game too."""
    card, name = part.card, part.card.name
    if hit.destroyed:
        return [state.destroy(game, name) if part.owner else Change(name, "in play", "destroyed")]
    if isinstance(card, Facility):
        left = card.integrity - hit.damage_taken
        if part.owner:
            game["facilities"][name]["integrity"] = left
        return changed(f"{name}, Integrity", card.integrity, left)
    assert isinstance(card, Personnel)
    after = card._replace(
        damage=card.damage + hit.damage_taken, exhausted=card.exhausted or exhausts
    )
    changes = changed(f"{name}, damage", card.damage, after.damage)
    if not part.owner:
        return changes + ([Change(name, "ready", "exhausted")] if exhausts else [])
    game["units"][name]["own"].update({"damage": after.damage, "exhausted": after.exhausted})
    return changes + changed(name, view.condition(card), view.condition(after))


def _reminders(cast: Participants) -> list[str]:
    reminders = []
    loose = [p for p in cast.parts.values() if not p.owner and not isinstance(p.card, Reactor)]
    if cast.game["order"] and not cast.defender:
        reminders.append("This is a quick ruling on untracked units: the scoreboard is unchanged.")
    elif cast.defender and loose:
        reminders.append(f"Not on the scoreboard: {listed([part.card.name for part in loose])}.")
    for card, typed, _ in loose:
        if cast.library.cards.get(typed.name, {}).get("pack") and "pack" not in typed.stats:
            alone = f"{card.name} was taken to be alone. If it is in a pack, add that word."
            reminders.append(alone)
    owner = cast.parts["striker"].owner
    if owner and owner != state.on_shift(cast.game):
        whose = f"The log has {state.on_shift(cast.game)} on shift."
        reminders.append(Advice(whose, Remedy("pass it", "strike.shift")))
    return reminders


def options(form: Form) -> Result:
    """Show what a strike would do with each possible blocker, and with none."""
    under_way(form, STRIKE)
    cast = Declaration(form)
    if not cast.defender:
        raise BadInput("Name a striker or a target that is in play.", Remedy("see them", "status"))
    menu = cast.blockers()
    legal = [line.value for line in menu if not line.out]
    found, rows, texts = [], [], []
    for blocker in (None, *legal):
        trial = cast.blocked_by(blocker or NOBODY)
        texts += trial.card_texts()
        for hack, strike in trial.foresee().items():
            entry: Data = {"block": blocker, "hacking": hack}
            if isinstance(strike, str):
                entry["verdict"] = strike
            else:
                entry |= _outcome(strike) | {"verdict": view.verdict(strike, trial.named())}
            found.append(entry)
            unblocked = "Nobody, HACK" if hack else "Nobody"
            rows.append((str(trial.named().get("blocker", unblocked)), entry["verdict"]))
    out = [{"blocker": line.value, "why": line.out} for line in menu if line.out]
    reasons = [Paragraph(f"✗ {each['why']}", Style.ASIDE, audience=EVERYONE) for each in out]
    striker, target = cast.named().values()
    return Result(
        f"{striker} at {target}: {counted(len(legal), 'legal block')}.",
        data={"options": found, "out": out},
        blocks=[Grid(("Blocker", "Result"), rows, audience=EVERYONE), *reasons],
        reminders=list(dict.fromkeys(texts)),
    )


COMMANDS = (
    Command(
        "strike.resolve",
        resolve,
        'strike resolve "WNAF Conscript pack" reactor --blocker "Watchman + Weston SMG"',
        (STRIKER, TARGET, BLOCKER, HACK, LOCKDOWN, SQUAD_LEADER, *CARD_FILE, TAUGHT, OVERRIDE),
        Use.RULES,
        "s",
        label="strike",
        ask=ask_resolve,
    ),
    Lookup(
        "strike.options",
        options,
        "strike options ranger reactor",
        (STRIKER, TARGET, LOCKDOWN, SQUAD_LEADER),
        "o",
        label="block options",
    ),
)
