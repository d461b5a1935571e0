"""Ending what was made for a night, a game or a round that has passed, and telling its owner."""

from referee.core.display import shortened
from referee.engine.overtaking import ANOTHER_GAME
from referee.engine.stages import game_logs, is_present, is_same_game
from referee.live import phones
from referee.live.notices import Notices, OpenWalk, Proposal
from referee.live.seats import present_seats
from referee.session.history import History

MOST_WALKS = 8
"""How many walk-throughs may be open, and how many closed ones are remembered."""


def close_walk(notices: Notices, id: str, outcome: int | str) -> None:
    """`outcome` is the event that it recorded, or else why it recorded none."""
    notices["walks"] = [walk for walk in notices["walks"] if walk["id"] != id]
    notices["closed"] = dict([*notices["closed"].items(), (id, outcome)][-MOST_WALKS:])


def drop_walk(notices: Notices, walk: OpenWalk, reason: str) -> None:
    """Close a walk-through that nobody has cancelled, and tell the referee."""
    close_walk(notices, walk["id"], reason)
    words = shortened(walk["request"]["kind"].replace(".", " "))
    notices["news"] = f"The open `{words}` was dropped. {reason}"


def begin_night(notices: Notices, night: str) -> None:
    for walk in notices["walks"]:
        close_walk(notices, walk["id"], "The next night has begun.")
    for proposal in list(notices["proposals"]):
        _send_back(notices, proposal)
    for phone in notices["phones"].values():
        phone.pop("draft", None)
    phones.begin_night(notices)
    notices.pop("timer", None)
    notices.pop("opened", None)
    notices["night"], notices["as_of"] = night, 0


def end_what_has_passed(notices: Notices, history: History) -> None:
    """A walk-through outlives its round, since it asks before it goes on, but not its game."""
    for walk in notices["walks"]:
        if (stage := walk["progress"].get("stage")) and not is_same_game(history, stage):
            drop_walk(notices, walk, ANOTHER_GAME)
    for proposal in list(notices["proposals"]):
        if proposal.get("after", history.last_number) != history.last_number:
            _send_back(notices, proposal, "Something else was recorded first")
        elif not _stands(proposal, history):
            _send_back(notices, proposal)
    for phone in notices["phones"].values():
        draft = phone.get("draft")
        lasts = is_same_game if draft and draft.get("kept", {}).get("lasting") else is_present
        if draft and not lasts(history, draft["stage"]):
            del phone["draft"]
            phone["news"] = "The game has moved on, so what you had begun was not sent."
    if "timer" in notices and not is_present(history, notices["timer"]["stage"]):
        del notices["timer"]
    *earlier, latest = [0, *sorted(log.start for log in game_logs(history))]
    if any(earlier) and latest > notices["as_of"]:  # the timers were for the game before
        notices["timer_seconds"] = 0
        notices.pop("timer", None)
        for notes in (notes for walk in notices["walks"] for notes in walk["notes"].values()):
            if "sent" not in notes:
                notes.pop("timer", None)


def _stands(proposal: Proposal, history: History) -> bool:
    stage = proposal["stage"]
    seats = present_seats(history).get(stage["game"])
    if not (seats and seats.start == stage["start"] and seats.with_id(proposal["seat"])):
        return False
    if not proposal["lasting"]:
        return is_present(history, stage)
    log = next(log for log in game_logs(history) if log.start == stage["start"])
    return any(event["n"] == stage["began"] for event in reversed(log.events))


def _send_back(notices: Notices, proposal: Proposal, why: str = "") -> None:
    notices["proposals"].remove(proposal)
    why = why or f"{proposal['stage']['title'] or 'The game'} is over"
    words = f"{why}, so this was not taken: {shortened(proposal['words'])}"
    phones.tell(notices, proposal["seat"], words)
