"""The `referee` command: words in, one result out, and an exit status."""

import signal
from collections.abc import Sequence
from typing import Any

from referee.catalog import Tool
from referee.core.errors import Cancelled, RefereeError
from referee.core.fields import Prompt
from referee.desk import Desk, find_session
from referee.terminal import grammar, output


def _ask(prompt: Prompt) -> Any:
    from referee.terminal import prompts  # questionary is slow to import

    return prompts.ask(prompt)


def _finish_regardless() -> None:
    """Status 130 promises that nothing was recorded, so Ctrl-C stops working once it might be."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def run(words: Sequence[str]) -> int:
    interrupt = signal.getsignal(signal.SIGINT)
    try:
        request = grammar.parse(words or ["play" if output.on_terminal() else "--help"])
        if request is None:
            return 0
        opens = not isinstance(request.command, Tool) or request.command.opens
        session = find_session(request.options) if opens else None
        with output.progress() as progress:
            ask = _ask if output.on_terminal() else None
            done = Desk(session, ask, progress, _finish_regardless).perform(request)
        if request.options.json:
            output.show_json(done)
        else:
            output.show(done)
    except KeyboardInterrupt:
        return output.complain(Cancelled())
    except RefereeError as error:
        return output.complain(error)
    finally:
        signal.signal(signal.SIGINT, interrupt)
    return done.result.status


def run_as_program(words: Sequence[str]) -> int:
    """As `run`, with no traceback whatever happens."""
    output.never_fail_to_encode()
    try:
        return run(words)
    except Exception as error:
        return output.complain(output.unforeseen(error))
