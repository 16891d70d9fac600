"""Runs a suite on a Ray cluster, and collects one database."""

import ctypes
import io
import json
import signal
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ray  # type: ignore[import-not-found, unused-ignore]

from ._server import Argument, find_program
from .errors import TiltyardError

__all__ = ["ClusterRun", "RunIncomplete", "run_suite"]

_MARKER = "cluster-run.json"
# What a data folder has for its user to write, and its nodes therefore need.
_BELONGINGS = ("settings.toml", "packs", "tasks", "uploads")
_SET_HERE = ("--data", "--shard", "--resume", "--repeats", "--jobs", "-j", "--plan", "--watch")
_PR_SET_PDEATHSIG = 1

Line = dict[str, Any]


@dataclass(frozen=True)
class ClusterRun:
    id: str
    data: Path
    attempts: list[Line]
    """Those that this call made, as `tiltyard run --json` prints them."""


class RunIncomplete(TiltyardError):
    """Attempts are missing. All that was done is in the data folder; the same call goes on."""

    def __init__(self, message: str, run: ClusterRun) -> None:
        super().__init__(message, run)
        self.run = run

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True)
class _Shard:
    attempts: list[Line]
    results: bytes | None
    failure: str | None


def run_suite(
    *flags: Argument,
    data: Argument,
    shards: int,
    jobs: int = 1,
    repeats: int = 1,
    program: Argument | None = None,
    options: Mapping[str, Any] | None = None,
) -> ClusterRun:
    """Does `tiltyard run FLAGS` in `shards` Ray tasks of `jobs` attempts at once each.

    `data` is a data folder for this run alone. If it has the run already, only what that lacks is
    attempted. `options` are Ray's, for each task. Without `ray.init`, the running cluster is used.
    """
    words = [str(flag) for flag in flags]
    for word in words:
        if word.split("=")[0] in _SET_HERE:
            raise ValueError(f"run_suite sets {word!r} itself; see its keyword arguments")
    if min(shards, jobs, repeats) < 1:
        raise ValueError("shards, jobs and repeats must be 1 or more")
    if not ray.is_initialized():
        ray.init(address="auto")

    folder = Path(data).absolute()
    run = ClusterRun(_planned(program, folder, words, repeats), folder, [])
    parcel = ray.put(_parcel(program, folder))
    remote = ray.remote(_run_shard).options(
        **{"num_cpus": jobs, "max_retries": 3, **(options or {})}
    )
    command = ["run", *words, f"--resume={run.id}", f"--jobs={jobs}"]
    waiting = {
        remote.remote(program, parcel, [*command, f"--shard={index}/{shards}"]): index
        for index in range(shards)
    }
    failures = {}
    try:
        while waiting:
            [ended], _ = ray.wait(list(waiting))
            index = waiting.pop(ended)
            shard = _outcome(ended)
            if shard.results is not None:
                _merge(program, folder, shard.results)
            run.attempts.extend(shard.attempts)
            if shard.failure is not None:
                failures[index] = shard.failure
    finally:
        for task in waiting:
            ray.cancel(task)
    if failures:
        index, cause = min(failures.items())
        raise RunIncomplete(
            f"{len(failures)} of {shards} shards failed; shard {index}: {cause}", run
        )
    # A shard leaves out the tasks whose sites its node lacks, and still ends well.
    if owed := _unattempted(folder / "tiltyard.db", run.id):
        raise RunIncomplete(
            f"{len(owed)} attempts were not made, the first at `{owed[0]}`; "
            "does every node have its sites?",
            run,
        )
    return run


def _planned(program: Argument | None, folder: Path, flags: list[str], repeats: int) -> str:
    """The id of the folder's run. Its slots are written first, so a lost shard stays owed."""
    marker = folder / _MARKER
    if marker.exists():
        known = json.loads(marker.read_text())
        if known["repeats"] != repeats:
            raise ValueError(f"the run in {folder} was begun with repeats={known['repeats']}")
        return str(known["run"])
    if _has_results(folder / "tiltyard.db"):
        raise ValueError(
            f"{folder} has other results, which would be sent to every node; give the run a "
            "folder of its own, and `tiltyard merge` that afterwards"
        )
    [plan] = _lines(program, folder, ["run", *flags, f"--repeats={repeats}", "--plan"])
    marker.write_text(json.dumps({"run": plan["run"], "repeats": repeats}))
    return str(plan["run"])


def _has_results(database: Path) -> bool:
    if not database.exists():
        return False
    with _reading(database) as connection:
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        return any(
            connection.execute(f"SELECT 1 FROM {table}").fetchone()
            for table in tables & {"attempts", "participants", "imports"}
        )


def _unattempted(database: Path, run: str) -> list[str]:
    with _reading(database) as connection:
        slots = connection.execute(
            "SELECT task_id FROM slots WHERE run_id = ? AND NOT EXISTS (SELECT 1 FROM attempts "
            "WHERE (run_id, task_id, repeat) = (slots.run_id, slots.task_id, slots.repeat)) "
            "ORDER BY position",
            [run],
        )
        return [task for (task,) in slots]


def _reading(database: Path) -> "closing[sqlite3.Connection]":
    return closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True))


def _parcel(program: Argument | None, folder: Path) -> tuple[bytes, bytes]:
    belongings = io.BytesIO()
    with tarfile.open(fileobj=belongings, mode="w", dereference=True) as archive:
        for name in _BELONGINGS:
            if (folder / name).exists():
                archive.add(folder / name, name)
    return belongings.getvalue(), _export(program, folder)


def _run_shard(program: Argument | None, parcel: tuple[bytes, bytes], command: list[str]) -> _Shard:
    """On a node. One that dies gives nothing back, so its retry cannot count a task twice."""
    with tempfile.TemporaryDirectory(prefix="tiltyard-shard-") as scratch:
        folder, (belongings, so_far) = Path(scratch), parcel
        with tarfile.open(fileobj=io.BytesIO(belongings)) as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(folder)
        _merge(program, folder, so_far)
        ran = _call(program, folder, command)
        failure = _last_words(ran) if ran.returncode else None
        return _Shard(_parsed(ran), _export(program, folder), failure)


def _outcome(task: Any) -> _Shard:
    try:
        shard: _Shard = ray.get(task)
    except ray.exceptions.RayError as error:
        return _Shard([], None, str(getattr(error, "cause", error)))
    return shard


def _export(program: Argument | None, folder: Path) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "results.zip")
        _lines(program, folder, ["export", "results", f"--out={file}"])
        return file.read_bytes()


def _merge(program: Argument | None, folder: Path, results: bytes) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "results.zip")
        file.write_bytes(results)
        _lines(program, folder, ["merge", str(file)])


def _lines(program: Argument | None, folder: Path, command: Sequence[str]) -> list[Line]:
    ran = _call(program, folder, command)
    if ran.returncode:
        raise TiltyardError(f"`tiltyard {command[0]}` failed: {_last_words(ran)}")
    return _parsed(ran)


def _call(
    program: Argument | None, folder: Path, command: Sequence[str]
) -> "subprocess.CompletedProcess[str]":
    # Looked up here, since a forked child of a threaded process may do next to nothing.
    prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
    return subprocess.run(
        [find_program(program), "--json", f"--data={folder}", *command],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
        # A killed worker must not leave a run, and its browser, behind.
        preexec_fn=prctl and (lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)),
    )


def _parsed(ran: "subprocess.CompletedProcess[str]") -> list[Line]:
    # A kill can cut the last line short.
    return [json.loads(line) for line in ran.stdout.split("\n")[:-1]]


def _last_words(ran: "subprocess.CompletedProcess[str]") -> str:
    _, found, rest = ran.stderr.rpartition("error: ")
    return rest.strip() if found else f"it ended with code {ran.returncode}"
