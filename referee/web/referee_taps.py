"""What each tap on the referee's page does."""

from collections.abc import Mapping
from typing import Any

from referee import games
from referee.commands.catalog import CATALOG
from referee.core import values
from referee.core.errors import BadInput, Cancelled, EventsLost, NotAllowed, Stale
from referee.core.fields import Prompt, Syntax
from referee.core.result import Result
from referee.engine.night import before_a_report
from referee.engine.requests import AnyCommand, Request, SessionCommand
from referee.engine.walkthrough import Done
from referee.live import phones, proposals
from referee.live.notices import MOST_SECONDS
from referee.live.shared_walk import OpenPrompt, SharedWalk
from referee.live.snapshot import Snapshot, open_stage, set_timer, tidy
from referee.session.finding import rescue_path
from referee.session.store import Session
from referee.web import menus
from referee.web.served import FRONT_END, Panel, ServedSession
from referee.web.taps import MOVED_ON, BadForm, Tap, answer_in, handle, move_among

_CLOSED = "That question is no longer open, so that tap did nothing."


def obey(served: ServedSession, tap: Tap) -> None:
    if tap["act"] == "rescue":
        _rescue(served)
        return
    with served.acting() as edition:
        if tap["act"] in ("begin", "confirm", "move", "timer") or "kind" in tap:
            is_behind = edition.now.history.last_number != served.session.history.last_number
            if edition.trouble and is_behind:
                raise edition.trouble
            if tap["at"] != edition.at:
                raise Stale(MOVED_ON)
        try:
            _act(served, edition.now, tap)
        except Cancelled:
            served.panel = Panel()


def _act(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    match tap["act"]:
        case "begin":
            _begin(served, tap)
        case "move":
            _make_move(served, now, tap)
        case "confirm":
            unsure = served.panel.unsure
            if unsure is None or unsure.command.kind != tap["kind"]:
                raise Stale(_CLOSED)
            _start(served, unsure)
        case "answer":
            _answer(served, now, tap)
        case "again":
            proposals.ask_again(served.session, _open_prompt(now, tap), tap["sent"])
        case "take":
            _show(served, proposals.take_request(FRONT_END, served.session, tap["proposal"]))
        case "decline":
            proposals.decline(served.session, tap["proposal"])
        case "panel":
            if tap["panel"] not in ("", "more", "games", "phones"):
                menus.command_named(tap["panel"])
            served.panel = Panel(name=tap["panel"])
        case "log":
            served.panel = Panel(log=tap["sought"].strip())
        case "page":
            served.panel = served.panel._replace(page=values.whole(0, 10**9)(tap["page"]))
        case "timer":
            set_timer(served.session, now, values.whole(0, MOST_SECONDS)(tap["seconds"]))
        case "seen":
            tidy(CATALOG, served.session, told=now.notices.get("news", ""))
        case "admit" | "refuse" | "free":
            _rule_on_phone(served, now, tap)
        case "address":
            served.addresses.choose(tap["host"])
        case "renew":
            served.renew_links()
        case _:
            raise BadForm


def _show(served: ServedSession, step: Prompt | Done | SharedWalk) -> None:
    """Show what came of a command. One that is not done leaves the desk to its open prompt."""
    done = step if isinstance(step, Done) else None
    if done and done.result.opens_stage:
        open_stage(served.session, done)
    served.panel = Panel(done, at=served.session.history.last_number)


def _start(served: ServedSession, request: Request) -> SharedWalk:
    """Start a request, or take it up where it stands if the very same one is open already."""
    same = (each for each in served.edition.now.prompts if each.request == request)
    if already := next(same, None):
        walk = SharedWalk.resumed(FRONT_END, served.session, already)
    else:
        walk = SharedWalk(FRONT_END, served.session, request)
    _show(served, walk.step())
    return walk


def _give(served: ServedSession, command: AnyCommand, given: Mapping[str, Any]) -> None:
    """Start a command that was tapped, or ask first if it would end the game or the night."""
    now = served.edition.now
    ends_game = games.asks_first(command.kind, now.history.state)
    if ends_game or (isinstance(command, SessionCommand) and command.asks_first):
        served.panel = Panel(unsure=Request(command, given))
    elif command.kind == "log" and "all" not in given:
        served.panel = Panel(log=given.get("name", ""))
    elif command.kind == "undo" and now.prompts and now.prompts[0].progress["steps"]:
        _show(served, SharedWalk.resumed(FRONT_END, served.session, now.prompts[0]).back())
    else:
        _start(served, Request(command, given))


def _begin(served: ServedSession, tap: Tap) -> None:
    command = menus.command_named(tap["kind"])
    given: dict[str, Any] = {}
    for field in menus.option_fields(command):
        if typed := tap[f"given.{field.name}"].strip():
            given[field.name] = typed.splitlines() if field.syntax is Syntax.REPEATED else typed
    _give(served, command, given)


def _make_move(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    if "tile" in tap:
        moves = menus.tile_moves(now, tap["tile"])
    else:
        moves = [*menus.follow_ups(now), *menus.about_last_event(now)]
        moves += before_a_report(now.history.state)
        if looked_up := served.edition.panel.looked_up:
            moves += menus.without_files(looked_up.follow_ups)
    move = move_among(moves, tap["move"])
    _give(served, CATALOG[move.kind], move.given)


def _answer(served: ServedSession, now: Snapshot, tap: Tap) -> None:
    """Any button of a prompt. The dice that are ready on the page begin their command too."""
    at = None
    if "kind" in tap:
        walk = _start(served, Request(menus.command_named(tap["kind"]), {}))
    else:
        at = _open_prompt(now, tap)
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
    """Give an answer. If a command cannot go on after a No, the referee has chosen to drop it."""
    try:
        return walk.answer(answer)
    except (BadInput, NotAllowed) as refusal:
        if answer is not False or prompt.default is not False or isinstance(refusal, Stale):
            raise
        walk.close()
        return Done(Result("Nothing was changed."))


def _open_prompt(now: Snapshot, tap: Tap) -> OpenPrompt:
    for each in now.prompts:
        if each.id == tap["prompt"]:
            return each
    raise Stale(_CLOSED)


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
