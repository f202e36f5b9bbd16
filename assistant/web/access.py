"""Who may use the table: whoever opens the printed address, which has a token, and then their browser, by a cookie."""

import hashlib
import json
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from starlette.requests import HTTPConnection

from assistant.host.files import make_private_folder, stories_folder, write_private

_COOKIE_RECORD = ".cuecard-table"
_PORTS_RECORDED = 8


class Access:
    """The token and the cookie are new at each start.

    The last start's cookie is exchanged for the new one, so that a window that was left open carries on.
    """

    def __init__(self, port: int) -> None:
        self._token, self._cookie = secrets.token_urlsafe(32), secrets.token_urlsafe(32)
        self.url = f"http://127.0.0.1:{port}/?token={self._token}"
        self._last_cookie_digest = _record_cookie(port, _digest(self._cookie))
        self._launch_page: Path | None = None

    def admit(self, connection: HTTPConnection) -> dict[str, str] | None:
        """The headers to add to the response, or None if the request is to be refused."""
        # A browser shares cookies between ports, so each table's has its own name.
        name = f"cuecard-{connection.headers['host'].rpartition(':')[2].strip(']')}"
        cookie = _digest(connection.cookies.get(name, ""))
        if cookie == _digest(self._cookie):
            return {}
        token = _digest(connection.query_params.get("token", ""))
        if token == _digest(self._token) or cookie == self._last_cookie_digest:
            # Not Strict, which a browser withholds from a page that was reached by a link or from the launch page.
            return {"Set-Cookie": f"{name}={self._cookie}; Path=/; HttpOnly; SameSite=Lax"}
        return None

    def launch_page(self) -> str:
        """The URL of a private file that leads to the table. Every user can read a browser's command line."""
        # Ubuntu's browsers are snaps, which can read neither /tmp nor hidden folders.
        folder = Path.home() if (Path.home() / "snap").is_dir() else None
        with tempfile.NamedTemporaryFile("w", dir=folder, prefix="open-cuecard-", suffix=".html", delete=False) as page:
            self._launch_page = Path(page.name)
            page.write(
                f'<!doctype html><title>Cuecard</title><meta http-equiv="refresh" content="0;url={self.url}">'
                f'<a href="{self.url}">Open the table</a>'
            )
        return self._launch_page.as_uri()

    def close(self) -> None:
        if self._launch_page:
            self._launch_page.unlink(missing_ok=True)


def _digest(secret: str) -> str:
    """Secrets are compared by digest, so the time that a comparison takes reveals nothing of them."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _record_cookie(port: int, digest: str) -> str | None:
    """Save a port's new digest and return its last one. The table still works if the folder is read-only."""
    path = stories_folder() / _COOKIE_RECORD
    digests: dict[str, str] = {}
    with suppress(OSError, ValueError, TypeError), path.open("rb") as file:
        # In a shared folder, another user could have put the file there.
        if os.name != "posix" or os.fstat(file.fileno()).st_uid == os.getuid():
            digests = dict(json.load(file))
    last = digests.pop(str(port), None)
    digests[str(port)] = digest
    with suppress(OSError):
        make_private_folder(path.parent)
        write_private(path, json.dumps(dict(list(digests.items())[-_PORTS_RECORDED:])).encode())
    return last
