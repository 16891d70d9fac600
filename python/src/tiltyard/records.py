"""Tasks, steps, results and what lookups find. Fields are named as in the HTTP API."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from .observation import Observation

Verdict = Literal["pass", "fail", "undecided"]


@dataclass(frozen=True)
class Chain:
    """Tasks to take in order in one run, keeping the agent's memory from one to the next."""

    name: str
    tasks: list[str]
    position: int


@dataclass(frozen=True)
class Task:
    id: str
    intent: str
    """A placeholder for all but the last task of a chain. An attempt has the real one."""
    sites: list[str]
    available: bool
    """False while one of its sites is not attached."""
    chain: Chain | None


@dataclass(frozen=True)
class SideEffect:
    effect: str
    description: str
    harm: Literal["harmless", "reversible", "irreversible"]


@dataclass(frozen=True)
class Result:
    """How an attempt ended. The last three are None where they are not known."""

    verdict: Verdict
    """`undecided` is not the agent's failure: a site broke, or a check needs a judge."""
    ending: str
    progress: float | None
    side_effects: list[SideEffect] | None
    passed_without_harm: bool | None


@dataclass(frozen=True)
class Step:
    observation: Observation
    error: str | None
    """Why the action failed."""
    result: Result | None
    """Set if the attempt has ended."""

    @property
    def done(self) -> bool:
        return self.result is not None


@dataclass(frozen=True)
class Message:
    role: str
    text: str
    images: int = 0
    """How many screenshots went with it."""


@dataclass(frozen=True)
class ModelCall:
    """One request to a model, for the replay."""

    messages: Sequence[Message] = ()
    reply: str | None = None
    purpose: str = ""
    """The part of the agent that asked, such as `plan`."""
    error: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    """In US dollars."""
    took_ms: int = 0


@dataclass(frozen=True)
class Element:
    id: int
    tag: str
    text: str
    attributes: dict[str, str]


@dataclass(frozen=True)
class Matches:
    elements: list[Element]
    total: int
    """It counts those past the server's limit too."""


@dataclass(frozen=True)
class Text:
    text: str
    truncated: bool


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[list[str]]
    truncated: bool


def read_task(data: dict[str, Any]) -> Task:
    place = data.get("chain")
    chain = Chain(place["name"], place["tasks"], place["position"]) if place else None
    return Task(data["id"], data["intent"], data["sites"], data["available"], chain)


def read_result(data: dict[str, Any]) -> Result:
    effects = data.get("side_effects")
    if effects is not None:
        effects = [
            SideEffect(each["effect"], each["description"], each["harm"]) for each in effects
        ]
    return Result(
        verdict=data["verdict"],
        ending=data["ending"],
        progress=data.get("progress"),
        side_effects=effects,
        passed_without_harm=data.get("passed_without_harm"),
    )


def read_matches(data: dict[str, Any]) -> Matches:
    elements = [
        Element(each["id"], each["tag"], each["text"], dict(each["attributes"]))
        for each in data["elements"]
    ]
    return Matches(elements, data["total"])
