"""Making session files: `new`, `next` and `recover`."""

import os
from itertools import count
from pathlib import Path

from referee import games
from referee.commands.notes import TITLE
from referee.core.command import Use
from referee.core.display import Grid
from referee.core.errors import BadInput
from referee.core.fields import ENCODING, Syntax, path
from referee.core.result import Result
from referee.core.table import Carried, CarriedAction, Handover
from referee.core.values import Data, counted, listed
from referee.engine import rulebook
from referee.engine.bad_events import naming_bad_events, why_unreadable
from referee.engine.checks import BadState, check
from referee.engine.exports import loaded_files
from referee.engine.night import Action, about_night, action_grids, actions_in, last_action_id
from referee.engine.requests import SessionCall, session_command
from referee.files import disk, shell
from referee.live.noticeboard import Noticeboard
from referee.session.finding import session_path
from referee.session.format import Follows, header_text
from referee.session.history import History
from referee.session.salvage import salvage
from referee.session.store import Session, now, read_back

_NIGHTS_NAMED = 20
"""How far back a header names the nights it follows, for a screen that slept through some."""


def _night_after(
    night: SessionCall, session: Session, old_file: Path, new_file: Path, title: str, house: Data
) -> tuple[str, Result]:
    """The text of the next night's file, and a result that says what it carries over.

    `old_file` is where the old night will be found, and `house` holds any new house rules.
    Neither file may be named by a link, since the paths of banks start from their folders.
    """
    old = session.history
    timeline = old.in_force()
    kept_rules = rulebook.group_rules(old.state)
    said = [counted(len(kept_rules), "house rule")] if kept_rules else []
    state: dict[str, Data] = {}
    names = dict(timeline.carried.get("names", {}))
    people = about_night("", old.state).get("attendees", [])
    handover = Handover(
        old.state, old.past, old_file.parent, new_file.parent, people, session.spent()
    )
    for name in games.GAMES:
        game = games.load(name)
        check(game, old.state)
        handed = game.hand_on(handover)
        state |= handed.sections
        try:
            check(game, state)
        except BadState as wrong:
            why = why_unreadable(night.catalog, session)
            raise BadInput(why or f"The next night would be unusable. {wrong}") from None
        said += handed.said
        if handed.names:
            names[name] = list(handed.names)
    if names:
        said.append("the names to suggest")
    still_open = [action for action in actions_in(timeline) if not action.done]
    if still_open:
        said.append(counted(len(still_open), "open action"))
    carried = Carried(
        last_action=last_action_id(timeline, old.past(True)),
        actions=[_carried(action, old.id) for action in still_open],
        names=names,
        files=loaded_files(night.catalog, timeline.carried, old.past(True)),
        state=state,
    )
    earlier = old.header["follows"]["nights"] if "follows" in old.header else []
    follows = Follows(file=old_file.name, nights=[old.id, *earlier][:_NIGHTS_NAMED])
    house = kept_rules | house
    return header_text(title, house, now(), follows=follows, carried=carried), Result(
        f"Carried over: {listed(said) or 'nothing'}.",
        data={"title": title, "house": house, "carried": said},
        blocks=action_grids(still_open, "Still open"),
    )


def _carried(action: Action, night: str) -> Data:
    """An open action as a header holds it, with the night on which it was first noted."""
    facts = action._replace(night=action.night or night)._asdict()
    return {key: facts[key] for key in CarriedAction.__annotations__ if facts[key]}


def _shelf_for(present: Path, history: History, content: bytes) -> Path:
    """The name under which a night is put away. A `next` that was killed may have got that far."""
    day = history.day or now().date()
    for number in count(1):
        ending = f"-{day}" if number == 1 else f"-{day}-{number}"
        shelf = present.with_stem(present.stem + ending)
        if not os.path.lexists(shelf) or _is_left_over(shelf, content):
            break
    return shelf


def _is_left_over(path: Path, content: bytes) -> bool:
    """Whether a file is a copy of this night, as it is now or as it was some events ago."""
    if path.is_symlink() or not path.is_file() or path.stat().st_size > len(content):
        return False
    copy = disk.read_bytes(path)
    return copy == content or (b"[end]" in copy and content.startswith(copy))


def _put_away(present: Path, content: bytes, shelf: Path, new_text: str) -> None:
    """Shelve the night and begin the next. A kill at any moment leaves the old night whole."""
    was_there = os.path.lexists(shelf)
    try:
        disk.replace(shelf, content, like=present)
        disk.replace(present, new_text.encode())
    finally:
        if not was_there and disk.read_bytes(present) == content:
            shelf.unlink(missing_ok=True)


@session_command("next", '--title "Week two"', (TITLE,), Use.TRACKS, asks_first=True)
def next_night(night: SessionCall) -> Result:
    """Start the next night. This session is kept in a file named after its date.

    House rules, banks, classes, cards, open actions, names and the questions already asked carry
    over. Scores and games under way stay behind.
    """
    named, present = night.session.path, night.session.real_path
    title = night.form.value(TITLE, "")
    content = disk.read_bytes(present)
    shelf = _shelf_for(present, night.history, content)
    with naming_bad_events(night):
        text, carried = _night_after(night, night.session, shelf, present, title, night.rule)
    read_back(text, named)
    verdict = f"Would put this night away as {shelf}."
    if not night.options.dry_run:
        disk.require_writable(named)
        night.front_end.committing()
        Noticeboard(night.session).save()  # the phones' names, while the log still shows renames
        _put_away(present, content, shelf, text)
        night.session.refresh()
        verdict = f"A new night begins in {named}. The last is put away as {shelf}."
    data = {"file": str(named), "previous": str(shelf), **carried.data}
    return Result(f"{verdict} {carried.verdict}", data=data, blocks=carried.blocks)


FILE = path("file", "The session file", Syntax.ARGUMENT)
RULES = path("rules", "A TOML file of the group's house rules")
AFTER = path("after", "An earlier session to carry over from, which is left as it is")
OUTPUT = path("output", "Where to write what is saved", short="-o")


def _meant(night: SessionCall) -> Path:
    return Path(night.form.value(FILE, "") or session_path(night.options.session))


def _write(night: SessionCall, target: Path, text: str, source: Path | None = None) -> list[str]:
    """Create the file, and say how to select it if it would not be found."""
    disk.require_unused(target)
    read_back(text, target)
    if not night.options.dry_run:
        night.front_end.committing()
        disk.create(target, text.encode(), source)
    if os.path.realpath(target) == os.path.realpath(session_path()):
        return []
    setting = shell.assignment("REFEREE_SESSION", target)
    return [f"To use it, add --session {shell.quote(target)} or run: {setting}"]


@session_command(
    "new", 'friday.toml --title "Friday at the club"', (FILE, TITLE, RULES, AFTER), opens=False
)
def new(night: SessionCall) -> Result:
    """Start a session file. It never overwrites one."""
    target, title, rules = _meant(night), night.form.value(TITLE, ""), night.form.value(RULES)
    house = (rulebook.file_settings(Path(rules)) if rules else {}) | night.rule
    if old := night.form.value(AFTER):
        earlier = Session(Path(old))
        with naming_bad_events(night, earlier):
            text, carried = _night_after(night, earlier, earlier.real_path, target, title, house)
        ending = f". {carried.verdict}"
    else:
        text = header_text(title, house, now())
        carried = Result("", data={"title": title, "house": house})
        ending = f", with {counted(len(house), 'house rule')}." if house else "."
    reminders = _write(night, target, text) or ["Run `referee` for the guided table."]
    started = "Would write" if night.options.dry_run else "Started"
    verdict, data = f"{started} the session {target}{ending}", {"file": str(target), **carried.data}
    return Result(verdict, data=data, blocks=carried.blocks, reminders=reminders)


@session_command("recover", "session.toml -o saved.toml", (FILE, OUTPUT, ENCODING), opens=False)
def recover(night: SessionCall) -> Result:
    """Save what can still be read of a damaged session to a new file."""
    source = _meant(night)
    saved = salvage(source, night.form.value(ENCODING, "utf-8"))
    target = Path(night.form.value(OUTPUT, "") or source.with_suffix(".recovered.toml"))
    if night.form.value(OUTPUT) is None and os.path.lexists(target):
        raise BadInput(f"{target} already exists; name another file with -o.")
    reminders = _write(night, target, saved.text, source)
    if saved.dropped:
        reminders.append("Then run `referee verify`; `amend N --before` puts a lost event back.")
    wrote, dropped = ("Would write", "drop") if night.options.dry_run else ("Saved", "dropped")
    return Result(
        f"{wrote} {counted(saved.kept, 'event')} to {target}, and {dropped} "
        f"{counted(len(saved.dropped), 'piece') if saved.dropped else 'nothing'}.",
        data={
            "file": str(target),
            "kept": saved.kept,
            "dropped": [{"line": line, "what": what} for line, what in saved.dropped],
        },
        blocks=[Grid(("Line", "Dropped"), saved.dropped)] if saved.dropped else [],
        reminders=reminders,
    )
