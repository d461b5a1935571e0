"""Putting the log right: `undo`, `redo`, `amend` and `verify`."""

from collections.abc import Sequence
from functools import partial
from string import ascii_lowercase
from typing import cast

from referee import games
from referee.core import values
from referee.core.command import Command, Use, given_away
from referee.core.display import Block, Grid, Heading, Paragraph, Style
from referee.core.errors import Advice, BadInput, Cancelled, Orphaned, RefereeError, Remedy, flag
from referee.core.fields import Field, Option, Syntax, each, number, switch
from referee.core.names import counted, listed
from referee.core.result import Change, Result, changed
from referee.core.sections import unlike
from referee.core.table import Timeline
from referee.core.values import Data
from referee.engine import rulebook, running
from referee.engine.bad_events import bad_events, check_header
from referee.engine.checks import BadState
from referee.engine.requests import (
    AnyCommand,
    SessionCall,
    SessionCommand,
    flags,
    game_in_play,
    spelled,
    titled,
)
from referee.engine.rosters import table_changes
from referee.session import corrections
from referee.session.corrections import Correction
from referee.session.format import Entry, Event, Mode

EVENT = number("event", "The event's number", values.whole(1, 10**9), Syntax.ARGUMENT)
COMMAND = Field(
    "command", "The corrected command, as you would type it", each(str), Syntax.ARGUMENTS
)
VOID = switch("void", "Strike the event out")
BEFORE = switch("before", "Slip the command in before the event")
VOID_ILLEGAL = switch("void_illegal", "Also strike out the later events that become illegal")
_MODES = (
    Option("replace", "Correct it", "c"),
    Option("void", "Strike it out", "s"),
    Option("before", "Slip a forgotten event in before it", "b"),
)
_MODE = Field("amend mode", "What about it?", str, Syntax.PASSING, options=_MODES)
_KIND = Field("amend kind", "What was forgotten?", str, Syntax.PASSING)
_SURE = switch("amend sure", "Record this?", Syntax.PASSING)
_OFFERED = 15
_SHOWN = 12
_MOST_RESETS = 60


def resets(before: Data, after: Data) -> list[Change]:
    """What to put right on the real table when the state goes from one to the other."""
    try:
        changes = table_changes(before, after)
    except (BadState, LookupError):
        return []  # a state spoilt by hand has no scoreboard, and correcting it must still work
    for (key,), was, now in unlike(before["house"], after["house"]):
        spellings = [
            "default" if value is None else rulebook.spelled(value) for value in (was, now)
        ]
        changes += changed(key, *spellings)
    if len(changes) > _MOST_RESETS:
        more = len(changes) - _MOST_RESETS
        changes[_MOST_RESETS:] = [Change(f"{more} more", "…", "see the scoreboard")]
    return changes


def differing_blocks(pairs: Sequence[tuple[Event, Entry]], voided: Sequence[Event]) -> list[Block]:
    """The events that an amend reworded, as they were and as they are, and those it struck out."""
    reworded = [(old, again) for old, again in pairs if old["summary"] != again["summary"]]
    rows: list[tuple[object, str, str]] = []
    for old, again in reworded[:_SHOWN]:
        rows += [(old["n"], "was", old["summary"]), ("", "now", again["summary"])]
    blocks: list[Block] = [Grid(("", "", ""), rows, "What differs")] if rows else []
    if len(reworded) > _SHOWN:
        blocks.append(
            Paragraph(Advice(f"And {len(reworded) - _SHOWN} more.", Remedy("see them", "log")))
        )
    if voided:
        blocks.append(Grid((), [(e["n"], e["summary"]) for e in voided], "Also struck out"))
    return blocks


def _corrected(night: SessionCall, correction: Correction) -> Result:
    night.entry = correction.entry
    board = _board(night, correction.after)
    return Result(
        correction.entry["summary"],
        resets(night.state, correction.after),
        data={"event": correction.target["n"], **_new_winner(night.state, correction.after)},
        reminders=board.reminders,
        follow_ups=board.follow_ups,
    )


def _board(night: SessionCall, state: Data) -> Result:
    """The scoreboard of the game in play, which says so if the game now waits for something."""
    game = game_in_play(night.history.timeline())
    try:
        return running.board(game, state) if game in state else Result("")
    except (BadState, LookupError):
        return Result("")


def _new_winner(before: Data, after: Data) -> Data:
    """The JSON key `winner`, if a correction has given a game one."""
    for path, _, now in unlike(before, after):
        if path[1:] == ("winner",) and now:
            return {"winner": now}
    return {}


def undo(night: SessionCall) -> Result:
    """Take back the last event. Repeat it to go further back."""
    return _corrected(night, corrections.undo(night.history))


def redo(night: SessionCall) -> Result:
    """Put back what was last taken back."""
    return _corrected(night, corrections.redo(night.history))


def amend(night: SessionCall) -> Result:
    """Correct, strike out or add an earlier event. The later ones are ruled again.

    Later events keep their dice, items, answers and debriefs. If any would become illegal,
    nothing changes unless you add --void-illegal. On a terminal, `amend` alone offers the events
    and reopens their prompts.
    """
    history = night.history
    recent = history.timeline()[: -_OFFERED - 1 : -1]
    if not recent:
        raise BadInput("There is no event in force to amend.")
    # Letters, since a digit would look like the event's number.
    options = [
        Option(event["n"], f"#{event['n']} {event['summary']}", key)
        for event, key in zip(recent, ascii_lowercase, strict=False)
    ]
    n = night.form.ask(EVENT, text="Which event?", options=options, other="Type its number")
    place = corrections.place(history, n)
    target = place.event
    mode = _mode(night)
    ruling = None if mode == "void" else _replacement(night, place, mode)
    new = ruling.entry if ruling else None
    reruns = _Reruns(night)
    correction = corrections.amend(history, place, mode, new, reruns)
    _keep_secrets(night, correction)
    preview = _preview(correction, mode) if new and not night.request.inner else []
    if illegal := [(e, why) for e, why in correction.voided if not isinstance(why, Orphaned)]:
        _settle_illegal(night, correction, illegal, preview)
    elif preview and not night.form.ask(_SURE, True, intro=lambda: preview):
        raise Cancelled
    differing: list[tuple[Event, Entry]] = [(target, new)] if new and mode == "replace" else []
    differing += correction.revised
    voided = [event for event, _ in correction.voided]

    replaced = target.get("result", {}) if mode == "replace" else {}
    reminders = list(ruling.result.if_amended(replaced)) if ruling else []
    for old, _ in correction.revised:
        reminders += reruns.amend_notes[old["n"]]
    if new and mode == "replace" and night.request.inner:
        reminders += _left_out(night, target, new)
    if voided:
        numbers = listed([str(event["n"]) for event in voided])
        which = f"Event {numbers} is" if len(voided) == 1 else f"Events {numbers} are"
        reminders.append(Advice(f"{which} struck out too.", Remedy("take it all back", "undo")))
    data = {
        "event": n,
        "mode": mode,
        "changed": [
            {"n": e["n"], "was": e["summary"], "now": now["summary"]} for e, now in differing
        ],
        "voided": [event["n"] for event in voided],
        **_new_winner(night.state, correction.after),
    }
    corrected = _corrected(night, correction)
    return corrected._replace(
        steps=ruling.result.steps if ruling else (),
        data=data,
        blocks=differing_blocks(differing, voided),
        reminders=list(dict.fromkeys([*reminders, *corrected.reminders])),
    )


class _Reruns:
    """Runs the later events again, and keeps what the first run of each would have an amend say."""

    def __init__(self, night: SessionCall) -> None:
        self._night = night
        self.amend_notes: dict[int, Sequence[str]] = {}

    def __call__(self, event: Event, state: Data, earlier: Timeline) -> Entry:
        result, entry = self._night.replay(event, state, earlier)
        self.amend_notes.setdefault(event["n"], result.if_amended(event.get("result", {})))
        return entry


def _keep_secrets(night: SessionCall, correction: Correction) -> None:
    """Refuse an amend that would show a secret to somebody who could not read it before."""
    history = night.history
    played = [games.load(name) for name in games.GAMES if name in night.state]
    for secrets in (game.secrets for game in played if game.secrets):
        stamp = {"n": history.last_number + 1, "at": correction.target["at"]}
        amended = history.followed_by([cast(Event, {**correction.entry, **stamp})])
        before, after = history.in_force(), amended.in_force()
        try:
            secret = given_away(secrets(before), secrets(after))
        except (LookupError, TypeError):
            continue  # correcting a state that was spoilt by hand must still work
        if secret:
            readers = "everybody" if secret.public else f"another team, {secret.team}"
            raise BadInput(
                f"Nothing changed: that would show the {secret.what} of event {secret.event} to "
                f"{readers}. Strike it out first, and give it again afterwards.",
                Remedy("strike it out", "amend", f"{secret.event} --void"),
                Remedy("open one that is still waiting", secret.opener),
            )


def _preview(correction: Correction, mode: Mode) -> list[Block]:
    """What will be recorded, for the last step of a correction that was made at prompts."""
    blocks: list[Block] = [Paragraph(correction.entry["summary"], Style.STRONG)]
    if mode == "replace":
        blocks.append(Paragraph(f"It was: {correction.target['summary']}", Style.ASIDE))
    if others := len(correction.revised):
        blocks.append(Paragraph(f"{counted(others, 'later event')} will be ruled again."))
    return blocks


def _cause(refusal: RefereeError) -> str:
    """A refusal without its remedies, since the event's command is not being given."""
    return Advice(str(refusal)).sentence


def _settle_illegal(
    night: SessionCall,
    correction: Correction,
    illegal: Sequence[tuple[Event, RefereeError]],
    preview: Sequence[Block],
) -> None:
    """Refuse an amend that makes later events illegal, unless they are to be struck out."""
    rows = [(event["n"], f"{event['summary']} {_cause(why)}") for event, why in illegal]
    title = f"{counted(len(illegal), 'later event')} would no longer stand"
    question = "Strike them out too?" if len(illegal) > 1 else "Strike it out too?"
    intro = [*preview, Grid((), rows, title)]
    if night.form.ask(VOID_ILLEGAL, False, text=question, intro=lambda: intro):
        correction.entry["inputs"][VOID_ILLEGAL.name] = True
        return
    (first, refusal), *others = illegal
    said = [f"Nothing changed: event {first['n']} would no longer stand. {_cause(refusal)}"]
    said += [f"Nor would event {event['n']}. {_cause(why)}" for event, why in others[:_SHOWN]]
    if rest := others[_SHOWN:]:
        said.append(f"Nor would {', '.join(str(event['n']) for event, _ in rest)}.")
    remedy = flag(f"strike {'them' if others else 'it'} out in the same amend", VOID_ILLEGAL.flag)
    refusal.args = (Advice(" ".join(said), remedy),)
    raise refusal


def _left_out(night: SessionCall, old: Event, new: Entry) -> list[str]:
    """A correction replaces the whole command, which is easy to forget."""
    command = night.catalog.find(old["kind"])
    if command is None or old["kind"] != new["kind"]:
        return []
    gone = [f.flag for f in flags(command) if f.name in old["inputs"].keys() - new["inputs"].keys()]
    gone += ["--rule"] if "rule" in old and "rule" not in new else []
    return [f"Event {old['n']} had {listed(gone)}; the correction does not."] if gone else []


def _mode(night: SessionCall) -> Mode:
    void, before = night.form.value(VOID, False), night.form.value(BEFORE, False)
    if void and (before or night.request.inner):
        raise BadInput("--void takes nothing after it; leave it out to give a command.")
    if void or before or night.request.inner:
        return "void" if void else "before" if before else "replace"
    needs = "Give the corrected command, as in `amend 3 situation roll 12+3 9`, or --void."
    return cast(Mode, night.form.ask(_MODE, needs=needs))


def _replacement(night: SessionCall, place: corrections.Place, mode: Mode) -> running.Ruling:
    target = place.event
    inner = night.request.inner
    if inner:
        command: AnyCommand | None = inner.command
    else:
        command = night.catalog.find(
            target["kind"] if mode == "replace" else _forgotten(night, target)
        )
    if not isinstance(command, Command) or command.use is Use.LOOKS:
        raise BadInput("Only a command that records a ruling or a note can stand as an event.")
    same = mode == "replace" and command.kind == target["kind"]
    reopened = same and not inner
    given = night.given._replace(
        flags=inner.given if inner else {}, old=target["inputs"] if same else {}, reopened=reopened
    )
    rule = (rulebook.typed_settings(target.get("rule", {})) if reopened else {}) | night.rule
    copy = running.copy_used(target, place.before, night.history) if same else None
    latest = partial(running.latest_state, night.history, command, target["n"], {})
    run = running.Run(command, place.before, lambda: place.earlier, rule, copy, latest)
    ruling = run.ask_and_rule(given, night.info._replace(records=True))
    if ruling.result.computer and ruling.result.computer.alone:
        words = command.kind.replace(".", " ")
        raise BadInput(f"`{words}` is no event itself. Give an order, or run it after the amend.")
    note = values.note((inner and inner.options.note) or "")
    if note := note or (target.get("note", "") if mode == "replace" else ""):
        ruling.entry["note"] = note
    return ruling


def _forgotten(night: SessionCall, target: Event) -> str:
    words = dict.fromkeys([target["kind"].partition(".")[0], *night.state.get("data", {}), "note"])
    options = [
        Option(command.kind, titled(command))
        for word in words
        for command in night.catalog.under(word)
        if isinstance(command, Command) and command.use is not Use.LOOKS
    ]
    return night.form.ask(_KIND, options=options, needs="Give the command after --before.")


def verify(night: SessionCall) -> Result:
    """Check every recorded event against the rules, and name any that disagrees."""
    history = night.history
    check_header(night.session)
    found, blocks = [], list[Block]()
    for bad, where in bad_events(night.catalog, night.session):
        event, faults, legal = bad.event, bad.faults, bad.legal
        n = event["n"]
        settle = f"referee amend {n} {_respelled(night, event) if legal else '--void'}"
        found.append(
            {"n": n, "kind": event["kind"], "faults": faults, "amend": settle, "where": where}
        )
        advice = "Settle it with" if legal else f"Correct it with `referee amend {n}`, or"
        blocks += [
            Heading(f"Event {n}: {event['summary']}"),
            Paragraph(where, Style.ASIDE),
            *(Paragraph(fault) for fault in faults[:_SHOWN]),
            Paragraph(f"{advice}: {settle}", Style.STRONG, pasteable=True),
        ]
    checked = len(history.timeline())
    verdict = f"Checked {counted(checked, 'event')}: " + (
        f"{counted(len(found), 'disagreement')} with the rules."
        if found
        else "all agree with the rules."
    )
    data = {"checked": checked, "disagreements": found}
    return Result(verdict, data=data, blocks=blocks, status=1 if found else 0)


def _respelled(night: SessionCall, event: Event) -> str:
    known = isinstance(night.catalog.find(event["kind"]), Command)
    return spelled(night.catalog, event) if known else "--void"


COMMANDS: Sequence[AnyCommand] = (
    SessionCommand("undo", undo, "undo", use=Use.TRACKS, key="u"),
    SessionCommand("redo", redo, "redo", use=Use.TRACKS, key="U"),
    SessionCommand(
        "amend",
        amend,
        "amend 1 situation roll 12+3 9",
        (EVENT, COMMAND, VOID, BEFORE, VOID_ILLEGAL),
        Use.TRACKS,
        "m",
    ),
    SessionCommand("verify", verify, "verify"),
)
