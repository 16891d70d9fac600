"""Chromium's own accessibility tree, read over an attempt's CDP address."""

from collections.abc import Iterator
from typing import Any

from playwright.sync_api import Playwright

Named = tuple[str, str]
"""A node's role and name."""


class Reference:
    def __init__(self, playwright: Playwright, cdp_url: str) -> None:
        context = playwright.chromium.connect_over_cdp(cdp_url).contexts[0]
        # Playwright would dismiss a dialog that nothing listens for.
        context.on("dialog", lambda _: None)
        self._session = context.new_cdp_session(context.pages[0])

    def nodes(self) -> list[Named]:
        """All that Chromium does not mark as ignored, in the first tab and its frames."""
        return list(self._nodes_in({}))

    def _nodes_in(self, frame: dict[str, str]) -> Iterator[Named]:
        tree: list[dict[str, Any]] = self._session.send("Accessibility.getFullAXTree", frame)[
            "nodes"
        ]
        for node in tree:
            if node["ignored"]:
                continue
            role = node["role"]["value"]
            yield role, node.get("name", {}).get("value", "")
            if role.startswith("Iframe"):
                element = {"backendNodeId": node["backendDOMNodeId"]}
                described = self._session.send("DOM.describeNode", element)["node"]
                yield from self._nodes_in({"frameId": described["frameId"]})
