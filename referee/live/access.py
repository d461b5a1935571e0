"""A served session's links, in a hidden file that outlives the server."""

import secrets
from typing import Annotated, TypedDict

from msgspec import Meta

from referee.files.disk import PrivateFile
from referee.session.store import Session

CODE_LENGTH = 6
_CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
"""No vowels, so that a code spells nothing, and no letter that looks like a digit."""
TOKEN = r"[A-Za-z0-9_-]{32}"

Code = Annotated[str, Meta(pattern=f"^[A-Z]{{{CODE_LENGTH}}}$")]


class Access(TypedDict):
    secret: Annotated[str, Meta(pattern=f"^{TOKEN}$")]
    code: Code
    hall_code: Code
    """The code of the screen that shows every session, when this one is the first."""


def new_token() -> str:
    return secrets.token_urlsafe(24)


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(CODE_LENGTH))


def _new_access() -> Access:
    return Access(secret=new_token(), code=_new_code(), hall_code=_new_code())


class AccessFile:
    def __init__(self, session: Session) -> None:
        self._file = PrivateFile(session.path, "access", Access)
        with session.writing():
            self.now: Access = self._file.read() or _new_access()
            """It is replaced and never changed, so any thread may read it."""
            self._file.write(self.now)

    def stamp(self) -> object:
        return self._file.stamp()

    def refresh(self) -> None:
        """Take in links that another server has issued. If the file has gone, these still hold."""
        self.now = self._file.read() or self.now

    def renew(self) -> None:
        """Replace every link. The caller holds the session."""
        access = _new_access()
        self._file.write(access)
        self.now = access
