"""Taking things back: `undo`, `redo`, `amend` and `verify`."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import cast

from referee.commands.log import EVENT
from referee.core import values
from referee.core.changes import unlike
from referee.core.command import Command, Use
from referee.core.display import Block, Grid, Heading, Paragraph, Style, shortened
from referee.core.errors import BadInput
from referee.core.fields import Field, Form, Option, each, switch
from referee.core.names import counted, listed
from referee.core.result import Change, Result, changed
from referee.core.values import Table
from referee.engine import rulebook, running
from referee.engine.checks import BentState
from referee.engine.requests import AnyCommand, SessionCall, SessionCommand
from referee.engine.settings import group_rules
from referee.engine.spelling import flags, spelled, titled
from referee.session import corrections
from referee.session.corrections import Correction
from referee.session.format import Entry, Event, Mode
from referee.session.verification import disagreements

COMMAND = Field("command", "The corrected command, as you would type it", each(str), Form.ARGUMENTS)
VOID = switch("void", "Strike the event out")
BEFORE = switch("before", "Slip the command in before the event")
_MODES = (
    Option("replace", "Correct it", "c"),
    Option("void", "Strike it out", "s"),
    Option("before", "Slip a forgotten event in before it", "b"),
)
_MODE = Field("amend mode", "What about it?", str, Form.PASSING, options=_MODES)
_KIND = Field("amend kind", "What was forgotten?", str, Form.PASSING)
_OFFERED = 15
_SHOWN = 12


def _table_changes(before: Table, after: Table) -> list[Change]:
    """What to put right on the table: the difference between two scoreboards."""
    try:
        old, new = (
            {n: dict(b.data) for n, b in running.boards(s).items()} for s in (before, after)
        )
    except (BentState, LookupError):
        return []  # a state bent by hand has no scoreboard, and correcting it must still work
    shown: list[Change] = []
    for game in {**old, **new}:
        shown += changed(f"{game.title()} game begun", game in old, game in new)
        if game in old and game in new:
            for path, was, now in unlike(old[game], new[game]):
                label = " ".join(map(_worded, path[-2:]))
                shown += changed(label[:1].upper() + label[1:], _brief(was), _brief(now))
    for (key,), was, now in unlike(before["house"], after["house"]):
        shown += changed(
            key, *("default" if v is None else rulebook.spelled(v) for v in (was, now))
        )
    if len(shown) > _SHOWN:
        shown[_SHOWN - 1 :] = [Change(f"{len(shown) - _SHOWN + 1} more", "…", "see `status`")]
    return shown


def _worded(key: str) -> str:
    """A JSON key as words. Anything with a capital is somebody's name, and is left alone."""
    return key if not key.islower() else key.upper() if len(key) == 2 else key.replace("_", " ")


def _brief(value: object) -> object:
    if isinstance(value, dict):
        value = (
            " ".join(item for item in list(value.values())[:2] if isinstance(item, str)) or "there"
        )
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    return shortened(value, 30) if isinstance(value, str) else value


def _corrected(night: SessionCall, correction: Correction) -> Result:
    night.entry = correction.entry
    return Result(
        correction.entry["summary"],
        _table_changes(night.state, correction.after),
        data={"event": correction.target["n"]},
    )


def undo(night: SessionCall) -> Result:
    """Take back the last event. Repeat it to go further back."""
    return _corrected(night, corrections.undo(night.history))


def redo(night: SessionCall) -> Result:
    """Put back what `undo` took."""
    return _corrected(night, corrections.redo(night.history))


def amend(night: SessionCall) -> Result:
    """Correct, void or slip in an earlier event, and resolve the later ones again.

    Later events keep their dice, items, answers and debriefs. If one would become illegal,
    nothing changes. On a terminal, `amend` alone offers the events and reopens their prompts.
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
    n = night.call.ask(EVENT, text="Which event?", options=options, other="Type its number")
    place = corrections.place(history, n)
    target = place.event
    mode = _mode(night)
    ruling = None if mode == "void" else _replacement(night, place, mode)
    new = ruling.entry if ruling else None
    correction = corrections.amend(history, place, mode, new, night.rerun)
    result = _corrected(night, correction)
    differing: list[tuple[Event, Entry]] = [(target, new)] if new and mode == "replace" else []
    differing += correction.revised
    reworded = [(old, again) for old, again in differing if old["summary"] != again["summary"]]
    rows = [
        row
        for old, again in reworded[:_SHOWN]
        for row in ((old["n"], "was", old["summary"]), ("", "now", again["summary"]))
    ]
    blocks: list[Block] = [Grid(("", "", ""), rows, "What differs")] if rows else []
    if len(reworded) > _SHOWN:
        blocks.append(Paragraph(f"And {len(reworded) - _SHOWN} more; `referee log` has them."))
    revised = [{"n": old["n"], "was": old["summary"], "now": e["summary"]} for old, e in differing]
    return result._replace(
        steps=ruling.result.steps if ruling else (),
        data={"event": n, "mode": mode, "changed": revised},
        blocks=blocks,
        reminders=_left_out(night, target, new)
        if new and mode == "replace" and night.request.inner
        else (),
    )


def _left_out(night: SessionCall, old: Event, new: Entry) -> list[str]:
    """A correction replaces the whole command, which is easy to forget."""
    command = night.catalog.find(old["kind"])
    if command is None or old["kind"] != new["kind"]:
        return []
    gone = [f.flag for f in flags(command) if f.name in old["inputs"].keys() - new["inputs"].keys()]
    gone += ["--rule"] if "rule" in old and "rule" not in new else []
    return [f"Event {old['n']} had {listed(gone)}; the correction does not."] if gone else []


def _mode(night: SessionCall) -> Mode:
    void, before = night.call.value(VOID, False), night.call.value(BEFORE, False)
    if void and (before or night.request.inner):
        raise BadInput("--void takes nothing after it; leave it out to give a command.")
    if void or before or night.request.inner:
        return "void" if void else "before" if before else "replace"
    needs = "Give the corrected command, as in `amend 3 situation roll 12+3 9`, or --void."
    return cast(Mode, night.call.ask(_MODE, needs=needs))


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
    given = inner.given if inner else {}
    reopening = same and not inner
    run_mode = night.mode._replace(
        flagged=given,
        trying=False,
        previous=target["inputs"] if same else {},
        reopening=reopening,
        timeline=lambda: place.earlier,
    )
    if reopening:
        night.rule = rulebook.typed_settings(target.get("rule", {})) | night.rule
    ruling = night.rule_on(command, place.before, {**given, **night.answers}, run_mode)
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
    return night.call.ask(_KIND, options=options, needs="Give the command after --before.")


def verify(night: SessionCall) -> Result:
    """Run every event through the rules again and name each disagreement."""
    history = night.history
    group_rules(history.state_after(()))  # a bad header is no event's fault
    found, blocks = [], list[Block]()
    for event, faults, legal in disagreements(history, night.rerun, night.added_keys):
        n = event["n"]
        settle = f"referee amend {n} {_respelled(night, event) if legal else '--void'}"
        found.append({"n": n, "kind": event["kind"], "faults": faults, "amend": settle})
        advice = "Settle it with" if legal else f"Correct it with `referee amend {n}`, or"
        blocks += [
            Heading(f"Event {n}: {event['summary']}"),
            *(Paragraph(fault) for fault in faults[:_SHOWN]),
            Paragraph(f"{advice}: {settle}", Style.STRONG),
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
        (EVENT, COMMAND, VOID, BEFORE),
        Use.TRACKS,
        "m",
    ),
    SessionCommand("verify", verify, "verify"),
)
