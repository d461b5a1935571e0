"""What each tap on the referee's page does."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from referee.commands.catalog import CATALOG
from referee.core import values
from referee.core.errors import BadInput, Cancelled, EventsLost, NotAllowed, Stale
from referee.core.fields import Form, Prompt
from referee.core.moves import Move
from referee.core.result import Result
from referee.engine.requests import AnyCommand, Request
from referee.engine.walkthrough import Done
from referee.live import proposals
from referee.live.access import settle_request
from referee.live.shared_walk import SharedWalk
from referee.session.store import Session
from referee.web import menus
from referee.web.served import FRONT_END, Panel, ServedTable, Standing
from referee.web.taps import BadForm, Tap, answer_in, handle, move_handle

_read_seconds = values.whole(0, 3600)


def obey(table: ServedTable, tap: Tap) -> None:
    if tap["act"] == "rescue":
        _rescue(table)
        return
    if tap["act"] not in _ACTS:
        raise BadForm
    with table.acting() as now:
        try:
            _ACTS[tap["act"]](table, now, tap)
        except Cancelled:
            table.panel = Panel()


def _require_current(table: ServedTable, tap: Tap) -> None:
    now = table.now
    if now.trouble and now.history.last_number != table.session.history.last_number:
        raise now.trouble
    if tap["at"] != now.at:
        raise Stale("The game had already moved on, so that tap did nothing.")


def _show(table: ServedTable, step: Prompt | Done) -> None:
    done = step if isinstance(step, Done) else None
    table.panel = Panel(done, at=table.session.history.last_number)


def _start(table: ServedTable, command: AnyCommand, given: Mapping[str, Any]) -> SharedWalk:
    walk = SharedWalk(FRONT_END, table.session, Request(command, given))
    _show(table, walk.step())
    return walk


def _begin(table: ServedTable, now: Standing, tap: Tap) -> None:
    _require_current(table, tap)
    command = menus.command_named(tap["kind"])
    given: dict[str, Any] = {}
    for field in menus.option_fields(command):
        if typed := tap[f"given.{field.name}"].strip():
            given[field.name] = typed.splitlines() if field.form is Form.REPEATED else typed
    _start(table, command, given)


def _make_move(table: ServedTable, now: Standing, tap: Tap) -> None:
    _require_current(table, tap)
    moves: Sequence[Move] = menus.follow_ups(now)
    if "tile" in tap:
        moves = menus.tile_moves(now, tap["tile"])
    move = next((move for move in moves if move_handle(move) == tap["move"]), None)
    if move is None:
        raise Stale("That is not on offer now.")
    if move.locked:
        raise NotAllowed(move.locked)
    _start(table, CATALOG[move.kind], move.given)


def _answer(table: ServedTable, now: Standing, tap: Tap) -> None:
    """Any button of a prompt. The dice that are ready on the page begin their command too."""
    if "kind" in tap:
        _require_current(table, tap)
        walk = _start(table, menus.command_named(tap["kind"]), {})
    else:
        walk = _open_walk(now, tap["prompt"])
    prompt = walk.current
    if not isinstance(prompt, Prompt):
        return
    if "cancel" in tap:
        walk.close()
    elif "back" in tap:
        _show(table, walk.back())
    elif "offer" in tap:
        _show(table, walk.take_offer(tap["offer"]))
    elif "take" in tap:
        proposal = walk.proposal()
        if proposal is None or proposal["id"] != tap["take"]:
            raise Stale("That proposal has already been dealt with.")
        _show(table, walk.answer(proposals.proposed_answer(prompt, proposal)))
    else:
        _show(table, walk.answer(answer_in(tap, prompt)))


def _open_walk(now: Standing, prompt_id: str) -> SharedWalk:
    for walk in now.scene.walks:
        if walk.prompt_id == prompt_id:
            return walk
    raise Stale("That question has already been answered, so that tap did nothing.")


def _take(table: ServedTable, now: Standing, tap: Tap) -> None:
    _show(table, proposals.take_request(FRONT_END, table.session, tap["proposal"]))


def _decline(table: ServedTable, now: Standing, tap: Tap) -> None:
    proposals.decline(table.session, tap["proposal"])


def _open_panel(table: ServedTable, now: Standing, tap: Tap) -> None:
    name = tap["panel"]
    if name not in ("", "more", "games", "phones"):
        menus.command_named(name)
    table.panel = Panel(name=name)


def _set_timer(table: ServedTable, now: Standing, tap: Tap) -> None:
    """Time the present moment and every question from now on or, with 0 seconds, stop."""
    _require_current(table, tap)
    seconds = _read_seconds(tap["seconds"])
    with table.access.changing() as access:
        access["timer_seconds"] = seconds
        access.pop("timer", None)
    if seconds:
        table.start_timer(seconds)


def _rule_on_phone(table: ServedTable, now: Standing, tap: Tap) -> None:
    """Let a phone into the seat that it asked for, refuse it, or put it off the table."""
    with table.changing_phones() as access:
        phones = access["phones"]
        token = next((token for token in phones if handle(token) == tap["phone"]), None)
        if token is None:
            raise Stale("That phone has already been dealt with.")
        if tap["act"] == "free":
            del phones[token]
        else:
            settle_request(access, token, now.scene.game, now.seated, tap["act"] == "admit")


def _renew(table: ServedTable, now: Standing, tap: Tap) -> None:
    table.renew_links()


def _rescue(table: ServedTable) -> None:
    """Save the events that the file has lost: in its place if it is gone, or else beside it."""
    with table.lock:
        table.catch_up()
        if not isinstance(table.now.trouble, EventsLost):
            raise Stale("The session's file has lost nothing.")
        path = target = table.session.path
        copies = 0
        while os.path.lexists(target):
            copies += 1
            target = path.with_name(f"{path.stem}-rescued-{copies}.toml")
        table.session.save_copy(target)
        try:
            table.session = Session(path)
        except BadInput as error:
            raise BadInput(f"The night is saved in {target}; serve that file. {error}") from None
        _show(table, Done(Result(f"The night is saved in {target}.")))
        table.redraw()


_ACTS: dict[str, Callable[[ServedTable, Standing, Tap], None]] = {
    "begin": _begin,
    "move": _make_move,
    "answer": _answer,
    "take": _take,
    "decline": _decline,
    "panel": _open_panel,
    "timer": _set_timer,
    "admit": _rule_on_phone,
    "refuse": _rule_on_phone,
    "free": _rule_on_phone,
    "renew": _renew,
}
