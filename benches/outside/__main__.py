"""Drives pages that were not written for Tiltyard, on both backends, and exits with 1 on a miss.

It compares the tree with Chromium's own, and works each kind of widget through the agent API.
"""

import argparse
import os
import re
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path

import mediawiki
import miniwob_site
import miniwob_tasks
import picture
import tiltyard
import wordpress
from comparison import Comparison
from playwright.sync_api import sync_playwright
from tour import Looks, Tour
from visitor import Visit

HERE = Path(__file__).resolve().parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", HERE.parents[1] / "target"))
SITES = ("miniwob", "mediawiki", "wordpress")
BACKENDS = ("chromium", "webview")
LEAST_SHARE = 0.98


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", action="append", choices=SITES, help="all by default")
    parser.add_argument("--only", default="", help="a regular expression for the visits' names")
    arguments = parser.parse_args()

    pages = miniwob_site.install(TARGET / "miniwob")
    visits = {
        "miniwob": miniwob_tasks.visits(miniwob_site.task_paths(pages)),
        "mediawiki": mediawiki.VISITS,
        "wordpress": wordpress.VISITS,
    }
    met = True
    with miniwob_site.served(pages) as address:
        for site in arguments.site or SITES:
            chosen = [visit for visit in visits[site] if re.search(arguments.only, visit.name)]
            if not chosen:
                continue
            flags = [f"--site=miniwob={address}"] if site == "miniwob" else []
            try:
                met &= measure(site, chosen, flags)
            except tiltyard.TiltyardError as error:
                print(f"{site}: not measured: {error}  {outcome(False)}", flush=True)
                met = False
    return 0 if met else 1


def measure(site: str, visits: list[Visit], flags: list[str]) -> bool:
    with ThreadPoolExecutor() as threads:
        tours = list(threads.map(lambda backend: tour_on(backend, site, visits, flags), BACKENDS))
    met = True
    for backend, tour in zip(BACKENDS, tours, strict=True):
        met &= report_tree(f"{site}, {backend}", tours[0].chromium_trees, tour.trees)
        met &= report_widgets(f"{site}, {backend}", visits, tour.failures)
    return met


def tour_on(backend: str, site: str, visits: list[Visit], flags: list[str]) -> Tour:
    # MiniWoB++ has drawings, whose parts are not in the tree, and a clock that never rests. The
    # applications go on building their widgets after they have loaded.
    tour = Tour(("nodes", "dom_nodes"), 0) if site == "miniwob" else Tour(("nodes",), 400)
    with tempfile.TemporaryDirectory() as data:
        shutil.copytree(HERE / "packs", Path(data, "packs"))
        picture.write(Path(data, "uploads"))
        flags = [*flags, f"--data={data}", f"--tasks={HERE / 'tasks' / site}.toml"]
        with tiltyard.serve(*flags, f"--browser={backend}", "--limits=none", "--pool=0") as client:
            task = client.tasks()[0].id
            if backend != "chromium":
                tour.make(client, task, visits, None)
                return tour
            with sync_playwright() as playwright:
                tour.make(client, task, (each for each in visits if each.compared), playwright)
            tour.make(client, task, (each for each in visits if not each.compared), None)
    return tour


def report_tree(title: str, chromium: Looks, trees: Looks) -> bool:
    comparison = Comparison()
    for visit, looks in chromium.items():
        # A look that this backend never came to is missed as a whole.
        for own, found in zip_longest(looks, trees[visit], fillvalue=()):
            comparison.add(visit, own, found)
    present, wanted = comparison.totals()
    distinct_present, distinct = comparison.distinct_totals()
    met = wanted > 0 and present >= LEAST_SHARE * wanted
    print(
        f"{title}: {share(present, wanted)} of Chromium's interactive nodes in {len(chromium)} "
        f"visits; {share(distinct_present, distinct)} of the distinct ones"
        f"  ≥ {LEAST_SHARE:.0%}: {outcome(met)}"
    )
    for line in comparison.misses():
        print(line)
    return met


def report_widgets(title: str, visits: list[Visit], failures: dict[str, str]) -> bool:
    operated = [visit.name for visit in visits if visit.operate]
    done = sum(name not in failures for name in operated)
    print(f"{title}: {done} of {len(operated)} widget tasks done  all: {outcome(not failures)}")
    for name, cause in failures.items():
        print(f"     {name}: {cause}")
    sys.stdout.flush()
    return not failures


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / (whole or 1):.2%})"


def outcome(met: bool) -> str:
    return "met" if met else "MISSED"


if __name__ == "__main__":
    sys.exit(main())
