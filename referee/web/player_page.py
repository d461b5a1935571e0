"""A player's phone: what is open to it, what it shows, and what each tap on it does.

Whatever it shows of the game has come through `PublicView`.
No tap writes to the session, unless the referee has agreed to take a seat's orders as they come.
"""

from contextlib import suppress
from typing import NamedTuple

from markupsafe import Markup

from referee import games
from referee.commands.catalog import CATALOG
from referee.core import values
from referee.core.errors import BadInput, Cancelled, NotAllowed, Stale
from referee.core.fields import Prompt, Takes
from referee.core.result import Move
from referee.engine.requests import Options, Request
from referee.engine.rulebook import house_rules
from referee.engine.stages import stage_of
from referee.engine.walkthrough import Done, Walkthrough, check_answer
from referee.live import phones, proposals
from referee.live.notices import Draft, KeptMove, Phone, new_id
from referee.live.phones import Seat
from referee.live.public import PublicView, prompt_for
from referee.live.shared_walk import SharedWalk
from referee.live.snapshot import Snapshot
from referee.session.history import in_words
from referee.web import menus
from referee.web.public_pages import BoardParts, Shown, tile_of
from referee.web.rendering import render
from referee.web.served import FRONT_END, Edition, ServedSession
from referee.web.taps import MOVED_ON, BadForm, Tap, answer_in, handle, move_among, move_handle

QUESTION_FIRST = "The open question comes first."


class Drafting(NamedTuple):
    """A phone's draft, as a dry run at its open prompt."""

    draft: Draft
    move: Move
    walk: Walkthrough
    prompt: Prompt


class Player:
    """A seated phone, at one moment."""

    def __init__(self, now: Snapshot, token: str) -> None:
        if token not in now.seated:
            raise BadInput("You have no seat at this game; take one first.")
        self.now, self.token, self.seat = now, token, now.seated[token]
        self.waiting = proposals.waiting(now.notices, self.seat)
        self.stage = stage_of(now.history, now.game)
        ordering = self.seat.ordering
        self.at_once = ordering is not None and ordering.at_once(now.history.state[now.game])
        """Whether its orders and answers are taken without waiting for the referee."""
        position = now.history.last_number if ordering else None
        self.point = handle((now.history.night, self.stage, position))
        """What its next move is meant for: its round or, for an order, the very position."""

    def moves(self, tile: str = "") -> list[Move]:
        """What it is offered on a tile's card or, with no tile, on its page."""
        now, key, state = self.now, self.seat.key, self.now.history.state
        offered = menus.tile_moves(now, tile) if tile else menus.follow_ups(now)
        moves = [move for move in offered if key in move.seats]
        if not tile and (seating := games.load(now.game).seating):
            moves += seating.moves(state, house_rules(now.game, state, {}), key)
        return moves

    def hindrance(self) -> str:
        """In a game of orders, why it can give none just now. Otherwise ""."""
        if not self.seat.ordering:
            return ""
        to_play = next((side for side in self.now.sides if side.to_play), None)
        if to_play is None:
            return "The game is over."
        if self.now.playing:
            deciding = self.now.playing.prompt.seat
            if deciding == self.seat.key:
                return QUESTION_FIRST
            return f"{self.now.title_of(deciding) or 'The referee'} has a question to answer first."
        if to_play.seat != self.seat.key:
            return f"It is {to_play.name}'s turn."
        if any("progress" in each for each in self.waiting):
            return "Your last order is still with the referee."
        return ""

    def offered(self, sent: str, tile: str) -> Move:
        """The move that has this handle, provided that it can be given now."""
        if hindrance := self.hindrance():
            raise NotAllowed(hindrance)
        return move_among(self.moves(tile), sent)

    def to_take_back(self) -> str:
        """What `undo` would take back, if that is its order and it may ask. Otherwise ""."""
        ordering, events = self.seat.ordering, self.now.history.to_undo()
        if not (ordering and events) or self.now.playing or self.waiting:
            return ""
        whose = ordering.whose(self.now.history.state[self.now.game], events[0])
        return in_words(events) if whose == self.seat.key else ""

    def dry_run(self, move: Move) -> Walkthrough:
        request = Request(CATALOG[move.kind], move.given, Options(dry_run=True))
        return Walkthrough(FRONT_END, self.now.session, request)

    def drafting(self) -> Drafting | None:
        """The move that it is filling in, if that is still open to its seat."""
        draft = self.now.notices["phones"][self.token].get("draft")
        if not (draft and draft["seat"] == self.seat.id):
            return None
        with suppress(Exception):  # the rules may refuse it now, and its file may hold anything
            if kept := draft.get("kept"):
                move = Move(**kept, seats=(self.seat.key,))
            else:
                move = self.offered(draft["move"], draft.get("tile", ""))
            walk = self.dry_run(move)
            walk.restore(draft["progress"])
            if isinstance(walk.current, Prompt) and walk.current.seat == self.seat.key:
                return Drafting(draft, move, walk, walk.current)
        return None


def obey(served: ServedSession, token: str, tap: Tap) -> None:
    with served.acting(token) as edition:
        if edition.trouble:
            raise edition.trouble
        now = edition.now
        match tap["act"]:
            case "name" | "sit" | "leave":
                _change_places(served, now, token, tap)
            case "move" | "take-back":
                _begin(served, Player(now, token), tap)
            case "answer":
                _answer(served, Player(now, token), tap)
            case "seen":
                pass
            case _:
                raise BadForm
        if "news" in now.notices["phones"].get(token, ()):  # any tap puts it away
            with served.noticeboard().changing() as notices:
                phones.phone_of(notices, token).pop("news", None)


def _change_places(served: ServedSession, now: Snapshot, token: str, tap: Tap) -> None:
    """Give a name, leave a seat, or take one."""
    with served.noticeboard().changing() as notices:
        if tap["act"] == "name":
            playing = now.under_way and token in now.seated
            phones.give_name(notices, token, values.name(tap["name"]), playing=playing)
        elif tap["act"] == "leave":
            phones.leave(notices, token, now.seats)
        else:
            seat = next((seat for seat in now.seats.each if handle(seat.id) == tap["seat"]), None)
            if seat is None or not now.under_way:
                raise Stale("There is no such seat now.")
            phones.sit(notices, token, now.seats, seat)


def _begin(served: ServedSession, player: Player, tap: Tap) -> None:
    """Begin a move, or ask to take an order back. That always waits for the referee."""
    if tap["stage"] != player.point:
        raise Stale(MOVED_ON)
    if tap["act"] == "take-back":
        if not (order := player.to_take_back()):
            raise Stale("You have no order that could be taken back now.")
        proposals.propose(served.session, player.seat, Move("", "undo"), {}, f"Take back {order}")
        return
    move = player.offered(tap["move"], tap["tile"])
    if (begun := player.drafting()) and begun.move == move:
        return
    walk = player.dry_run(move)
    walk.suggest(proposals.last_said(player.now.session, player.now.notices, player.seat, move))
    walk.step()
    _go_on(served, player, move, tap["tile"], walk, [])


def _answer(served: ServedSession, player: Player, tap: Tap) -> None:
    begun, at = player.drafting(), player.now.playing
    if begun and begun.draft["id"] == tap["prompt"]:
        _answer_draft(served, player, begun, tap)
        return
    if at is None or at.id != tap["prompt"]:
        raise Stale("That question has closed, so nothing was sent.")
    if at.prompt.seat != player.seat.key:
        raise BadInput("That decision is not yours, so nothing was sent.")
    prompt = proposals.as_put_to_seat(at.prompt)
    said = answer_in(tap, prompt)
    if player.at_once:
        check_answer(prompt, said)
        with suppress(Cancelled):
            SharedWalk.resumed(FRONT_END, served.session, at).answer(said)
    else:
        proposals.propose_answer(served.session, at, player.seat.key, said)


def _answer_draft(served: ServedSession, player: Player, begun: Drafting, tap: Tap) -> None:
    walk, words = begun.walk, begun.draft["words"]
    try:
        if "cancel" in tap:
            raise Cancelled
        if "back" in tap:
            walk.back()
            words = words[:-1]
        else:
            prompt = proposals.as_put_to_seat(begun.prompt)
            answer = answer_in(tap, prompt)
            if prompt.options:
                check_answer(prompt, answer)
            walk.answer(answer)
            said = proposals.answer_in_words(prompt, answer)
            words = [*words, f"{prompt.text}: {said}" if prompt.takes is Takes.NUMBER else said]
    except Cancelled:
        _keep(served, player, None)
    else:
        _go_on(served, player, begun.move, begun.draft.get("tile", ""), walk, words)


def _go_on(
    served: ServedSession,
    player: Player,
    move: Move,
    tile: str,
    walk: Walkthrough,
    words: list[str],
) -> None:
    """Keep the draft at the seat's next prompt or, if it has none, send it on."""
    seat, step = player.seat, walk.current
    said = ": ".join(filter(None, (tile, move.label, "; ".join(filter(None, words)))))
    if isinstance(step, Prompt) and step.seat == seat.key:
        draft = Draft(
            id=new_id(),
            seat=seat.id,
            stage=player.stage,
            move=move_handle(move),
            tile=tile,
            progress=walk.progress(),
            words=words,
        )
        if not seat.ordering:
            draft["kept"] = KeptMove(
                kind=move.kind,
                given=dict(move.given),
                label=move.label,
                single=move.single,
                lasting=move.lasting,
            )
        _keep(served, player, draft)
    elif player.at_once:
        _keep(served, player, None)  # first, since an order may end the turn that the draft is for
        order = SharedWalk(FRONT_END, served.session, Request(CATALOG[move.kind], move.given))
        order.restore(walk.progress())
        order.step()
    elif seat.ordering:
        _keep(served, player, None)
        said = step.result.verdict if isinstance(step, Done) else said
        proposals.propose(served.session, seat, move, {}, said, walk.progress())
    elif isinstance(step, Prompt):
        raise BadInput("That needs the referee; say it aloud.")
    else:
        proposals.propose(served.session, seat, move, walk.answers, said)
        _keep(served, player, None)


def _keep(served: ServedSession, player: Player, draft: Draft | None) -> None:
    with served.noticeboard().changing() as notices:
        phone = phones.phone_of(notices, player.token)
        phone.pop("draft", None)
        if draft:
            phone["draft"] = draft


def page(edition: Edition, token: str) -> Markup:
    now = edition.now
    own = now.notices["phones"].get(token)
    if token not in now.seated:
        return _lobby(edition, own)
    player, seat = Player(now, token), now.seated[token]
    shown = Shown(edition, seat.key)
    prompt, asked = shown.view.own_prompt, now.playing if shown.view.own_prompt else None
    prompt_id, place, title = asked.id if asked else "", asked.walk if asked else "", ""
    # What somebody is typing keeps the page, even if a roll is called for meanwhile.
    if begun := player.drafting():
        prompt, asked = prompt_for(begun.prompt, seat.key), None
        prompt_id, place, title = begun.draft["id"], begun.draft["id"], begun.move.label
    hindrance = player.hindrance()
    return render(
        "player",
        edition.quotations,
        shown=shown,
        own=own,
        game=(now.history.id, now.seats.start),
        seat=seat.key,
        seat_name=now.title_of(seat.key),
        prompt=None if asked and asked.sent else prompt,
        prompt_id=prompt_id,
        walk=place,
        draft_title=title,
        sent=asked.sent if asked else None,
        late=asked.late if asked else False,
        declined=asked.declined if asked else False,
        moves=() if hindrance else player.moves(),
        hindrance=hindrance,
        take_back=player.to_take_back(),
        point=player.point,
        waiting=player.waiting,
    )


def _lobby(edition: Edition, own: Phone | None) -> Markup:
    now = edition.now
    asked = now.seats.with_id(own.get("asks_for", "")) if own else None

    def state(seat: Seat) -> str:
        if seat == asked:
            return "Waiting for the referee"
        if seat in now.seated.values():
            return "Taken: ask to share it"
        return "Ask the referee" if phones.needs_yes(now.notices, own, now.seats, seat) else "Free"

    # A seat's place on the scoreboard gives it its colour and shape.
    places = {side.seat: place for place, side in enumerate(now.sides)}
    offered = now.seats.each if now.under_way else ()
    seats = [
        (seat.id, now.title_of(seat.key), state(seat), places.get(seat.key, 0)) for seat in offered
    ]
    return render(
        "lobby", edition.quotations, shown=Shown(edition), own=own, seats=seats, asked=asked
    )


def tile_card(edition: Edition, token: str, name: str) -> Markup:
    """A tile's card for a seated phone. When it can give no order there, one line says why."""
    player = Player(edition.now, token)
    tile = tile_of(BoardParts(PublicView(edition.now, player.seat.key).board).hexmap, name)
    hindrance = QUESTION_FIRST if player.drafting() else player.hindrance()
    moves = [] if hindrance else player.moves(name)
    moves.sort(key=lambda move: bool(move.locked))  # a phone has room for only the first few
    reasons = {move.locked for move in moves}
    if len(reasons) == 1 and all(reasons):
        hindrance, moves = reasons.pop(), []
    elif tile.unit and not (moves or hindrance):
        hindrance = "That unit is not yours."
    fields = {"stage": player.point, "tile": name}
    return render("tile", tile=tile, fields=fields, moves=moves, hindrance=hindrance)
