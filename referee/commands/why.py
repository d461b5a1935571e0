"""`why`: an event explained again, or what a correction changed."""

from referee.commands.corrections import EVENT, differing_blocks, really_changed, resets
from referee.commands.house_rules import where_printed
from referee.core.display import Block, Paragraph, QuestionCard, Style
from referee.core.errors import Advice, BadInput, RefereeError, Remedy
from referee.core.result import Result
from referee.core.table import applied
from referee.engine import rulebook
from referee.engine.bad_events import differences
from referee.engine.checks import VERIFY
from referee.engine.requests import Catalog, SessionCall, ruled_again, session_command, spelled
from referee.engine.secrecy import as_shown
from referee.games import GAMES
from referee.session.format import Event
from referee.session.history import BOOKKEEPING, History, place

_FAULTS_SHOWN = 3


def explained(catalog: Catalog, history: History, n: int | None = None) -> tuple[Result, Event]:
    """An event with its explanation: the last in force or the last amend, unless one is named."""
    if n is None:
        if not history.done:
            raise BadInput("Nothing has been recorded yet.")
        n = history.done[-1]["n"]
    for index, event in enumerate(history.events):
        if event["n"] == n and event["kind"] in BOOKKEEPING:
            return _correction(
                catalog, History(history.header, history.events[:index]), event
            ), event
    return _ruling(catalog, history, n)


def _ruling(catalog: Catalog, history: History, n: int) -> tuple[Result, Event]:
    at = place(history, n)
    event = at.event
    try:
        result, again = ruled_again(catalog, history, at)
    except RefereeError as error:
        error.args = (Advice(f"Today's rules refuse event {n}. " + str(error), VERIFY),)
        raise
    if faults := list(differences(event, again, at.before).values()):
        warning = Advice(
            f'This is what today\'s rules give, and the log differs: it has "{event["summary"]}". '
            f"{' '.join(faults[:_FAULTS_SHOWN])}",
            Remedy("see how to settle it", "verify"),
        )
        result = result._replace(reminders=[warning, *result.reminders])
    return result, event


def _correction(catalog: Catalog, before: History, event: Event) -> Result:
    """What an undo, redo or amend changed when it was made."""
    changes = resets(before.state, applied(before.state, event))
    target = event["inputs"]["event"]
    if event["kind"] != "amend":
        return Result(event["summary"], changes, data={"event": target})
    after, mode = before.followed_by([event]), event["inputs"]["mode"]
    ruled = Result("")
    if mode != "void":
        ruled, _ = _ruling(catalog, after, event["n"] if mode == "before" else target)
    was = {each["n"]: each for each in before.timeline()}
    revised = {each["n"]: each for each in after.timeline() if each != was.get(each["n"])}
    pairs = list(really_changed(catalog, before, revised))
    blocks = differing_blocks(pairs, [was[n] for n in event.get("voided", ()) if n in was])
    data = {**ruled.data, "event": target, "mode": mode}
    return Result(event["summary"], changes, ruled.steps, data, blocks)


@session_command("why", "1", (EVENT,), key="w")
def why(night: SessionCall) -> Result:
    """Explain an event again, step by step: the last one, unless you give a number.

    It gives the headings under which the game's own rules print the rules that were used. For a
    correction, it shows what the correction changed, and why.
    """
    result, event = explained(night.catalog, night.history, night.form.value(EVENT))
    # The steps give every question that was asked, with its answer.
    blocks: list[Block] = [each for each in result.blocks if not isinstance(each, QuestionCard)]
    shown = as_shown(night.history, event, event["n"])
    data = dict(result.data) if shown == event else {}
    if event["kind"] == "note":
        blocks.append(Paragraph(event["inputs"]["text"]))
    if "by" in event:
        blocks.append(Paragraph(f"The {event['by']} chose this order."))
        data["by"] = event["by"]
    if "note" in event:
        blocks.append(Paragraph(f"Note: {event['note']}"))
        data["note"] = event["note"]
    used = {step.rule for step in result.steps}
    cited = [rule for game in GAMES for rule in rulebook.rules(game) if rule.id in used]
    blocks += where_printed(cited)
    data["headings"] = {rule.id: rule.heading for rule in cited if rule.heading}
    command = f"Event {event['n']}: referee {spelled(night.catalog, shown)}"
    return result._replace(
        steps=[step._replace(obvious=False) for step in result.steps],  # a dispute needs them all
        blocks=[*blocks, Paragraph(command, Style.ASIDE, pasteable=True)],
        data=data,
        follow_ups=(),
    )
