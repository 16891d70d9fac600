"""The tables of a run: every contender, Tiltyard against its targets, and where its time goes."""

import math
import statistics
from collections.abc import Iterator
from typing import Any

from episode import Episode, Step

Row = dict[str, Any]

# Tiltyard's contender, the peer, the figure, and how many times quicker it must be.
RATIOS = (
    ("chromium", "browsergym", "median_ms", 20),
    ("chromium", "playwright", "median_ms", 2),
    ("webview", "browsergym", "median_ms", 10),
    ("chromium", "browsergym", "reset_ms", 10),
    ("webview", "browsergym", "reset_ms", 10),
    ("chromium", "browsergym", "end_and_reset_ms", None),
    ("webview", "browsergym", "end_and_reset_ms", None),
    ("chromium+screenshot", "browsergym", "median_ms", None),
    ("chromium+screenshot", "playwright", "median_ms", None),
    ("webview+screenshot", "browsergym", "median_ms", None),
)
BACKENDS = ("chromium", "webview")
MOST_RECORDING_PERCENT = 10


def median(values: list[float]) -> int | None:
    return round(statistics.median(values)) if values else None


def p95(values: list[float]) -> int | None:
    """Nearest rank, so the maximum when there are fewer than 20 values."""
    return round(sorted(values)[math.ceil(0.95 * len(values)) - 1]) if values else None


def summarise(episodes: list[Episode]) -> Row:
    """Summarise the episodes of one contender on one page."""
    steps = good_steps(episodes)
    return {
        "page": episodes[0].page,
        "contender": episodes[0].contender,
        "steps": len(steps),
        "median_ms": median([step.ms for step in steps]),
        "p95_ms": p95([step.ms for step in steps]),
        "first_ms": median([e.first_ms for e in episodes if e.first_ms is not None]),
        "reset_ms": median([e.reset_ms for e in episodes if e.reset_ms is not None]),
        "end_and_reset_ms": median([e.end_ms + e.reset_ms for e in episodes if e.reset_ms]),
        "stale": sum(step.stale for step in steps),
        "errors": sum(len(episode.steps) for episode in episodes) - len(steps),
        "chars": median([step.chars for step in steps]),
        "load": round(statistics.mean(episode.load for episode in episodes), 1),
    }


def targets(groups: dict[tuple[str, str], list[Episode]]) -> Iterator[Row]:
    """Those whose contenders took part. `met` is None for a figure that has no target."""
    rows = {key: summarise(episodes) for key, episodes in groups.items()}
    for (page, name), row in rows.items():
        about = {"page": page, "contender": name}
        for ours, peer, figure, least in RATIOS:
            theirs = rows.get((page, peer), {}).get(figure)
            if ours == name and theirs and row[figure]:
                ratio = theirs / row[figure]
                yield about | {
                    "measure": f"{figure.removesuffix('_ms')}, times quicker than {peer}",
                    "value": math.floor(ratio * 10) / 10,
                    "target": least and f"≥ {least}",
                    "met": least and ratio >= least,
                }
        if name.startswith(BACKENDS):
            # Failed steps are in no other figure, and with no steps none could be stale.
            for measure in ("stale", "errors"):
                met = row["steps"] > 0 and row[measure] == 0
                yield about | {"measure": measure, "value": row[measure], "target": "0", "met": met}
        if name in BACKENDS and row["steps"]:
            percent = statistics.median(map(recording_percent, good_steps(groups[page, name])))
            yield about | {
                "measure": "recording and live checks, % added",
                "value": math.ceil(percent * 10) / 10,
                "target": f"≤ {MOST_RECORDING_PERCENT}",
                "met": percent <= MOST_RECORDING_PERCENT,
            }


def profile(groups: dict[tuple[str, str], list[Episode]]) -> Iterator[Row]:
    """The median of each phase, for each action."""
    for (page, name), episodes in groups.items():
        steps = good_steps(episodes) if name in BACKENDS else []
        for action in dict.fromkeys(step.action for step in steps):
            timed = [{"total": it.ms, **it.phases} for it in steps if it.action == action]
            medians = {
                key: round(statistics.median(it[key] for it in timed), 1) for key in timed[0]
            }
            yield {"page": page, "contender": name, "action": action, **medians}


def good_steps(episodes: list[Episode]) -> list[Step]:
    return [step for episode in episodes for step in episode.steps if step.error is None]


def recording_percent(step: Step) -> float:
    added = step.phases["checks"] + step.phases["store"]
    return 100 * added / (step.ms - added)


def table(rows: list[Row]) -> str:
    def cell(value: object) -> str:
        if isinstance(value, bool):
            return "met" if value else "MISSED"
        return "-" if value is None else str(value)

    lines = [list(rows[0]), *([cell(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
