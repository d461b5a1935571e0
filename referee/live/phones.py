"""Each game's seats, the phones at the table, and which phone has which seat."""

import time
from collections.abc import Collection, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from referee import games
from referee.core.command import Ordering
from referee.core.errors import BadInput, Stale
from referee.core.table import applied
from referee.core.values import Data, folded
from referee.engine.requests import game_in_play
from referee.engine.stages import GameLog, game_logs, per_history
from referee.live.notices import Holding, Notices, Phone
from referee.session.history import History


class Seat(NamedTuple):
    """A place for a player or a team. It comes from the log, and a rename leaves its id alone."""

    id: str
    """Its place, and the name that it was first given. Correcting that name makes another seat."""
    key: str
    """How prompts and audiences spell it."""
    name: str
    game: str
    ordering: Ordering | None
    """How its orders are taken, in a game whose seats give orders."""

    @property
    def is_named(self) -> bool:
        """Whether somebody chose its name. "Attackers" and "Red" say nothing of who sits there."""
        return self.name == self.key or self.name != self.key.title()


def place_of(seat_id: str) -> str:
    """The event that brought a seat into its game, and its position among the game's seats."""
    return seat_id.partition(" ")[0]


class Seats(NamedTuple):
    """One game's seats, as they stood after an event."""

    game: str
    start: int
    event: int
    each: Sequence[Seat]

    def with_id(self, id: str) -> Seat | None:
        return next((seat for seat in self.each if seat.id == id), None)


NO_SEATS = Seats("", 0, 0, ())


@per_history
def seat_changes(history: History) -> list[Seats]:
    """The seats after each event that made or renamed any, game by game."""
    names: dict[str, Data] = {}
    return [seats for log in game_logs(history) for seats in _changes(log, names)]


def _changes(log: GameLog, names: dict[str, Data]) -> Iterator[Seats]:
    """One game's changes. `names` outlasts it, since an event stores only what it changed."""
    seating = games.load(log.name).seating
    if seating is None:
        return
    ids: dict[int, str] = {}
    for event in log.events if seating.key else log.events[:1]:
        changed = event.get("set", {}).get(log.name, {})
        if seating.key in changed:
            change = {"set": {seating.key: changed[seating.key]}}
            names[log.name] = applied(names.get(log.name, {}), change)
        elif event is not log.events[0]:
            continue
        named = seating.named(names[log.name][seating.key] if seating.key else None)
        each = []
        for place, (key, name) in enumerate(named.items()):
            id = ids.setdefault(place, f"{event['n']}.{place} {name}")
            each.append(Seat(id, key, name, log.name, seating.ordering))
        yield Seats(log.name, log.start, event["n"], each)


def present_seats(history: History) -> dict[str, Seats]:
    """By the game's name, the seats that phones can have in the latest game of each kind."""
    latest = {seats.game: seats for seats in seat_changes(history)}
    for game, seats in latest.items():
        seating = games.load(game).seating
        closed = seating.closed(history.state[game]) if seating else ()
        latest[game] = seats._replace(each=[seat for seat in seats.each if seat.key not in closed])
    return latest


MOST_PHONES = 100
_GONE_SECONDS = 6 * 3600
_NOTED_EVERY_SECONDS = 600


def label(phone: Phone) -> str:
    """What the referee knows a phone by."""
    name = phone["name"] or phone["plays_as"]
    return f"{name} (phone {phone['number']})" if name else f"Phone {phone['number']}"


def is_here(phone: Phone) -> bool:
    """Whether its page has been open on this night, and in the last few hours."""
    return time.time() - phone["seen"] < _GONE_SECONDS


def needs_noting(phone: Phone) -> bool:
    """Whether it is time to write down again that this phone's page is open."""
    return time.time() - phone["seen"] > _NOTED_EVERY_SECONDS


def joined_names(notices: Notices) -> list[str]:
    names = (phone["name"] for phone in notices["phones"].values() if is_here(phone))
    return list(dict.fromkeys(filter(None, names)))


def latecomers(notices: Notices, seats: Seats) -> list[str]:
    """The names of those who have joined and have no seat in this game."""
    unseated = (phone for phone in notices["phones"].values() if not seat_of(phone, seats))
    return [phone["name"] for phone in unseated if phone["name"] and is_here(phone)]


def note_as_here(notices: Notices, tokens: Collection[str]) -> None:
    """Note that these phones are here. One that had gone has its name again, if that is free."""
    for token, phone in notices["phones"].items():
        if token in tokens and needs_noting(phone):
            taken = [] if is_here(phone) else joined_names(notices)
            if phone["name"] in taken:
                phone["news"] = f"Somebody else has joined as {phone['name']}."
                phone["name"] = ""
            if phone["plays_as"] in taken:
                phone["plays_as"] = ""
            phone["seen"] = time.time()


def phone_of(notices: Notices, token: str) -> Phone:
    """A phone's record, which is begun if it has none. Those that have gone make room for it."""
    phones = notices["phones"]
    if token not in phones:
        if len(phones) >= MOST_PHONES:
            for other in [other for other, phone in phones.items() if _can_go(phone)]:
                del phones[other]
        if len(phones) >= MOST_PHONES:
            raise BadInput(f"This table has {MOST_PHONES} phones, which is the limit.")
        numbers = {phone["number"] for phone in phones.values()}
        number = next(number for number in count(1) if number not in numbers)
        phones[token] = Phone(number=number, name="", plays_as="", seen=time.time(), seats={})
    return phones[token]


def _can_go(phone: Phone) -> bool:
    """Whether a phone can be forgotten. One with a seat cannot, or anybody could take that."""
    return not phone["seats"] and not (is_here(phone) and (phone["name"] or "asks_for" in phone))


def seat_of(phone: Phone, seats: Seats) -> Seat | None:
    holding = phone["seats"].get(str(seats.start))
    return seats.with_id(holding["seat"]) if holding and not holding.get("left") else None


def needs_yes(notices: Notices, phone: Phone | None, seats: Seats, seat: Seat) -> bool:
    """Whether a phone needs the referee's consent to take a seat.

    It does if another phone has had that seat, or if it has had another seat in this game itself.
    Either way it could learn a secret that is not its own.
    """
    game, place = str(seats.start), place_of(seat.id)
    others = [other for other in notices["phones"].values() if other is not phone]
    if own := phone and phone["seats"].get(game):
        if place_of(own["seat"]) == place:
            return any(seat_of(other, seats) == seat for other in others)
        if place_of(own["seat"]) in [place_of(each.id) for each in seats.each]:
            return True
    holdings = [other["seats"][game] for other in others if game in other["seats"]]
    return any(place_of(holding["seat"]) == place for holding in holdings)


def _seat(phone: Phone, seats: Seats, seat: Seat) -> None:
    phone["seats"][str(seats.start)] = Holding(seat=seat.id, name=seat.name)
    phone["plays_as"] = seat.name
    phone.pop("asks_for", None)
    phone.pop("news", None)


def give_name(notices: Notices, token: str, name: str, *, playing: bool) -> None:
    """Name a phone. One that is `playing` in a seat goes on following that seat's name."""
    phone = phone_of(notices, token)
    others = [each for each in notices["phones"].values() if each is not phone and is_here(each)]
    taken = {folded(each) for other in others for each in (other["name"], other["plays_as"])}
    if folded(name) in taken and name not in (phone["name"], phone["plays_as"]):
        raise BadInput("Somebody has joined by that name; add a letter or two.")
    phone["name"] = name
    if not playing:
        phone["plays_as"] = name


def sit(notices: Notices, token: str, seats: Seats, seat: Seat) -> None:
    """Take a seat, or ask the referee for it."""
    phone = phone_of(notices, token)
    if (own := seat_of(phone, seats)) is not None:
        if own != seat:
            raise BadInput("You have a seat already; leave it first.")
    elif needs_yes(notices, phone, seats, seat):
        phone["asks_for"] = seat.id
    else:
        _seat(phone, seats, seat)


def leave(notices: Notices, token: str, seats: Seats) -> None:
    """Get up from a seat, or stop asking for one."""
    phone = phone_of(notices, token)
    phone.pop("asks_for", None)
    if seat_of(phone, seats):
        phone["seats"][str(seats.start)]["left"] = True
        phone["plays_as"] = phone["name"]
        phone.pop("draft", None)


def asking(notices: Notices, seats: Seats) -> dict[str, Seat]:
    """By its token, the seat that each phone awaits the referee's yes for."""
    found = {t: seats.with_id(phone.get("asks_for", "")) for t, phone in notices["phones"].items()}
    return {token: seat for token, seat in found.items() if seat}


def rule_on_request(notices: Notices, token: str, seat_id: str, seats: Seats, admit: bool) -> None:
    """Let a phone into the seat that the referee saw it ask for, or refuse it."""
    seat = asking(notices, seats).get(token)
    if seat is None or seat.id != seat_id:
        raise Stale("That phone has already been dealt with.")
    phone = notices["phones"][token]
    if admit:
        _seat(phone, seats, seat)
    else:
        del phone["asks_for"]
        phone["news"] = f"The referee did not let you sit as {seat.name}."


def put_off(notices: Notices, token: str) -> None:
    """The referee takes away a phone's name and seats, which are then free for anybody."""
    old = notices["phones"][token]
    fresh = Phone(number=old["number"], name="", plays_as="", seen=old["seen"], seats={})
    fresh["news"] = f"The referee has {'freed your seat' if old['seats'] else 'removed your name'}."
    notices["phones"][token] = fresh


def follow_the_log(notices: Notices, history: History) -> None:
    """Have the phones follow each rename and new game, as if every event had been watched."""
    changes, present = seat_changes(history), present_seats(history)
    before = {seats.start: seats for seats in changes if seats.event <= notices["as_of"]}
    for seats in before.values():  # a rename may have been undone
        _follow_renames(notices, seats)
    for seats in sorted(changes, key=lambda seats: seats.event):
        if seats.event > notices["as_of"]:
            _follow_renames(notices, seats)
            _seat_by_name(notices, seats)
    for seats in present.values():
        _follow_corrected_names(notices, seats)
        _follow_renames(notices, seats)
    game = game_in_play(history.timeline())
    if game in present and not history.state[game]["over"]:
        _seat_by_name(notices, present[game])
    for phone in notices["phones"].values():
        _review_request(notices, phone, present.values())


def _follow_renames(notices: Notices, seats: Seats) -> None:
    for phone in notices["phones"].values():
        if seat := seat_of(phone, seats):
            holding = phone["seats"][str(seats.start)]
            if phone["name"] == holding["name"]:
                phone["name"] = seat.name
            if phone["plays_as"] == holding["name"]:
                phone["plays_as"] = seat.name
            holding["name"] = seat.name


def _seat_by_name(notices: Notices, seats: Seats) -> None:
    """Seat each phone by the name that it last played under, or else the one typed on it since.

    Phones that shared a seat enter the next one together. No later namesake may join them.
    """
    named = [seat for seat in seats.each if seat.is_named]
    for seat in named:
        waiting = _waiting(notices, seats)
        namesakes = [phone for phone in waiting if folded(phone["plays_as"]) == folded(seat.name)]
        for phone in [each for each in namesakes if not needs_yes(notices, each, seats, seat)]:
            _seat(phone, seats, seat)
        for phone in namesakes:
            if seat_of(phone, seats) is None:
                phone["plays_as"], phone["asks_for"] = "", seat.id
    for seat in named:
        for phone in _waiting(notices, seats):
            is_namesake = folded(phone["name"]) == folded(seat.name)
            if is_namesake and not needs_yes(notices, phone, seats, seat):
                _seat(phone, seats, seat)


def _waiting(notices: Notices, seats: Seats) -> Iterator[Phone]:
    """The phones that are here, and have yet to sit in any of these seats."""
    for phone in notices["phones"].values():
        holding = phone["seats"].get(str(seats.start))
        if is_here(phone) and not (holding and seats.with_id(holding["seat"])):
            yield phone


def _follow_corrected_names(notices: Notices, seats: Seats) -> None:
    """Keep a phone in a seat that a correction respelt, unless names have changed places."""
    game, names = str(seats.start), [folded(seat.name) for seat in seats.each]
    holdings = [each["seats"][game] for each in notices["phones"].values() if game in each["seats"]]
    for seat in seats.each:
        own = [each for each in holdings if place_of(each["seat"]) == place_of(seat.id)]
        others = [folded(each["name"]) for each in holdings if each not in own]
        for holding in own if folded(seat.name) not in others else ():
            if folded(holding["name"]) == folded(seat.name) or folded(holding["name"]) not in names:
                holding["seat"] = seat.id


def _review_request(notices: Notices, phone: Phone, games: Collection[Seats]) -> None:
    """A phone that waits for a seat takes it once it is free, and stops waiting if it has gone."""
    for seats in games:
        if seat := seats.with_id(phone.get("asks_for", "")):
            if not needs_yes(notices, phone, seats, seat):
                _seat(phone, seats, seat)
            return
    phone.pop("asks_for", None)
