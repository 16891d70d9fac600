"""What every harness is asked to do."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Action:
    """Click the named control, or type `text` into it."""

    role: str
    name: str
    effect: str  # Text that an up-to-date observation contains afterwards.
    text: str | None = None


def cycle(page: int) -> tuple[Action, ...]:
    return (
        Action("button", "Add", "Added 1 so far"),
        Action("textbox", "Search", "teapot", text="teapot"),
        Action("button", "Load", "Loaded 1 so far"),
        Action("link", "Next page", f"Page {page + 1} of"),
    )


@dataclass(frozen=True)
class Setting:
    """What all contenders of a run share."""

    base_url: str
    chromium: str
    tiltyard: str


class Contender(ABC):
    """A harness. Observations are the text that it would hand to a model."""

    packages: ClassVar[tuple[str, ...]] = ()  # Their versions go into the results.

    @abstractmethod
    def __init__(self, setting: Setting) -> None: ...

    @abstractmethod
    def reset(self, url: str) -> str:
        """Start a clean episode at `url` and return the first observation."""

    @abstractmethod
    def step(self, action: Action, observation: str) -> str:
        """Act on the last observation and return the next one."""

    @abstractmethod
    def observe(self) -> str:
        """Look again without acting. Never timed."""

    def end(self) -> None:  # noqa: B027 - the peers do this in their next reset.
        """End the episode, as an agent's last step would."""

    def phases(self) -> dict[str, float]:
        """The parts of the last step in milliseconds, where the harness tells them. Never timed."""
        return {}

    @abstractmethod
    def close(self) -> None: ...


def element_id(action: Action, observation: str) -> str:
    """Read the id from a line such as `[12] button 'Add'`."""
    found = re.search(rf"\[(\w+)\] {action.role} '{re.escape(action.name)}'", observation)
    if found is None:
        raise LookupError(f"no {action.role} {action.name!r} in the observation")
    return found[1]
