"""A `tiltyard serve` that lives no longer than the Python process that started it."""

import json
import os
import shutil
import subprocess
import tempfile
import weakref
from collections.abc import Sequence

from .errors import ServerDidNotStart

Argument = str | os.PathLike[str]

# It saves running attempts and removes its containers first.
_STOP_PATIENCE_SECONDS = 120


class Server:
    def __init__(self, arguments: Sequence[Argument], program: Argument | None) -> None:
        with tempfile.TemporaryFile() as complaints:
            # The system closes the pipe however this process ends. In a session of its own the
            # server misses Ctrl+C, and still answers while Python unwinds.
            process = subprocess.Popen(
                [find_program(program), "serve", "--json", "--stop-with-stdin", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=complaints,
                start_new_session=True,
            )
            self.stop = weakref.finalize(self, _stop, process, os.getpid())
            assert process.stdout is not None
            try:
                address = json.loads(process.stdout.readline())
                self.url: str = address["url"]
                self.token: str = address["token"]
            except (ValueError, TypeError, KeyError):
                self.stop()
                complaints.seek(0)
                said = complaints.read().decode(errors="replace").strip()
                raise ServerDidNotStart(f"`tiltyard serve` did not start: {said}") from None
            except BaseException:
                self.stop()
                raise


def find_program(program: Argument | None) -> str:
    name = os.fspath(program or os.environ.get("TILTYARD_PROGRAM") or "tiltyard")
    found = shutil.which(name)
    if found is None:
        raise ServerDidNotStart(
            f"there is no program {name!r}; put `tiltyard` on the PATH, or its path in "
            "TILTYARD_PROGRAM"
        )
    return found


def _stop(process: "subprocess.Popen[bytes]", owner: int) -> None:
    if os.getpid() != owner:
        return
    with process:
        # Closing the pipe is not enough while a forked worker holds it too.
        process.terminate()
        try:
            process.wait(_STOP_PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
