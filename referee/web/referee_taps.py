"""What each tap on the referee's page does."""

from collections.abc import Callable, Mapping
from typing import Any

from referee.commands.catalog import CATALOG
from referee.core import values
from referee.core.errors import BadInput, Cancelled, EventsLost, NotAllowed, Stale
from referee.core.fields import Prompt, Syntax
from referee.core.result import Result
from referee.engine.night import before_a_report
from referee.engine.requests import AnyCommand, Request
from referee.engine.walkthrough import Done
from referee.live import phones, proposals
from referee.live.notices import MOST_SECONDS
from referee.live.shared_walk import OpenPrompt, SharedWalk
from referee.live.snapshot import Snapshot, open_stage, tidy
from referee.live.timing import set_timer
from referee.session.finding import rescue_path
from referee.session.store import Session
from referee.web import menus
from referee.web.served import FRONT_END, Panel, ServedSession
from referee.web.taps import BadForm, Tap, answer_in, handle, move_handle

_read_seconds = values.whole(0, MOST_SECONDS)
_read_page = values.whole(0, 10**9)


def obey(served: ServedSession, tap: Tap) -> None:
    if tap["act"] == "rescue":
        _rescue(served)
        return
    if tap["act"] not in _ACTS:
        raise BadForm
    with served.acting() as edition:
        try:
            _ACTS[tap["act"]](served, edition.now, tap)
        except Cancelled:
            served.panel = Panel()


def _require_current(served: ServedSession, tap: Tap) -> None:
    edition = served.edition
    if edition.trouble and edition.now.history.last_number != served.session.history.last_number:
        raise edition.trouble
    if tap["at"] != edition.at:
        raise Stale("The game had already moved on, so that tap did nothing.")


def _show(served: ServedSession, step: Prompt | Done) -> None:
    done = step if isinstance(step, Done) else None
    if done and done.result.opens_stage:
        open_stage(served.session, done)
    served.panel = Panel(done, at=served.session.history.last_number)


def _start(served: ServedSession, command: AnyCommand, given: Mapping[str, Any]) -> SharedWalk:
    """If the very same request is open already, it is taken up where it stands."""
    request = Request(command, given)
    same = (each for each in served.edition.now.prompts if each.request == request)
    if already := next(same, None):
        walk = SharedWalk.resumed(FRONT_END, served.session, already)
    else:
        walk = SharedWalk(FRONT_END, served.session, request)
    _show(served, walk.step())
    return walk


def _give(served: ServedSession, command: AnyCommand, given: Mapping[str, Any]) -> None:
    """Start a command that was tapped, or ask about it first."""
    now = served.edition.now
    if menus.asks_first(now, command):
        served.panel = Panel(unsure=Request(command, given))
    elif command.kind == "log" and "all" not in given:
        served.panel = Panel(log=given.get("name", ""))
    elif command.kind == "undo" and now.prompts and now.prompts[0].progress["steps"]:
        _show(served, SharedWalk.resumed(FRONT_END, served.session, now.prompts[0]).back())
    else:
        _start(served, command, given)


def _confirm(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    _require_current(served, tap)
    request = served.panel.unsure
    if request is None or request.command.kind != tap["kind"]:
        raise Stale("That question is no longer open, so that tap did nothing.")
    _start(served, request.command, request.given)


def _begin(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    _require_current(served, tap)
    command = menus.command_named(tap["kind"])
    given: dict[str, Any] = {}
    for field in menus.option_fields(command):
        if typed := tap[f"given.{field.name}"].strip():
            given[field.name] = typed.splitlines() if field.syntax is Syntax.REPEATED else typed
    _give(served, command, given)


def _make_move(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    _require_current(served, tap)
    if "tile" in tap:
        moves = menus.tile_moves(now, tap["tile"])
    else:
        moves = [*menus.follow_ups(now), *menus.about_last_event(now)]
        moves += before_a_report(now.history.state)
        if looked_up := served.panel.looked_up(now):
            moves += menus.without_files(looked_up.follow_ups)
    move = next((move for move in moves if move_handle(move) == tap["move"]), None)
    if move is None:
        raise Stale("That is not on offer now.")
    if move.locked:
        raise NotAllowed(move.locked)
    _give(served, CATALOG[move.kind], move.given)


def _answer(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    """Any button of a prompt. The dice that are ready on the page begin their command too."""
    at = None
    if "kind" in tap:
        _require_current(served, tap)
        walk = _start(served, menus.command_named(tap["kind"]), {})
    else:
        at = _open_prompt(now, tap["prompt"])
        walk = SharedWalk.resumed(FRONT_END, served.session, at)
    prompt = walk.current
    if not isinstance(prompt, Prompt):
        return
    if "cancel" in tap:
        walk.close()
    elif "back" in tap:
        _show(served, walk.back())
    elif "offer" in tap:
        _show(served, walk.take_offer(tap["offer"]))
    elif "take" in tap:
        if not (at and at.sent and at.sent["id"] == tap["take"]):
            raise Stale("That answer has already been dealt with.")
        _show(served, walk.answer(proposals.proposed_answer(at)))
    else:
        _show(served, _answered(walk, prompt, answer_in(tap, prompt)))


def _answered(walk: SharedWalk, prompt: Prompt, answer: Any) -> Prompt | Done:
    """If a command cannot go on after a No, the referee has chosen to drop it."""
    try:
        return walk.answer(answer)
    except (BadInput, NotAllowed) as refusal:
        if answer is not False or prompt.default is not False or isinstance(refusal, Stale):
            raise
        walk.close()
        return Done(Result("Nothing was changed."))


def _open_prompt(now: Snapshot, id: str) -> OpenPrompt:
    for each in now.prompts:
        if each.id == id:
            return each
    raise Stale("That question is no longer open, so that tap did nothing.")


def _ask_again(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    proposals.ask_again(served.session, _open_prompt(now, tap["prompt"]), tap["sent"])


def _take(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    taken = proposals.take_request(FRONT_END, served.session, tap["proposal"])
    if isinstance(taken, Done):
        _show(served, taken)
    else:
        served.panel = Panel()  # which leaves the desk to its open prompt


def _decline(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    proposals.decline(served.session, tap["proposal"])


def _open_panel(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    name = tap["panel"]
    if name not in ("", "more", "games", "phones"):
        menus.command_named(name)
    served.panel = Panel(name=name)


def _search_log(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    served.panel = Panel(log=tap["sought"].strip())


def _turn_page(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    served.panel = served.panel._replace(page=_read_page(tap["page"]))


def _set_timer(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    _require_current(served, tap)
    set_timer(served.session, now, _read_seconds(tap["seconds"]))


def _rule_on_phone(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    """Let a phone into the seat that it asked for, refuse it, or put it off the table."""
    token = next((token for token in now.notices["phones"] if handle(token) == tap["phone"]), None)
    seat = next((seat.id for seat in now.seats.each if handle(seat.id) == tap["seat"]), "")
    if token is None:
        raise Stale("That phone has already been dealt with.")
    with served.noticeboard().changing() as notices:
        if tap["act"] == "free":
            phones.put_off(notices, token)
        else:
            phones.rule_on_request(notices, token, seat, now.seats, tap["act"] == "admit")


def _put_news_away(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    tidy(CATALOG, served.session, told=now.notices.get("news", ""))


def _use_address(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    served.addresses.choose(tap["host"])


def _renew(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    served.renew_links()


def _rescue(served: ServedSession) -> None:
    """Save the events that the file has lost: in its place if it is gone, or else beside it."""
    served.catch_up()
    if not isinstance(served.edition.trouble, EventsLost):
        raise Stale("The session's file has lost nothing.")
    path, target = served.session.path, rescue_path(served.session.path)
    served.session.save_copy(target)
    try:
        served.session = Session(path)
    except BadInput as error:
        raise BadInput(f"The night is saved in {target}; serve that file. {error}") from None
    _show(served, Done(Result(f"The night is saved in {target}.")))
    served.catch_up_again()


_ACTS: dict[str, Callable[[ServedSession, Snapshot, Tap], None]] = {
    "begin": _begin,
    "confirm": _confirm,
    "log": _search_log,
    "page": _turn_page,
    "move": _make_move,
    "answer": _answer,
    "again": _ask_again,
    "seen": _put_news_away,
    "take": _take,
    "decline": _decline,
    "panel": _open_panel,
    "timer": _set_timer,
    "admit": _rule_on_phone,
    "refuse": _rule_on_phone,
    "free": _rule_on_phone,
    "address": _use_address,
    "renew": _renew,
}
