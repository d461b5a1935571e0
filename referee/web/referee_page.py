"""The referee's page, with its log and downloads. It is drawn from the catalog's commands."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.responses import Response

from referee import games
from referee.commands.catalog import CATALOG
from referee.commands.log import LogLine, listed_events
from referee.core.command import Command
from referee.core.display import REFEREE, Block, Grid, HexMap
from referee.core.errors import BadInput, EventsLost
from referee.core.fields import Prompt
from referee.core.names import counted, folded
from referee.core.result import Result, remedies_in, reworded
from referee.engine.night import before_a_report
from referee.engine.requests import AnyCommand, Request, SessionCommand
from referee.engine.stages import stage_of
from referee.engine.walkthrough import carry_out
from referee.files.map_svg import svg
from referee.live import phones, proposals
from referee.live.shared_walk import OpenPrompt
from referee.live.snapshot import Snapshot
from referee.web import menus
from referee.web.public_pages import sorted_board, without_board
from referee.web.rendering import render
from referee.web.served import FRONT_END, Edition, Panel, ServedSession
from referee.web.taps import handle

LINES_A_PAGE = 30


class LogPage(NamedTuple):
    heading: str
    sought: str
    rows: Sequence[LogLine]
    number: int
    """From 0."""
    has_older: bool


def page_of(now: Snapshot, panel: Panel) -> LogPage | None:
    """The history of whatever has the name sought, or else the events with those words in them."""
    if panel.log is None:
        return None
    try:
        listing = listed_events(now.history, panel.log)
        heading, rows = listing.heading, listing.lines
    except BadInput:
        everything = listed_events(now.history).lines
        rows = [line for line in everything if folded(panel.log) in folded(line.words)]
        heading = f"{counted(len(rows), 'event')} with “{panel.log}”."
    start, end = panel.page * LINES_A_PAGE, (panel.page + 1) * LINES_A_PAGE
    return LogPage(heading, panel.log, rows[::-1][start:end], panel.page, len(rows) > end)


_LOG_LINES = 8


class Asking(NamedTuple):
    """The open prompt, with all that the referee is shown around it."""

    open: OpenPrompt
    intro: Sequence[Block]
    so_far: Sequence[tuple[str, object]]
    confirm: bool
    can_take: bool
    by_phone: bool
    """Whether a seated phone has been given this prompt."""
    judged: str
    """What a chosen reply comes to, such as "Right"."""
    draft: str


class Latest(NamedTuple):
    """The ruling or the correction that was made last."""

    result: Result
    blocks: Sequence[Block]
    event: int
    corrects: bool
    """Whether it is a correction, whose changes are what to reset on the table."""


def page(edition: Edition, table: str = "") -> Markup:
    """`table` says which table it is, where several are served."""
    now, panel = edition.now, edition.panel
    if panel.done and panel.at != now.history.last_number:
        panel = Panel()
    asking = _asking(now, now.prompts[0]) if now.prompts else None
    looked_up, latest = panel.looked_up(now), _latest(now, panel)
    options_of = CATALOG.find(panel.name)
    idle = not (asking or looked_up or panel.log is not None or panel.name or panel.unsure)
    ready = menus.ready_roll(now) if idle else None
    return render(
        "referee",
        edition=edition,
        now=now,
        stage=stage_of(now.history, now.game),
        board=sorted_board(
            [b for b in now.board.blocks if not b.audience.sealed] if now.board else ()
        ),
        table=table,
        latest=latest,
        asking=asking,
        looked_up=reworded(looked_up, menus.for_a_page) if looked_up else None,
        log_page=page_of(now, panel),
        unsure=panel.unsure,
        advised=_advised(looked_up or (latest.result if latest else None)),
        panel=panel.name,
        options_of=options_of,
        option_fields=menus.option_fields(options_of) if options_of else (),
        all_commands=menus.all_commands(now.session) if panel.name == "more" else {},
        ready=ready,
        ready_draft=_draft_name(now, ready.command, ready.prompt, None) if ready else "",
        commands=menus.for_the_game(now),
        always=[CATALOG[kind] for kind in menus.ALWAYS],
        follow_ups=menus.without_files(looked_up.follow_ups)
        if looked_up
        else menus.follow_ups(now),
        about_last_event=menus.about_last_event(now) if idle else (),
        games=menus.game_choices(),
        requests=now.notices["proposals"],
        asking_for_seats=phones.asking(now.notices, now.seats),
        minutes=games.load(now.game).minutes(now.history.state[now.game]) if now.under_way else 0,
        latecomers=phones.latecomers(now.notices, now.seats) if now.under_way else (),
        before_a_report=before_a_report(now.history.state),
        names=phones.joined_names(now.notices),
        log=now.history.timeline()[: -_LOG_LINES - 1 : -1],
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
    """The same for as long as the same thing is asked, however the prompt was reached.

    A correction's draft belongs to its own walk-through, since the next may be of another event.
    A secret's belongs to its team.
    """
    if not isinstance(command, Command):
        return handle((at and at.walk, prompt.name))
    game = games.game_of(command.kind)
    stage = (at and at.progress["stage"]) or (stage_of(now.history, game) if game else None)
    team = prompt.seat if command.sealed else None
    return handle((now.history.id, stage, command.kind, prompt.name, team))


def _latest(now: Snapshot, panel: Panel) -> Latest | None:
    result, event, corrects = now.last, now.last_event, False
    if panel.done and panel.done.event:
        result, event = panel.done.result, panel.done.event
        corrects = isinstance(CATALOG.find(panel.done.entry["kind"]), SessionCommand)
    elif result and (moment := now.spotlight).result and any(each.number for each in moment.arrows):
        listing = [block for block in moment.result.blocks if isinstance(block, Grid)]
        result = result._replace(blocks=[*result.blocks, *listing])
    if result is None:
        return None
    board = now.board.blocks if now.board else ()
    on_board = [block._replace(audience=REFEREE) for block in board]
    own = [b for b in without_board(result.blocks) if b._replace(audience=REFEREE) not in on_board]
    return Latest(result, own, event, corrects)


def _asking(now: Snapshot, at: OpenPrompt) -> Asking:
    prompt, answer = at.prompt, proposals.proposed_answer(at)
    judged = prompt.reply is not None and answer is not None
    answers = {**at.request.given, **at.answers}
    so_far = [(field.label, answers.get(field.name)) for field in at.request.command.fields]
    confirm = prompt.dice is not None and menus.is_last_roll(now, at.request, at.progress)
    warnings = menus.first_warnings(now.session, at.request.command) if confirm else []
    sealed = at.request.command.sealed if isinstance(at.request.command, Command) else ()
    so_far = [each for each in so_far if each[0] not in [field.label for field in sealed]]
    return Asking(
        open=at,
        intro=without_board([*prompt.intro, *(w for w in warnings if w not in prompt.intro)]),
        so_far=[(label, given) for label, given in so_far if given and given is not True],
        confirm=confirm,
        can_take=answer is not None,
        by_phone=at is now.playing and now.seats.with_key(prompt.seat) in now.seated.values(),
        judged=proposals.answer_in_words(prompt, answer) if judged else "",
        draft=_draft_name(now, at.request.command, prompt, at),
    )


def map_of(now: Snapshot) -> HexMap:
    hexmap = sorted_board(now.board.blocks if now.board else ()).hexmap
    if hexmap is None:
        raise BadInput("The game in play has no map.")
    return hexmap


_TYPES = {
    "report.html": "text/html",
    "report.md": "text/markdown",
    "report.csv": "text/csv",
    "map.svg": "image/svg+xml",
}


def download(served: ServedSession, name: str, table: str) -> Response:
    if name not in _TYPES:
        raise HTTPException(404, "There is no such download.")
    served.catch_up()
    now = served.edition.now
    text = svg(map_of(now)) if name == "map.svg" else _report(served, name.partition(".")[2])
    parts = (now.history.day, table.lower().replace(" ", "-"), name)
    saved_as = "-".join(str(part) for part in parts if part)
    headers = {"content-disposition": f'attachment; filename="{saved_as}"'}
    # The mark at the start of a CSV tells Excel that it is UTF-8.
    content = text.encode("utf-8-sig" if name.endswith(".csv") else "utf-8")
    return Response(content, headers=headers, media_type=_TYPES[name])


def _report(served: ServedSession, form: str) -> str:
    request = Request(CATALOG["report"], {"format": form})
    export = carry_out(FRONT_END, served.session, request).result.export
    assert export is not None
    return export.text
