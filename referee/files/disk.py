"""Writing a file so that it is always either the old one or the new one, whole."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from referee.core.errors import BadInput
from referee.files.sharing import patiently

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
    lock = FileLock(sidecar)
    try:
        lock.acquire(timeout=_QUEUE_SECONDS, poll_interval=0.01)
    except Timeout:
        raise _unwritable(path, "another referee has held it for a minute") from None
    except OSError as error:
        raise _unwritable(path, error.strerror) from None
    try:
        yield
    finally:
        lock.release()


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


def replace(path: Path, content: bytes) -> None:
    """Put `content` on disk at `path`, keeping its links and permissions."""
    write_like(path, content, path)


def write_like(path: Path, content: bytes, model: Path, mode: int = 0o666) -> None:
    """As `replace`, with the owner and permissions of `model` from the first moment.

    `mode` is for when there is no such file.
    """
    real = Path(os.path.realpath(path))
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
        write_like(path, content, source or path, 0o600)
