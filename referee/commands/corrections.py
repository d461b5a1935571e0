"""Putting the log right: `undo`, `redo`, `amend` and `verify`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from string import ascii_lowercase
from typing import Any, NamedTuple, cast

from referee.core import values
from referee.core.command import Command, Use
from referee.core.display import Block, Grid, Heading, Paragraph, Style
from referee.core.errors import Advice, BadInput, Cancelled, Orphaned, RefereeError, Remedy, flag
from referee.core.fields import Field, Option, Syntax, each, number, switch
from referee.core.result import Change, Result, changed
from referee.core.table import apply, copied, difference, unlike
from referee.core.values import Data, counted, listed
from referee.engine import rulebook, running
from referee.engine.bad_events import bad_events, check_header
from referee.engine.checks import BadState
from referee.engine.requests import (
    AnyCommand,
    Catalog,
    SessionCall,
    flags,
    game_in_play,
    purpose,
    ruled_again,
    session_command,
    spelled,
)
from referee.engine.rosters import table_changes
from referee.engine.secrecy import keep_secrets
from referee.session.format import OUTCOME_KEYS, Entry, Event, Mode
from referee.session.history import History, Place, in_words, place, places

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
_LEADS = {"void": "Struck out", "replace": "Corrected", "before": "Slipped in before"}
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
        old, new = ("default" if each is None else rulebook.spelled(each) for each in (was, now))
        changes += changed(key, old, new)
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
        more = Advice(f"And {len(reworded) - _SHOWN} more.", Remedy("see them", "log"))
        blocks.append(Paragraph(more))
    if voided:
        blocks.append(Grid((), [(e["n"], e["summary"]) for e in voided], "Also struck out"))
    return blocks


def _corrected(night: SessionCall, entry: Entry, after: Data) -> Result:
    """Have a correction recorded, and say how to bring the real table to the state `after` it."""
    night.entry = cast(Entry, {**entry, **difference(night.state, after)})
    data = {"event": entry["inputs"]["event"]}
    for path, _, now in unlike(night.state, after):
        if path[1:] == ("winner",) and now:
            data.setdefault("winner", now)
    result = Result(entry["summary"], resets(night.state, after), data=data)
    if (game := game_in_play(night.history.timeline())) in after:
        with suppress(BadState, LookupError):
            board = running.board(game, after)  # it says so if the game now waits for something
            return result._replace(reminders=board.reminders, follow_ups=board.follow_ups)
    return result


@session_command("undo", "", use=Use.TRACKS, key="u")
def undo(night: SessionCall) -> Result:
    """Take back the last event. Repeat it to go further back."""
    history, group = night.history, night.history.to_undo()
    if not group:
        raise BadInput("There is nothing to undo.")
    summary = f"Took back {in_words(group)}"
    entry = Entry(kind="undo", summary=summary, inputs={"event": group[0]["n"]})
    return _corrected(night, entry, history.state_after(history.done[: -len(group)]))


@session_command("redo", "", use=Use.TRACKS, key="U")
def redo(night: SessionCall) -> Result:
    """Put back what was last taken back."""
    history, group = night.history, night.history.to_redo()
    if not group:
        raise BadInput("There is nothing to redo; a new event ends redo.")
    summary = f"Put back {in_words(group)}"
    entry = Entry(kind="redo", summary=summary, inputs={"event": group[0]["n"]})
    return _corrected(night, entry, history.state_after([*history.done, *group]))


class Amendment(NamedTuple):
    entry: Entry
    """The event to record, but for its change to the state."""
    after: Data
    changed: list[tuple[Event, Entry]]
    """Later events that now come out differently: as they were, and as they are."""
    voided: list[tuple[Event, RefereeError]]
    """Later events that can no longer stand, each with the reason. The entry strikes them out."""
    reminders: list[str]
    """What the changed events have to say about that."""


def _amendment(night: SessionCall, at: Place, mode: Mode, new: Entry | None) -> Amendment:
    """Replace or void an event, or slip `new` in before it, and rule on the rest again."""
    history, n = night.history, at.event["n"]
    state, earlier = copied(at.before), list(at.earlier.events)
    index, so_far = len(earlier), at.earlier._replace(events=earlier)
    if new:
        apply(state, new)
        earlier.append({**new, "n": history.last_number + 1 if mode == "before" else n})
    revised, notes, voided = {}, {}, []
    for event in history.timeline()[index if mode == "before" else index + 1 :]:
        try:
            result, again = ruled_again(night.catalog, history, Place(event, state, so_far))
        except RefereeError as error:
            voided.append((event, error))
            continue
        if _outcome(again) != _outcome(event):
            revised[event["n"]] = again
            notes[event["n"]] = result.if_amended(event.get("result", {}))
        apply(state, again)
        earlier.append({**again, "inputs": event["inputs"], "n": event["n"]})
    summary = f"{_LEADS[mode]} event {n}: {(new or at.event)['summary']}"
    optional = {
        "replacement": new,
        "revised": [{"n": later, **_outcome(again)} for later, again in revised.items()],
        "voided": [event["n"] for event, _ in voided],
    }
    entry: Data = {"kind": "amend", "summary": summary, "inputs": {"event": n, "mode": mode}}
    entry |= {key: value for key, value in optional.items() if value}
    differing = list(really_changed(night.catalog, history, revised, index))
    reminders = [note for old, _ in differing for note in notes[old["n"]]]
    return Amendment(cast(Entry, entry), state, differing, voided, reminders)


def _outcome(entry: Mapping[str, Any]) -> Data:
    return {key: entry[key] for key in OUTCOME_KEYS if key in entry}


def really_changed(
    catalog: Catalog, unamended: History, revised: Mapping[int, Entry], start: int = 0
) -> Iterator[tuple[Event, Entry]]:
    """Each revised event as it was and as it is, unless it would be worded so without the amend."""
    for at in places(unamended, start):
        if new := revised.get(at.event["n"]):
            anyway = None
            if at.event.get("result", {}).items() <= new.get("result", {}).items():
                with suppress(RefereeError):
                    anyway = _told(ruled_again(catalog, unamended, at).entry)
            if anyway != _told(new):
                yield at.event, new


def _told(entry: Entry) -> tuple[str, Data]:
    return entry["summary"], entry.get("result", {})


@session_command(
    "amend",
    "1 situation roll 12+3 9",
    (EVENT, COMMAND, VOID, BEFORE, VOID_ILLEGAL),
    Use.TRACKS,
    "m",
)
def amend(night: SessionCall) -> Result:
    """Correct, strike out or add an earlier event. The later ones are ruled again.

    Later events keep their dice, items, answers and debriefs. If any would become illegal,
    nothing changes unless you add --void-illegal. On a terminal, `amend` alone offers the events
    and reopens their prompts.
    """
    history, inner = night.history, night.request.inner
    at = place(history, _which_event(night))
    target, mode = at.event, _mode(night)
    ruled, new = (Result(""), None) if mode == "void" else _replacement(night, at, mode)
    amended = _amendment(night, at, mode, new)
    keep_secrets(history, amended.entry)
    preview = _preview(amended, target, mode) if new and not inner else []
    if illegal := [(e, why) for e, why in amended.voided if not isinstance(why, Orphaned)]:
        _require_voiding(night, illegal, preview)
        amended.entry["inputs"][VOID_ILLEGAL.name] = True
    elif preview and not night.form.ask(_SURE, True, intro=lambda: preview):
        raise Cancelled

    differing, voided = amended.changed, [event for event, _ in amended.voided]
    replaced = target.get("result", {}) if mode == "replace" else {}
    reminders = [*ruled.if_amended(replaced), *amended.reminders]
    if new and mode == "replace":
        differing = [(target, new), *differing]
        reminders += _left_out(inner.command, target, new) if inner else []
    if voided:
        numbers = listed([str(event["n"]) for event in voided])
        which = f"Event {numbers} is" if len(voided) == 1 else f"Events {numbers} are"
        reminders.append(Advice(f"{which} struck out too.", Remedy("take it all back", "undo")))
    pairs = [{"n": e["n"], "was": e["summary"], "now": now["summary"]} for e, now in differing]
    result = _corrected(night, amended.entry, amended.after)
    return result._replace(
        steps=ruled.steps,
        data={**result.data, "mode": mode, "changed": pairs, "voided": [e["n"] for e in voided]},
        blocks=differing_blocks(differing, voided),
        reminders=list(dict.fromkeys([*reminders, *result.reminders])),
    )


def _which_event(night: SessionCall) -> int:
    recent = night.history.timeline()[: -_OFFERED - 1 : -1]
    if not recent:
        raise BadInput("There is no event in force to amend.")
    # Letters, since a digit would look like the event's number.
    options = [
        Option(event["n"], f"#{event['n']} {event['summary']}", key)
        for event, key in zip(recent, ascii_lowercase, strict=False)
    ]
    return night.form.ask(EVENT, text="Which event?", options=options, other="Type its number")


def _preview(amended: Amendment, target: Event, mode: Mode) -> list[Block]:
    """What will be recorded, for the last step of a correction that was made at prompts."""
    blocks: list[Block] = [Paragraph(amended.entry["summary"], Style.STRONG)]
    if mode == "replace":
        blocks.append(Paragraph(f"It was: {target['summary']}", Style.ASIDE))
    if others := len(amended.changed):
        blocks.append(Paragraph(f"{counted(others, 'later event')} will be ruled again."))
    return blocks


def _cause(refusal: RefereeError) -> str:
    """A refusal without its remedies, since the event's command is not being given."""
    return Advice(str(refusal)).sentence


def _require_voiding(
    night: SessionCall, illegal: Sequence[tuple[Event, RefereeError]], preview: Sequence[Block]
) -> None:
    """Refuse an amend that makes later events illegal, unless they are to be struck out."""
    rows = [(event["n"], f"{event['summary']} {_cause(why)}") for event, why in illegal]
    title = f"{counted(len(illegal), 'later event')} would no longer stand"
    question = "Strike them out too?" if len(illegal) > 1 else "Strike it out too?"
    intro = [*preview, Grid((), rows, title)]
    if night.form.ask(VOID_ILLEGAL, False, text=question, intro=lambda: intro):
        return
    (first, refusal), *others = illegal
    said = [f"Nothing changed: event {first['n']} would no longer stand. {_cause(refusal)}"]
    said += [f"Nor would event {event['n']}. {_cause(why)}" for event, why in others[:_SHOWN]]
    if rest := others[_SHOWN:]:
        said.append(f"Nor would {', '.join(str(event['n']) for event, _ in rest)}.")
    remedy = flag(f"strike {'them' if others else 'it'} out in the same amend", VOID_ILLEGAL.flag)
    refusal.args = (Advice(" ".join(said), remedy),)
    raise refusal


def _left_out(command: AnyCommand, old: Event, new: Entry) -> list[str]:
    """Name the flags that a correction lacks. It is easy to forget that it replaces them all."""
    if old["kind"] != new["kind"]:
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


def _replacement(night: SessionCall, at: Place, mode: Mode) -> running.Ruling:
    """Rule on the command that was typed, or else on one that is given at its prompts."""
    target, inner = at.event, night.request.inner
    command: AnyCommand | None = inner.command if inner else None
    if command is None:
        kind = target["kind"] if mode == "replace" else _forgotten(night, target)
        command = night.catalog.find(kind)
    if not isinstance(command, Command):
        raise BadInput("Only a command that records a ruling or a note can stand as an event.")
    same = mode == "replace" and command.kind == target["kind"]
    reopened = same and not inner
    given = night.given._replace(
        flags=inner.given if inner else {}, old=target["inputs"] if same else {}, reopened=reopened
    )
    rule = (rulebook.typed_settings(target.get("rule", {})) if reopened else {}) | night.rule
    copy = running.copy_used(target, at.before, night.history) if same else None
    run = running.run_at(command, night.history, at, rule, copy, told={})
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
        Option(command.kind, f"{command.kind.replace('.', ' ')}: {purpose(command)}")
        for word in words
        for command in night.catalog.under(word)
        if isinstance(command, Command)
    ]
    return night.form.ask(_KIND, options=options, needs="Give the command after --before.")


@session_command("verify", "")
def verify(night: SessionCall) -> Result:
    """Check every recorded event against the rules, and name any that disagrees."""
    check_header(night.session)
    found, blocks = [], list[Block]()
    for event, faults, where, legal in bad_events(night.catalog, night.session):
        n, is_known = event["n"], isinstance(night.catalog.find(event["kind"]), Command)
        words = spelled(night.catalog, event) if legal and is_known else "--void"
        settle = f"referee amend {n} {words}"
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
    checked = len(night.history.timeline())
    outcome = counted(len(found), "disagreement") if found else "all agree"
    verdict = f"Checked {counted(checked, 'event')}: {outcome} with the rules."
    data = {"checked": checked, "disagreements": found}
    return Result(verdict, data=data, blocks=blocks, status=1 if found else 0)
