"""Writing a report, a map or a card file, with a checksum by which referee knows it again."""

import re
from hashlib import sha256
from pathlib import Path

from referee.core.errors import BadInput
from referee.files.text import read_bytes

_MARKS = rb"^(\xef\xbb\xbf)?[ \t]*(format *=|\[\[event\]\]|# A referee session\. Comments)"


def signed(path: Path, content: bytes) -> bytes:
    """The content, and then a line of comment that holds its checksum."""
    content = content if content.endswith(b"\n") else content + b"\n"
    remark = (
        f"referee replaces this file only while it is unchanged: {sha256(content).hexdigest()[:16]}"
    )
    comment = f"# {remark}" if path.suffix.lower() == ".toml" else f"<!-- {remark} -->"
    return content + f"{comment}\n".encode()


def would_lose_something(path: Path, content: bytes | None) -> bool:
    """Whether a file holds anything but this content, or what referee itself last wrote there."""
    if not path.exists():
        return False
    if not path.is_file():
        raise BadInput(f"{path} is not a file; give the name of a file to write.")
    old = read_bytes(path)
    if _is_session(path, old):
        raise BadInput(f"{path} is a session file and is never overwritten; choose another name.")
    unsigned = old[: old.rfind(b"\n", 0, -1) + 1]
    return old not in (b"", content, signed(path, unsigned))


def _is_session(path: Path, content: bytes) -> bool:
    """Judged by its look, so that a damaged session is spared too."""
    text = content.replace(b"\0", b"")
    empty = path.suffix == ".toml" and not text.strip()
    return not text.startswith(b"<") and (empty or bool(re.search(_MARKS, text, re.MULTILINE)))
