"""The referee's page, with its log and downloads. It is drawn from the catalog's commands."""

from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.responses import Response

from referee import games
from referee.commands.catalog import CATALOG
from referee.commands.log import listed_events
from referee.core.command import Command
from referee.core.display import REFEREE, Grid, HexMap
from referee.core.errors import BadInput, EventsLost
from referee.core.fields import Prompt
from referee.core.result import Result, remedies_in, reworded
from referee.core.values import counted, folded
from referee.engine.night import before_a_report
from referee.engine.requests import AnyCommand, Request, SessionCommand
from referee.engine.stages import stage_of
from referee.engine.walkthrough import Done, carry_out
from referee.files.map_svg import svg
from referee.live import phones, proposals
from referee.live.shared_walk import OpenPrompt
from referee.live.snapshot import Snapshot
from referee.web import menus
from referee.web.public_pages import Board, tile_of, without_board
from referee.web.rendering import render
from referee.web.served import FRONT_END, Edition, ServedSession
from referee.web.taps import handle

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
        board=Board([block for block in now.blocks if not block.audience.sealed]),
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
    if hexmap := Board(now.blocks).hexmap:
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
