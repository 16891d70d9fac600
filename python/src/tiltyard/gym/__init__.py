"""A Gymnasium environment with BrowserGym's actions and observations.

Importing this registers `tiltyard/task`, which takes `task=ID`, and an id for each official task:
`tiltyard/webarena.N` and `tiltyard/webarena_verified.N`.
"""

from typing import Any

try:
    import gymnasium
    import PIL  # noqa: F401
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(f"{missing}; install this package with its `gym` extra") from missing

from .actions import UnsupportedAction
from .env import TiltyardEnv, UndecidedWarning
from .truncation import ScoreOnTruncation

__all__ = ["ScoreOnTruncation", "TiltyardEnv", "UndecidedWarning", "UnsupportedAction", "register"]

_OFFICIAL_TASKS = 812


def register(id: str, **arguments: Any) -> None:
    """Registers an id with these arguments of `TiltyardEnv`, for a harness that takes only ids."""
    gymnasium.register(
        id,
        entry_point="tiltyard.gym:TiltyardEnv",
        # Observations hold times.
        nondeterministic=True,
        additional_wrappers=(ScoreOnTruncation.wrapper_spec(),),
        kwargs=arguments,
    )


def _register_official(name: str, source: str) -> None:
    for number in range(_OFFICIAL_TASKS):
        register(f"tiltyard/{name}.{number}", task=number, tasks=source)


register("tiltyard/task")
_register_official("webarena", "webarena")
_register_official("webarena_verified", "webarena-verified")
