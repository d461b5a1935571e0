"""Reading and writing files, so that each is always either the old one or the new one, whole.

Windows cannot replace a file while any program has it open, nor open one that is being replaced.
An editor, a virus scanner, a sync client and our own `watch` all hold a file for a moment.

Windows ignores the mode that they are made with, so there they are as private as their folder.
"""

import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import webencodings

from referee.core.errors import BadInput
from referee.core.shapes import mismatch_in

T = TypeVar("T")

OPEN_FILES_BLOCK = os.name == "nt"
PATIENCE_SECONDS = 4.0


def patiently(action: Callable[[], T]) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return action()
        except PermissionError as error:
            if not OPEN_FILES_BLOCK:
                raise
            if time.monotonic() > deadline:
                reason = "another program has it open, or you may not use it"
                raise PermissionError(error.errno, reason, error.filename) from error
        time.sleep(0.02)


MAX_BYTES = 20_000_000


def read_bytes(path: Path) -> bytes:
    try:
        found = patiently(path.stat)
        if not stat.S_ISREG(found.st_mode):
            raise BadInput(f"{path} is not a file; give the path of a file.")
        if found.st_size > MAX_BYTES:
            raise BadInput(f"{path} is over the limit of 20 MB; use a smaller file.")
        return patiently(path.read_bytes)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def decode(
    raw: bytes,
    source: object,
    encoding: str = "utf-8",
    advice: str = "Save it as UTF-8.",
    errors: str = "strict",
) -> str:
    """The text of a file: in `encoding`, unless its byte-order mark says otherwise."""
    try:
        text: str = webencodings.decode(raw, encoding, errors=errors)[0]
    except LookupError:
        raise BadInput(
            f"The encoding {encoding!r} cannot be read. Save {source} as UTF-8, "
            "or name an encoding that browsers know, such as windows-1252."
        ) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{source}, line {line}: not {error.encoding} text. {advice}") from None
    return text


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


_QUEUE_SECONDS = 60


def beside(path: Path, ending: str) -> Path:
    real = Path(os.path.realpath(path))
    return real.with_name(f".{real.name}.{ending}")


def _unwritable(path: Path, reason: object) -> BadInput:
    return BadInput(f"Cannot write {path}: {reason}. Nothing was changed; fix that and try again.")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Queue behind other writers. The lock is a sidecar, since the file itself is replaced."""
    from filelock import FileLock, Timeout

    sidecar = beside(path, "lock")
    if not sidecar.parent.is_dir():
        raise _unwritable(path, "there is no such folder")
    try:
        lock = FileLock(sidecar).acquire(timeout=_QUEUE_SECONDS, poll_interval=0.01)
    except Timeout:
        raise _unwritable(path, "another referee has held it for a minute") from None
    except OSError as error:
        raise _unwritable(path, error.strerror) from None
    with lock:
        yield


def _sync(descriptor: int) -> None:
    """On macOS, fsync leaves the data in the drive's cache and F_FULLFSYNC does not."""
    if sys.platform != "win32":
        import fcntl

        if hasattr(fcntl, "F_FULLFSYNC"):
            with suppress(OSError):  # some network drives lack it
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
                return
    os.fsync(descriptor)


def require_writable(path: Path) -> None:
    """Replacing a file would get past a read-only mark, which somebody set on purpose."""
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise _unwritable(path, "it is read-only")


def replace(path: Path, content: bytes, like: Path | None = None, mode: int = 0o666) -> None:
    """Put `content` on disk at `path`, keeping its links.

    It has the owner and permissions of the old file, or of `like`. With neither, it has `mode`.
    """
    real, model = Path(os.path.realpath(path)), like or path
    draft = beside(path, "tmp")
    try:
        require_writable(path)
        old = model.stat() if model.exists() else None
        mode = stat.S_IMODE(old.st_mode) if old else mode
        patiently(lambda: draft.unlink(missing_ok=True))
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if old:
                with suppress(OSError, AttributeError):  # only root may give a file away
                    os.chown(draft, old.st_uid, old.st_gid)
                draft.chmod(mode)  # the umask may have narrowed it
            file.write(content)
            file.flush()
            _sync(file.fileno())
        patiently(lambda: draft.replace(real))
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise _unwritable(path, error.strerror) from None
    with suppress(OSError):  # Windows cannot open a folder
        folder = os.open(real.parent, os.O_RDONLY)
        try:
            _sync(folder)
        finally:
            os.close(folder)


def require_unused(path: Path) -> None:
    if os.path.lexists(path):
        raise BadInput(f"{path} already exists and is never overwritten; choose another name.")


def create(path: Path, content: bytes, source: Path | None = None) -> None:
    """Make a new session file. It holds secrets, so it is private, or else as its `source` is."""
    require_unused(path)
    with locked(path):
        require_unused(path)
        replace(path, content, source, 0o600)


class PrivateFile:
    def __init__(self, session: Path, ending: str, shape: Any) -> None:
        self.path = beside(session, ending)
        self._shape = shape

    def read(self) -> Any:
        """Its content, or None if it is missing or damaged: nothing in it is irreplaceable."""
        import json  # a calculator call never pays for this import

        with suppress(BadInput, ValueError, RecursionError):
            content = json.loads(read_bytes(self.path))
            if not mismatch_in(content, self._shape):
                return content
        return None

    def write(self, content: object) -> None:
        """Replace it whole. The caller holds the session's lock."""
        import json

        draft = self.path.with_name(f"{self.path.name}.tmp")
        try:
            draft.unlink(missing_ok=True)
            draft.touch(0o600, exist_ok=False)
            draft.write_bytes(json.dumps(content).encode())
            patiently(lambda: draft.replace(self.path))
        except OSError as error:
            raise BadInput(f"Cannot write {self.path}: {error.strerror}.") from None


def stamp(path: Path) -> object:
    """Something that differs whenever the file has been written, or None if it is missing."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns, found.st_size
