"""BrowserGym's constructor arguments that Tiltyard has no use for."""

import warnings
from typing import Any

_SETTLES = "each step waits until the page has settled"
_SERVERS = "the server sets the browser up, the same for people and agents"

# A name, the value that asks for nothing, and why another cannot be had.
_IGNORED: dict[str, tuple[Any, str]] = {
    "slow_mo": (None, _SETTLES),
    "timeout": (None, _SETTLES),
    "pre_observation_delay": (0.5, _SETTLES),
    "tags_to_mark": ("all", "every element that can be drawn has a bid"),
    "record_video_dir": (None, "each step's screenshot is in Tiltyard's replay"),
    "locale": (None, _SERVERS),
    "timezone_id": (None, _SERVERS),
    "resizeable_window": (False, _SERVERS),
    "pw_chromium_kwargs": ({}, _SERVERS),
    "pw_context_kwargs": ({}, _SERVERS),
}
_REFUSED: dict[str, tuple[Any, str]] = {
    "wait_for_user_message": (False, "nobody answers in the chat, and a message ends the attempt"),
    "terminate_on_infeasible": (True, "`report_infeasible` always ends the attempt"),
    "use_raw_page_output": (False, "for Playwright's `page`, use `Client.attempt(cdp=True)`"),
}


def check_unused(arguments: dict[str, Any]) -> None:
    """Refuses those that an agent could depend on, and warns of the rest."""
    for name, value in arguments.items():
        if name not in _IGNORED and name not in _REFUSED:
            raise TypeError(f"TiltyardEnv has no argument `{name}`")
        neutral, why = _IGNORED.get(name) or _REFUSED[name]
        if value is None or value == neutral:
            continue
        if name in _REFUSED:
            raise ValueError(f"`{name}={value!r}` is not supported: {why}")
        warn_ignored(name, why)


def warn_ignored(name: str, why: str) -> None:
    warnings.warn(f"`{name}` is ignored: {why}", stacklevel=3)
