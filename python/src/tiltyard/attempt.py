"""One attempt at one task."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from .errors import TiltyardError
from .observation import Observation, read_observation
from .records import Matches, ModelCall, Result, Step, Table, Text, read_matches, read_result

if TYPE_CHECKING:
    from typing_extensions import Self

    from .client import Client


class Attempt:
    """It comes from `Client.attempt`. Leaving its `with` block abandons it if it still runs."""

    def __init__(self, client: "Client", task: str, begun: dict[str, Any]) -> None:
        self._client = client
        self.task = task
        self.id: str = begun["id"]
        self.run: str = begun["run"]
        self.intent: str = begun["intent"]
        self.response_format: str | None = begun.get("response_format")
        """For a WebArena-Verified task: how to write the answer, in words for a prompt."""
        self.cdp_url: str | None = begun.get("cdp_url")
        self.observation: Observation = read_observation(begun["observation"])
        """The latest one."""
        self.result: Result | None = None
        """Set once it is known to have ended."""

    def step(
        self,
        action: str,
        *,
        reasoning: str | None = None,
        tokens: int | None = None,
        cost: float | None = None,
        calls: Sequence[ModelCall] = (),
        unusable: str | None = None,
    ) -> Step:
        """Takes one action, such as `click [12]` or `click('12')`. `cost` is in US dollars.

        With `unusable`, the step is stored with that error and nothing is carried out. It is for
        a model's reply that held no action.
        """
        body = {
            "action": action,
            "reasoning": reasoning,
            "tokens": tokens,
            "cost": cost,
            "calls": [asdict(call) for call in calls] or None,
            "unusable": unusable,
        }
        reply = self._request("POST", "/steps", body)
        self.observation = read_observation(reply["observation"])
        if reply["done"]:
            self.result = read_result(reply)
        return Step(self.observation, reply["error"], self.result)

    def answer(
        self,
        text: str = "",
        *,
        reasoning: str | None = None,
        tokens: int | None = None,
        cost: float | None = None,
        calls: Sequence[ModelCall] = (),
    ) -> Result:
        """Ends the attempt with this answer. `N/A` says that the task cannot be done."""
        action = f"send_msg_to_user({str(text)!r})"
        step = self.step(action, reasoning=reasoning, tokens=tokens, cost=cost, calls=calls)
        if step.result is None:
            raise TiltyardError(f"the answer was not taken: {step.error}")
        return step.result

    def report(
        self, *, reasoning: str | None = None, tokens: int | None = None, cost: float | None = None
    ) -> None:
        """For an attempt that is driven over CDP: these are stored with its next step."""
        self._request(
            "POST", "/reasoning", {"reasoning": reasoning, "tokens": tokens, "cost": cost}
        )

    def observe(self) -> Observation:
        """Looks at the page again. Like the lookups below, it is not a step."""
        self.observation = read_observation(self._request("GET", "/observation"))
        return self.observation

    def query(self, selector: str) -> Matches:
        """The shown elements that match a CSS selector."""
        return read_matches(self._look_up(read="query", selector=selector))

    def text(self, id: int | None = None) -> Text:
        """An element's text, or else the page's."""
        found = self._look_up(read="text", id=id)
        return Text(found["text"], found["truncated"])

    def table(self, id: int | None = None) -> Table:
        """The table that is, holds or lies in an element, or else the page's largest."""
        found = self._look_up(read="table", id=id)
        return Table(found["columns"], found["rows"], found["truncated"])

    def abandon(self) -> Result:
        """Gives up, and the state that is left is scored. An earlier end stands."""
        if self.result is None:
            self.result = read_result(self._request("DELETE", ""))
        return self.result

    def close(self) -> None:
        """Abandons it, unless `run --agent-command` began it: then the program's exit ends it."""
        if self.id != os.environ.get("TILTYARD_ATTEMPT"):
            self.abandon()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, raised: type[BaseException] | None, *_: object) -> None:
        try:
            self.close()
        except TiltyardError:
            # A server that has gone must not hide the exception that is under way.
            if raised is None:
                raise

    def _look_up(self, **lookup: object) -> Any:
        return self._request("POST", "/lookups", lookup)

    def _request(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        return self._client.request(method, f"/v1/attempts/{self.id}{path}", body)
