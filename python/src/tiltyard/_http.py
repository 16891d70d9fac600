"""JSON over HTTP. `http.client` follows no proxy setting and no redirect, so the token goes only
to the address that was given."""

import http.client
import json
from contextlib import closing, suppress
from typing import Any
from urllib.parse import urlsplit

from .errors import BY_STATUS, ApiError, Unreachable


class Connection:
    """It opens a socket for each request, so threads and forked processes can share it."""

    def __init__(self, url: str, token: str, timeout: float | None) -> None:
        self.url = url.strip().rstrip("/")
        self._address = urlsplit(self.url)
        if self._address.scheme != "http" or not self._address.hostname or self._address.path:
            raise ValueError(f"the address must look like http://127.0.0.1:8700, not {url!r}")
        self.token = token.strip()
        if not (self.token.isascii() and self.token.isprintable()):
            raise ValueError("that is not a token; use the one that `tiltyard serve` printed")
        self._timeout = timeout

    def request(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        """Fields of the body that are None are left out."""
        try:
            status, content = self._exchange(method, path, _encode(body))
        except (OSError, http.client.HTTPException) as error:
            raise Unreachable(
                f"Tiltyard did not answer at {self.url} ({error}); check that it is running"
            ) from error
        try:
            reply = json.loads(content)
            if status < 300:
                return reply
            message, code = reply["error"]["message"], reply["error"]["code"]
        except (ValueError, TypeError, KeyError):
            raise Unreachable(
                f"what answers at {self.url} is not Tiltyard's API (status {status})"
            ) from None
        raise BY_STATUS.get(status, ApiError)(message, status, code)

    def _exchange(self, method: str, path: str, body: bytes | None) -> tuple[int, bytes]:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        connection = http.client.HTTPConnection(self._address.netloc, timeout=self._timeout)
        with closing(connection):
            connection.connect()
            # A body that is too large is refused before it has all been sent.
            with suppress(BrokenPipeError, ConnectionResetError):
                connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read()


def _encode(body: dict[str, Any] | None) -> bytes | None:
    if body is None:
        return None
    given = {name: value for name, value in body.items() if value is not None}
    # A model's reply can be cut in the middle of a surrogate pair.
    return json.dumps(given, ensure_ascii=False, allow_nan=False).encode(errors="replace")
