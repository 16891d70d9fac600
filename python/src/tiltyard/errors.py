"""What can go wrong. An action that fails is not among it: that is a step with an `error`."""


class TiltyardError(Exception):
    """The base of this package's exceptions."""


class Unreachable(TiltyardError):
    """No Tiltyard answered at the address."""


class ServerDidNotStart(TiltyardError):
    """`tiltyard serve` is missing or quit. The message has what it said."""


class ApiError(TiltyardError):
    """The server refused a request."""

    def __init__(self, message: str, status: int, code: str) -> None:
        # All of them, so that it can be pickled back from a worker process.
        super().__init__(message, status, code)
        self.message = message
        self.status = status
        self.code = code

    def __str__(self) -> str:
        return self.message


class BadInput(ApiError):
    """The request is wrong, or too large."""


class Forbidden(ApiError):
    """The token is wrong, or does not open this."""


class NotFound(ApiError):
    """There is no such task, run or attempt."""


class Conflict(ApiError):
    """The attempt has ended, or an earlier task of its chain must come first."""


class Busy(ApiError):
    """Too many attempts are running. Try again when one has ended."""


class Unavailable(ApiError):
    """A browser or a site is not to be had."""


BY_STATUS: dict[int, type[ApiError]] = {
    400: BadInput,
    401: Forbidden,
    403: Forbidden,
    404: NotFound,
    409: Conflict,
    413: BadInput,
    429: Busy,
    503: Unavailable,
}
