"""The referee's page: what it shows, drawn from the catalog's commands, and what its taps do."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.responses import Response

from referee import games
from referee.commands.catalog import CATALOG
from referee.commands.log import listed_events
from referee.core import values
from referee.core.command import Command
from referee.core.display import REFEREE, Grid, HexMap
from referee.core.errors import BadInput, Cancelled, EventsLost, NotAllowed, Stale
from referee.core.fields import Prompt, Syntax
from referee.core.result import Result, remedies_in, reworded
from referee.core.values import counted, folded
from referee.engine.night import before_a_report
from referee.engine.requests import AnyCommand, Request, SessionCommand
from referee.engine.stages import stage_of
from referee.engine.walkthrough import Done, carry_out
from referee.files.map_svg import svg
from referee.live import phones, proposals
from referee.live.notices import MOST_SECONDS
from referee.live.shared_walk import OpenPrompt, SharedWalk
from referee.live.snapshot import Snapshot, open_stage, set_timer, tidy
from referee.session.finding import rescue_path
from referee.session.store import Session
from referee.web import menus
from referee.web.public_pages import BoardParts, tile_of, without_board
from referee.web.rendering import render
from referee.web.served import FRONT_END, Edition, Panel, ServedSession
from referee.web.taps import MOVED_ON, BadForm, Tap, answer_in, handle, move_among

LINES_A_PAGE = 30
_LATEST_LINES = 8


class LogPage:
    """The history of whatever has the name sought, or else the events with those words in them."""

    def __init__(self, now: Snapshot, sought: str, number: int) -> None:
        """The pages are numbered from 0."""
        self.sought, self.number = sought, number
        try:
            listing = listed_events(now.history, sought)
            self.heading, rows = listing.heading, listing.lines
        except BadInput:
            everything = listed_events(now.history).lines
            rows = [line for line in everything if folded(sought) in folded(line.words)]
            self.heading = f"{counted(len(rows), 'event')} with “{sought}”."
        start, end = number * LINES_A_PAGE, (number + 1) * LINES_A_PAGE
        self.rows, self.has_older = rows[::-1][start:end], len(rows) > end


class Asking:
    """The open prompt, with all that the referee is shown around it."""

    def __init__(self, now: Snapshot, at: OpenPrompt) -> None:
        prompt, command, answer = at.prompt, at.request.command, proposals.proposed_answer(at)
        self.open, self.draft = at, _draft_name(now, command, prompt, at)
        self.confirm = prompt.dice is not None and menus.is_last_roll(now, at.request, at.progress)
        warnings = menus.first_warnings(now.session, command) if self.confirm else []
        self.intro = without_board([*prompt.intro, *(w for w in warnings if w not in prompt.intro)])
        answers = {**at.request.given, **at.answers}
        sealed = [field.label for field in command.sealed] if isinstance(command, Command) else []
        so_far = [(f.label, answers.get(f.name)) for f in command.fields if f.label not in sealed]
        self.so_far = [(label, given) for label, given in so_far if given and given is not True]
        self.by_phone = at is now.playing and prompt.seat in [s.key for s in now.seated.values()]
        """Whether a seated phone has been given this prompt."""
        self.can_take = answer is not None
        is_judged = prompt.reply and self.can_take
        self.judged = proposals.answer_in_words(prompt, answer) if is_judged else ""
        """What a chosen reply comes to, such as "Right"."""


class Latest:
    """The ruling or the correction that was made last. Before any, its `result` is None."""

    def __init__(self, now: Snapshot, done: Done | None) -> None:
        self.result, self.event = now.last.result, now.last.event
        self.corrects = False
        """Whether it is a correction, whose changes are what to reset on the table."""
        blocks = list(self.result.blocks) if self.result else []
        if done and done.event:
            self.result, self.event, blocks = done.result, done.event, list(done.result.blocks)
            self.corrects = isinstance(CATALOG.find(done.entry["kind"]), SessionCommand)
        elif (moment := now.spotlight).result and any(each.number for each in moment.arrows):
            blocks += [block for block in moment.result.blocks if isinstance(block, Grid)]
        on_board = [block._replace(audience=REFEREE) for block in now.blocks]
        blocks = without_board(blocks)
        self.blocks = [each for each in blocks if each._replace(audience=REFEREE) not in on_board]


def page(edition: Edition, table: str = "") -> Markup:
    """`table` says which table it is, where several are served."""
    now, panel = edition.now, edition.panel
    asking = Asking(now, now.prompts[0]) if now.prompts else None
    looked_up, latest = panel.looked_up, Latest(now, panel.done)
    options_of = CATALOG.find(panel.name)
    idle = not (asking or looked_up or panel.log is not None or panel.name or panel.unsure)
    ready = menus.ready_roll(now) if idle else None
    follow_ups = menus.without_files(looked_up.follow_ups) if looked_up else menus.follow_ups(now)
    return render(
        "referee",
        edition.quotations,
        edition=edition,
        now=now,
        stage=stage_of(now.history, now.game),
        board=BoardParts([block for block in now.blocks if not block.audience.sealed]),
        table=table,
        latest=latest,
        asking=asking,
        looked_up=reworded(looked_up, menus.for_a_page) if looked_up else None,
        log_page=None if panel.log is None else LogPage(now, panel.log, panel.page),
        advised=_advised(looked_up or latest.result),
        panel=panel,
        options_of=options_of,
        option_fields=menus.option_fields(options_of) if options_of else (),
        all_commands=menus.all_commands(now.session) if panel.name == "more" else {},
        ready=ready,
        ready_draft=_draft_name(now, ready.command, ready.prompt, None) if ready else "",
        commands=menus.for_the_game(now),
        always=[CATALOG[kind] for kind in menus.ALWAYS],
        follow_ups=follow_ups,
        about_last_event=menus.about_last_event(now) if idle else (),
        games=games.GAMES,
        asking_for_seats=phones.asking(now.notices, now.seats),
        minutes=games.load(now.game).minutes(now.history.state[now.game]) if now.under_way else 0,
        latecomers=phones.latecomers(now.notices, now.seats) if now.under_way else (),
        before_a_report=before_a_report(now.history.state),
        names=phones.joined_names(now.notices),
        log=now.history.timeline()[: -_LATEST_LINES - 1 : -1],
        can_rescue=isinstance(edition.trouble, EventsLost),
    )


def _advised(result: Result | None) -> list[AnyCommand]:
    """The commands that a result speaks of, except those that it offers as follow-ups."""
    if result is None:
        return []
    offered = {move.kind for move in result.follow_ups} | set(menus.ALWAYS)
    kinds = dict.fromkeys(remedy.kind for remedy in remedies_in(result))
    commands = [CATALOG.find(kind) for kind in kinds if kind not in offered]
    return [command for command in commands if command and menus.is_offered(command)]


def _draft_name(now: Snapshot, command: AnyCommand, prompt: Prompt, at: OpenPrompt | None) -> str:
    """A name for what is typed at a prompt, which stays for as long as the same thing is asked.

    A correction's draft belongs to its own walk-through, since the next may be of another event.
    A secret's belongs to its team.
    """
    if not isinstance(command, Command):
        return handle((at and at.walk, prompt.name))
    game = games.game_of(command.kind)
    stage = (at and at.progress["stage"]) or (stage_of(now.history, game) if game else None)
    team = prompt.seat if command.sealed else None
    return handle((now.history.id, stage, command.kind, prompt.name, team))


def _map(now: Snapshot) -> HexMap:
    if hexmap := BoardParts(now.blocks).hexmap:
        return hexmap
    raise BadInput("The game in play has no map.")


def tile_card(edition: Edition, name: str) -> Markup:
    tile, moves = tile_of(_map(edition.now), name), menus.tile_moves(edition.now, name)
    fields = {"at": edition.at, "tile": name}
    return render("tile", tile=tile, fields=fields, moves=moves, hindrance="")


_TYPES = {
    "report.html": "text/html",
    "report.md": "text/markdown",
    "report.csv": "text/csv",
    "map.svg": "image/svg+xml",
}


def download(served: ServedSession, name: str) -> Response:
    if name not in _TYPES:
        raise HTTPException(404, "There is no such download.")
    served.catch_up()
    now = served.edition.now
    if name == "map.svg":
        text = svg(_map(now))
    else:
        request = Request(CATALOG["report"], {"format": name.partition(".")[2]})
        export = carry_out(FRONT_END, served.session, request).result.export
        assert export is not None
        text = export.text
    parts = (now.history.day, served.table.lower().replace(" ", "-"), name)
    saved_as = "-".join(str(part) for part in parts if part)
    headers = {"content-disposition": f'attachment; filename="{saved_as}"'}
    # The mark at the start of a CSV tells Excel that it is UTF-8.
    content = text.encode("utf-8-sig" if name.endswith(".csv") else "utf-8")
    return Response(content, headers=headers, media_type=_TYPES[name])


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
