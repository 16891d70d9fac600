"""One contender on one page. It runs as a process of its own, since the peers' Playwright
instances cannot share one."""

import contextlib
import json
import os
import subprocess
import sys
import time
from dataclasses import asdict, dataclass, field
from importlib import metadata

import others
import ours
from contender import Contender, Setting, cycle

CONTENDERS: dict[str, type[Contender]] = {
    "browsergym": others.BrowserGym,
    "browsergym-tuned": others.BrowserGymTuned,
    "webarena": others.WebArena,
    "webarena-sleep0": others.WebArenaNoSleep,
    "playwright": others.PlaywrightFloor,
    "chromium": ours.Tiltyard,
    "chromium+screenshot": ours.TiltyardWithScreenshots,
    "webview": ours.TiltyardWebview,
    "webview+screenshot": ours.TiltyardWebviewWithScreenshots,
}
# How long a late effect gets before its action counts as failed.
GRACE_S = 1.0


@dataclass(frozen=True)
class Job:
    contender: str
    page: str
    setting: Setting
    cycles: int
    seconds: float


@dataclass
class Step:
    action: str
    ms: float
    chars: int
    stale: bool
    error: str | None
    phases: dict[str, float]


@dataclass
class Episode:
    contender: str
    page: str
    load: float
    versions: dict[str, str] = field(default_factory=dict)
    first_ms: float | None = None
    end_ms: float = 0
    reset_ms: float | None = None
    steps: list[Step] = field(default_factory=list)
    error: str | None = None


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0]


def ms_since(start: float) -> float:
    return round((time.perf_counter() - start) * 1000, 1)


def measure(contender: Contender, job: Job, episode: Episode) -> None:
    url = f"{job.setting.base_url}/{job.page}"
    start = time.perf_counter()
    observation = contender.reset(url)
    episode.first_ms = ms_since(start)

    deadline = time.perf_counter() + job.seconds
    for page in range(1, job.cycles + 1):
        for action in cycle(page):
            if action.effect in observation:
                raise RuntimeError(f"{action.effect!r} showed before its action")
            error = None
            start = time.perf_counter()
            try:
                observation = contender.step(action, observation)
            except Exception as caught:  # noqa: BLE001 - a harness's failure is a result.
                observation, error = "", describe(caught)
            ms = ms_since(start)
            shown = action.effect in observation
            stale = not shown and error is None
            phases = {} if error else contender.phases()
            episode.steps.append(Step(action.name, ms, len(observation), stale, error, phases))
            if not shown:
                time.sleep(GRACE_S)
                observation = contender.observe()
                if action.effect not in observation:
                    episode.steps[-1].stale = False
                    episode.steps[-1].error = error or "no effect"
                    raise RuntimeError(f"{action.name} had no effect")
        if time.perf_counter() > deadline:
            break

    # As in a run, this one follows an episode, and has no one-off start-up costs.
    start = time.perf_counter()
    contender.end()
    episode.end_ms = ms_since(start)
    start = time.perf_counter()
    observation = contender.reset(url)
    episode.reset_ms = ms_since(start)
    if "Page 1 of" not in observation:
        raise RuntimeError("the new episode did not show its first page")


def work(job: Job) -> Episode:
    episode = Episode(job.contender, job.page, round(os.getloadavg()[0], 2))
    kind = CONTENDERS[job.contender]
    try:
        episode.versions = {name: metadata.version(name) for name in kind.packages}
        with contextlib.closing(kind(job.setting)) as contender:
            measure(contender, job, episode)
    except Exception as caught:  # noqa: BLE001 - keep the steps measured so far.
        episode.error = describe(caught)
    return episode


def work_apart(job: Job, python: str) -> Episode:
    command = [python, __file__, json.dumps(asdict(job))]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    fields = json.loads(output.splitlines()[-1])
    return Episode(**{**fields, "steps": [Step(**step) for step in fields["steps"]]})


if __name__ == "__main__":
    given = json.loads(sys.argv[1])
    print(json.dumps(asdict(work(Job(**{**given, "setting": Setting(**given["setting"])})))))
