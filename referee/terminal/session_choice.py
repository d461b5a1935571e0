"""Which session the guided table opens: one to resume, a new one, or none."""

from pathlib import Path

from referee.core.fields import Option
from referee.core.names import counted
from referee.engine.requests import Catalog, FrontEnd, Options, Request
from referee.engine.walkthrough import carry_out
from referee.session.finding import find_session, session_path
from referee.session.store import Session
from referee.terminal import prompts


def unused(path: Path) -> Path:
    """This path, or else the first free one with a number after its name."""
    free, number = path, 1
    while free.exists():
        number += 1
        free = path.with_stem(f"{path.stem}-{number}")
    return free


def choose_session(catalog: Catalog, options: Options) -> Session | None:
    found = find_session(options.session, options.no_session)
    if options.session or options.no_session:
        return found
    usual = session_path(options.session)
    fresh = unused(usual)
    menu = [Option("new", f"Start a new session, {fresh}", "n")]
    if found:
        events = counted(len(found.history.timeline()), "event")
        menu.insert(0, Option("resume", f"Resume {found.path} ({events})", "r"))
    others = sorted(usual.parent.glob(f"{usual.stem}-*.toml"))
    menu += [Option(str(path), f"Resume {path}") for path in others[-5:]]
    menu.append(Option("", "Just rule; record nothing", "c"))
    answer = prompts.choose("Welcome to the table.", menu)
    if answer == "new":
        carry_out(FrontEnd(catalog), None, Request(catalog["new"], {"file": str(fresh)}))
        return Session(fresh)
    if answer == "resume":
        return found
    return Session(Path(answer)) if answer else None
