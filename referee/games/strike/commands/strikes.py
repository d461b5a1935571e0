"""The commands that rule on a strike: `resolve` and `options`."""

from referee.core import values
from referee.core.command import Command, Lookup, Use, under_way
from referee.core.display import EVERYONE, Block, Grid, Paragraph, Style
from referee.core.errors import Advice, BadInput, Remedy
from referee.core.fields import (
    Inputs,
    Option,
    switch,
)
from referee.core.form import Form
from referee.core.names import counted, listed
from referee.core.result import Change, Result, changed
from referee.core.table import Table
from referee.games.strike import state, view
from referee.games.strike.commands.declarations import Declaration
from referee.games.strike.commands.effects import bury
from referee.games.strike.commands.library import CARD_FILE, LOADED, ask_card_file, shelve_loaded
from referee.games.strike.participants import (
    BLOCKER,
    LOCKDOWN,
    NOBODY,
    OVERRIDE,
    ROLES,
    SQUAD_LEADER,
    STRIKER,
    TARGET,
    TAUGHT,
    Part,
    Participants,
    Role,
)
from referee.games.strike.rules import (
    Facility,
    Fact,
    Hit,
    Personnel,
    Reactor,
    Strike,
)
from referee.games.strike.state import STRIKE
from referee.games.strike.view import Named

HACK = switch("hack", "Give the reactor HACK counters instead of HEAT")


def ask_resolve(form: Form) -> None:
    ask_card_file(form)
    declared = Declaration(form)
    striker, target = declared.striker_and_target()
    blocker = declared.blocker(striker)
    if isinstance(target, Reactor) and striker.hack and not blocker:
        counters = counted(striker.hack, "HACK counter")
        options = [Option(False, "HEAT", "e"), Option(True, counters, "h")]
        seat = declared.cast.parts["striker"].owner
        hack = form.ask(HACK, text="HEAT or HACK?", options=options, seat=seat)
    else:
        hack = form.gave(HACK) and form.value(HACK, False)
    declared.cast.resolve(blocker, hack, declared.learn)
    declared.keep_answers()


def _never_told(part: Part, fact: Fact) -> int:
    raise BadInput(f"It needs {part.card.name}'s {fact.upper()}, which nobody has given.")


def _hits(strike: Strike) -> dict[Role, Hit | None]:
    return {"striker": strike.striker, "target": strike.target, "blocker": strike.blocker}


def _outcome(strike: Strike) -> values.Data:
    hits = _hits(strike)
    found: values.Data = {
        role: hit._asdict() if hit is not None else None for role, hit in hits.items()
    }
    return {"heat": strike.heat, "hack": strike.hack, **found}


def resolve(table: Table, inputs: Inputs) -> Result:
    """Rule on a strike, blocked or not.

    A unit is a tracked unit's name, a card with its gear ("Junior Watchman + Weston SMG"), plain
    stats ("atk=2 hp=3 damage=1 raider hack=2") or a card with stats ("Federal Ranger hp=3").
    With both ATK and HP, any name will do as a label ("Rat atk=2 hp=2 raider").
    Words: raider defense guard armor amr pack (or chainbreaker) slippery shields exhausted
    orientation stationed unstationed.
    A target may also be `reactor`, a tracked Facility, or "facility integrity=4".
    """
    shelve_loaded(table, inputs.get(LOADED))
    declared = Participants(table, inputs)
    declared.enter("striker", inputs[STRIKER])
    declared.enter("target", inputs[TARGET])
    declared.enter("blocker", inputs.get(BLOCKER, NOBODY))
    striker, target = (declared.parts[role].card for role in ROLES[:2])
    blocker = declared.personnel("blocker")
    strike = declared.resolve(blocker, inputs[HACK], declared.learning(_never_told))
    reminders, steps = declared.card_texts(), strike.steps
    declared.remember()

    changes = _reactor_changes(declared, strike)
    hits = _hits(strike)
    tired = {"striker": True, "blocker": strike.blocker_exhausted}
    destroyed = []
    for role, part in declared.parts.items():
        if (hit := hits[role]) is not None:
            changes += _card_changes(declared, part, hit, tired.get(role, False))
            if hit.destroyed:
                by = (blocker or target) if role == "striker" else striker
                destroyed.append({"name": part.card.name, "by": by.name})
    deaths = ""
    if declared.game and any(part.owner for part in declared.parts.values()):
        for name, unit in state.personnel(table.state, table.rules).items():
            changes += view.stat_changes(declared.units[name], unit)  # a lost GRANT, a broken pack
        burial = bury(table, declared.game)
        changes, steps = changes + burial.changes, steps + burial.steps
        destroyed += [{"name": name, "by": striker.name} for name in burial.names]
        deaths = view.deaths(declared.game, burial.names)
    data = _outcome(strike) | ({"destroyed": destroyed} if destroyed else {})
    sides = declared.named("striker"), declared.named("target")
    blocking = declared.named("blocker") if blocker else None
    return Result(
        view.verdict(strike, *sides, blocking) + deaths,
        changes,
        steps,
        data,
        reminders=reminders + _reminders(declared),
        summary=view.summary(strike, *sides, blocking, declared.game) + deaths,
    )


def _reactor_changes(declared: Participants, strike: Strike) -> list[Change]:
    if not (declared.game and declared.defender):
        moved = (("HEAT", strike.heat, " K"), ("HACK counters", strike.hack, ""))
        return [Change(label, "as it was", f"+{by}{unit}") for label, by, unit in moved if by]
    player = declared.game["players"][declared.defender]
    heat = values.within_limit(player["heat"] + strike.heat, "HEAT")
    changes = changed(f"{declared.defender}'s HEAT", player["heat"], heat)
    changes += changed(f"{declared.defender}'s HACK", player["hack"], player["hack"] + strike.hack)
    player["heat"], player["hack"] = heat, player["hack"] + strike.hack
    return changes


def _card_changes(declared: Participants, part: Part, hit: Hit, exhausts: bool) -> list[Change]:
    card, game = part.card, declared.game if part.owner else None
    if hit.destroyed:
        return [
            state.destroy(game, card.name) if game else Change(card.name, "in play", "destroyed")
        ]
    if isinstance(card, Facility):
        left = card.integrity - hit.damage_taken
        if game:
            game["facilities"][card.name]["integrity"] = left
        return changed(f"{card.name}, Integrity", card.integrity, left)
    assert isinstance(card, Personnel)
    damage = card.damage + hit.damage_taken
    if game:
        game["units"][card.name]["own"].update(
            {"damage": damage, "exhausted": card.exhausted or exhausts}
        )
    changes = changed(f"{card.name}, damage", card.damage, damage)
    if exhausts and game:
        changes += view.unit_changes(card, card._replace(exhausted=True))
    elif exhausts:
        changes.append(Change(card.name, "ready", "exhausted"))
    return changes


def _reminders(declared: Participants) -> list[str]:
    reminders = []
    loose = [
        part
        for part in declared.parts.values()
        if not part.owner and not isinstance(part.card, Reactor)
    ]
    if declared.game and not declared.defender:
        reminders.append("This is a quick ruling on untracked units: the scoreboard is unchanged.")
    elif declared.game and loose:
        reminders.append(f"Not on the scoreboard: {listed([part.card.name for part in loose])}.")
    for part in loose:
        if (
            declared.library.cards.get(part.typed.name, {}).get("pack")
            and "pack" not in part.typed.stats
        ):
            reminders.append(
                f"{part.card.name} was taken to be alone. If it is in a pack, add that word."
            )
    owner = declared.parts["striker"].owner
    if declared.game and owner and owner != state.on_shift(declared.game):
        reminders.append(
            Advice(
                f"The log has {state.on_shift(declared.game)} on shift.",
                Remedy("pass it", "strike.shift"),
            )
        )
    return reminders


def options(form: Form) -> Result:
    """Show what a strike would do with each possible blocker, and with none."""
    under_way(form, STRIKE)
    declared = Declaration(form)
    striker, target = declared.striker_and_target()
    cast = declared.cast
    if not cast.defender:
        raise BadInput("Name a striker or a target that is in play.", Remedy("see them", "status"))
    sides = cast.named("striker"), cast.named("target")
    menu = declared.blockers(striker)
    out = [{"blocker": option.value, "why": option.out} for option in menu if option.out]
    choices: list[tuple[Personnel | None, bool]] = [(None, False)]
    if isinstance(target, Reactor) and striker.hack:
        choices.append((None, True))
    choices += [(declared.tracked_blocker(each.value), False) for each in menu if not each.out]
    found, rows = [], []
    for blocker, hack in choices:
        entry: values.Data = {"block": blocker and blocker.name, "hacking": hack}
        blocking = Named(blocker, cast.defender) if blocker else None
        strike = declared.foresee(blocker, hack)
        if isinstance(strike, str):
            entry["verdict"] = strike
        else:
            entry |= _outcome(strike) | {"verdict": view.verdict(strike, *sides, blocking)}
        found.append(entry)
        unblocked = "Nobody, HACK" if hack else "Nobody"
        rows.append((str(blocking or unblocked), entry["verdict"]))
    blocks: list[Block] = [Grid(("Blocker", "Result"), rows, audience=EVERYONE)]
    blocks += [Paragraph(f"✗ {each['why']}", Style.ASIDE, audience=EVERYONE) for each in out]
    legal = sum(1 for blocker, _ in choices if blocker)
    verdict = f"{sides[0]} at {sides[1]}: {counted(legal, 'legal block')}."
    reminders = cast.card_texts(*(blocker.name for blocker, _ in choices if blocker))
    return Result(verdict, data={"options": found, "out": out}, blocks=blocks, reminders=reminders)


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
