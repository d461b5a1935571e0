"""Words and paths written so that they paste into the user's own shell."""

import os
import re
import shlex
from collections.abc import Iterable
from functools import cache

POWERSHELLS = ("powershell", "pwsh")
"""Windows PowerShell 5, which comes with Windows, and PowerShell 7."""

_CONTROL = r"[\x00-\x1f\x7f]"


def detected() -> str:
    """The shell that started this program, or "" if none did."""
    import shellingham  # type: ignore[import-untyped]

    try:
        return str(shellingham.detect_shell()[0])
    except shellingham.ShellDetectionFailure:
        return ""


@cache
def current() -> str:
    """The shell to quote for. Looking takes time, so it is done only where it could matter."""
    if os.name == "nt":
        return detected() or "cmd"
    return detected() if "PSModulePath" in os.environ else "sh"


def quote(word: object) -> str:
    text = str(word)
    if re.fullmatch(r"[\w+./][\w+./:=-]*|-[\w-]*", text, re.ASCII):
        return text
    shell = current()
    if shell not in ("cmd", *POWERSHELLS):
        return _for_sh(text)
    if re.fullmatch(r"[\w.\\][\w.\\/:-]*", text):
        return text
    return _for_cmd(text) if shell == "cmd" else _for_powershell(text, shell)


def join(words: Iterable[object]) -> str:
    return " ".join(map(quote, words))


def assignment(name: str, value: object) -> str:
    """The command that sets an environment variable."""
    if current() == "cmd":
        return f'set "{name}={value}"'
    if current() in POWERSHELLS:
        return f"$env:{name}={_literal(str(value))}"
    return f"export {name}={quote(value)}"


def _for_sh(text: str) -> str:
    if re.search(_CONTROL, text):  # these cannot be shown, so they are given by number
        escaped = re.sub(rf"{_CONTROL}|['\\!]", lambda found: f"\\x{ord(found[0]):02x}", text)
        return f"$'{escaped}'"
    # zsh takes a bare =word for the path of a program.
    return f"'{text}'" if shlex.quote(text).startswith("=") else shlex.quote(text)


def _for_program(text: str) -> str:
    """As a Windows program reads it: a quote is doubled, and so are backslashes before one."""
    doubled = re.sub(r'(?<!\\)(\\++)(?="|\Z)', r"\1\1", text)
    return '"' + doubled.replace('"', '""') + '"'


def _for_cmd(text: str) -> str:
    """cmd expands %NAME% even between quotes, but leaves %"NAME"% alone. It has no line break."""
    pieces = re.sub(r"[\r\n]+", " ", text).split("%")
    return "%".join(map(_for_program, pieces))


def _for_powershell(text: str, shell: str) -> str:
    """Version 5 hands quotes and a last backslash on unescaped, and drops an empty word."""
    if shell == "powershell" and (not text or '"' in text or text.endswith("\\")):
        text = _for_program(text)
    return _literal(text)


def _literal(text: str) -> str:
    """PowerShell takes curly apostrophes for straight ones."""
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"
