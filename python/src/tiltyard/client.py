"""The way to a Tiltyard: one that is running, or one that is started here."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ._http import Connection
from ._server import Argument, Server
from .attempt import Attempt
from .errors import TiltyardError
from .observation import Part
from .records import Task, read_task

if TYPE_CHECKING:
    from typing_extensions import Self

Settings = Mapping[str, str | int | float | bool | None]

# An attempt may wait five minutes for an attached site, and its last step waits for the judge.
_TIMEOUT_SECONDS = 900.0


class Client:
    """It comes from `connect` or `serve`, and threads may share it."""

    def __init__(self, connection: Connection, server: Server | None = None) -> None:
        self._connection = connection
        self._server = server
        self.url = connection.url
        self.token = connection.token

    def tasks(self) -> list[Task]:
        """The server's tasks, or its study's."""
        return [read_task(task) for task in self.request("GET", "/v1/tasks")]

    def begin_run(self, actor: str) -> str:
        """The id of a new run, which keeps one evaluation apart from the actor's earlier ones."""
        return str(self.request("POST", "/v1/runs", {"actor": actor})["id"])

    def attempt(
        self,
        task: Task | str | int | None = None,
        *,
        actor: str | None = None,
        run: str | None = None,
        observe: Iterable[Part] = ("tree", "nodes"),
        settings: Settings | None = None,
        watch: bool = False,
        cdp: bool = False,
    ) -> Attempt:
        """Begins an attempt on a fresh site, or joins the one that `run --agent-command` began.

        `task` is TILTYARD_TASK by default. Without `run`, the attempt joins its actor's open run.
        `settings`, such as the model, are stored and shown with it. `watch` shows it in the app's
        window, and `cdp` gives it a `cdp_url`.
        """
        if task is None:
            task = _variable("TILTYARD_TASK", "name a task")
        task = task.id if isinstance(task, Task) else str(task)
        body = {
            "task": task,
            "actor": actor,
            "run": run,
            "observe": [observe] if isinstance(observe, str) else list(observe),
            "way": "python",
            "settings": dict(settings) if settings else None,
            "watch": watch or None,
            "cdp": cdp or None,
        }
        return Attempt(self, task, self.request("POST", "/v1/attempts", body))

    def request(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        """Any route of the agent API, as JSON."""
        return self._connection.request(method, path, body)

    def close(self) -> None:
        """Stops the server if `serve` started it. Attempts that still run are then undecided."""
        if self._server:
            self._server.stop()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[type["Client"], tuple[Connection]]:
        # A copy, such as Gymnasium makes of its arguments, does not own the server.
        return Client, (self._connection,)

    def __repr__(self) -> str:
        return f"<tiltyard.Client of {self.url}>"


def connect(
    url: str | None = None, token: str | None = None, *, timeout: float | None = _TIMEOUT_SECONDS
) -> Client:
    """A client of a running Tiltyard. The defaults are TILTYARD_URL and TILTYARD_TOKEN."""
    hint = "give the address and token that `tiltyard serve` printed, or use `tiltyard.serve()`"
    url = url or _variable("TILTYARD_URL", hint)
    token = token or _variable("TILTYARD_TOKEN", hint)
    return Client(Connection(url, token, timeout))


def serve(
    *arguments: Argument,
    program: Argument | None = None,
    timeout: float | None = _TIMEOUT_SECONDS,
) -> Client:
    """Starts `tiltyard serve` with these flags, such as `"--study", "Pilot"`.

    It stops when the client is closed or collected, or when this process ends in any way.
    `program` is TILTYARD_PROGRAM by default, or else `tiltyard` on the PATH.
    """
    server = Server(arguments, program)
    return Client(Connection(server.url, server.token, timeout), server)


def _variable(name: str, hint: str) -> str:
    value = os.environ.get(name)
    if not value:
        raise TiltyardError(f"{name} is not set; {hint}")
    return value
