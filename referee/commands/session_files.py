"""Making session files: `new` and `recover`."""

import os
from collections.abc import Sequence
from pathlib import Path

from referee.commands.next_night import night_after
from referee.core import values
from referee.core.display import Grid
from referee.core.errors import BadInput
from referee.core.fields import ENCODING, Field, Syntax, path
from referee.core.names import counted
from referee.core.result import Result
from referee.engine import rulebook
from referee.engine.requests import AnyCommand, SessionCall, SessionCommand
from referee.files import disk, shell
from referee.session.finding import session_path
from referee.session.format import header_text
from referee.session.salvage import salvage
from referee.session.store import Session, now, read_back

FILE = path("file", "The session file", Syntax.ARGUMENT)
TITLE = Field("title", "A title for the night", values.note, metavar="TEXT")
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


def new(night: SessionCall) -> Result:
    """Start a session file. It never overwrites one."""
    target, title, rules = _meant(night), night.form.value(TITLE, ""), night.form.value(RULES)
    house = (rulebook.file_settings(Path(rules)) if rules else {}) | night.rule
    following = None
    if old := night.form.value(AFTER):
        earlier = Session(Path(old))
        following = night_after(night, earlier, earlier.real_path, target, title, house)
        house = following.house
    text = following.text if following else header_text(title, house, now())
    reminders = _write(night, target, text)
    with_rules = f", with {counted(len(house), 'house rule')}" if house and not following else ""
    started = "Would write" if night.options.dry_run else "Started"
    result = Result(
        f"{started} the session {target}{with_rules}.",
        data={"file": str(target), "title": title, "house": house},
        reminders=reminders or ["Run `referee` for the guided table."],
    )
    return following.announced(result) if following else result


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


COMMANDS: Sequence[AnyCommand] = (
    SessionCommand(
        "new",
        new,
        'new friday.toml --title "Friday at the club"',
        (FILE, TITLE, RULES, AFTER),
        opens=False,
    ),
    SessionCommand(
        "recover",
        recover,
        "recover session.toml -o saved.toml",
        (FILE, OUTPUT, ENCODING),
        opens=False,
    ),
)
