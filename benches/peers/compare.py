"""Measure what a step costs in Tiltyard and in its peers, side by side on the same pages."""

import argparse
import contextlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict

import pages
from contender import Setting
from episode import CONTENDERS, Episode, Job, work_apart
from results import profile, summarise, table, targets

# WebArena's own harness takes over a minute a step on the large page.
BY_REQUEST = ("browsergym-tuned", "webarena", "webarena-sleep0")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("expected 1 or more")
    return int(text)


def program(text: str) -> str:
    found = shutil.which(text)
    if not found:
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return os.path.abspath(found)


def parse_args() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench peers", description=__doc__)
    add = parser.add_argument
    add("--json", action="store_true", help="print the tables and every sample as JSON")
    add("--only", action="append", choices=CONTENDERS, help="contender; repeatable")
    add("--page", action="append", choices=pages.PAGES, help="page; repeatable")
    add("--rounds", type=positive, default=3, help="episodes per contender and page (3)")
    add("--cycles", type=positive, default=5, help="most cycles per episode (5)")
    add("--seconds", type=float, default=10, help="start no further cycle after this long (10)")
    add("--chromium", type=program, required=True, help="the browser of every contender")
    add("--tiltyard", type=program, required=True, help="Tiltyard's program")
    add("--floor-python", type=program, required=True, help="a Python with a recent Playwright")
    return parser.parse_args()


@contextlib.contextmanager
def own_server() -> Iterator[str]:
    with subprocess.Popen(
        [sys.executable, pages.__file__], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout is not None
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def run(args: argparse.Namespace, setting: Setting) -> Iterator[Episode]:
    """Interleave the contenders, moving the order on by one each round."""
    names = args.only or [name for name in CONTENDERS if name not in BY_REQUEST]
    for turn in range(args.rounds):
        first = turn % len(names)
        for page in args.page or pages.PAGES:
            for name in names[first:] + names[:first]:
                python = args.floor_python if name == "playwright" else sys.executable
                episode = work_apart(Job(name, page, setting, args.cycles, args.seconds), python)
                outcome = episode.error or f"median {summarise([episode])['median_ms']} ms"
                print(f"round {turn + 1}, {page}, {name}: {outcome}", file=sys.stderr)
                yield episode


def main() -> int:
    args = parse_args()
    with own_server() as base_url:
        episodes = list(run(args, Setting(base_url, args.chromium, args.tiltyard)))
    groups: dict[tuple[str, str], list[Episode]] = {}
    for episode in episodes:
        groups.setdefault((episode.page, episode.contender), []).append(episode)
    tables = {
        "summary": [summarise(group) for group in groups.values()],
        "profile": list(profile(groups)),
        "targets": list(targets(groups)),
    }

    browser = subprocess.check_output([args.chromium, "--version"], text=True)
    if args.json:
        about = {"browser": browser.strip(), "cpus": os.cpu_count()}
        print(json.dumps({**about, **tables, "episodes": list(map(asdict, episodes))}, indent=2))
    else:
        print(f"{browser.strip()}, {os.cpu_count()} CPUs")
        for rows in filter(None, tables.values()):
            print(f"\n{table(rows)}")
    missed = any(row["met"] is False for row in tables["targets"])
    return 1 if missed or any(episode.error for episode in episodes) else 0


if __name__ == "__main__":
    sys.exit(main())
