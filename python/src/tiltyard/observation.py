"""What an agent sees of the browser."""

import base64
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Part = Literal["tree", "nodes", "screenshot", "html", "dom_nodes"]


class Rect(NamedTuple):
    """In CSS pixels from the viewport's corner."""

    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Tab:
    title: str
    url: str
    active: bool


@dataclass(frozen=True)
class Node:
    """A line of the accessibility tree. Its descendants are the deeper nodes that follow it."""

    id: int
    depth: int
    role: str
    name: str
    properties: dict[str, str]
    bounds: Rect | None
    in_viewport: bool


@dataclass(frozen=True)
class DomNode:
    """An element, which has a `tag`, or a `text`. A frame's document is the frame's child."""

    depth: int
    id: int | None
    tag: str | None
    text: str | None
    attributes: dict[str, str]
    bounds: Rect | None
    visibility: float
    """The share of its box that is in view."""
    clickable: bool
    exposed: bool
    """A click on its middle would land on it, or inside it."""
    secret: bool
    """It is a password field."""


@dataclass(frozen=True)
class Observation:
    """A part is empty unless the attempt asked for it and the page could give it."""

    url: str
    tabs: list[Tab]
    settled: bool
    """False if the page was still changing at the deadline."""
    tree: str = field(repr=False)
    """A line a node, such as `[12] link 'Next page'`."""
    nodes: list[Node] = field(repr=False)
    screenshot: bytes = field(repr=False)
    """The viewport, as PNG."""
    html: str = field(repr=False)
    dom_nodes: list[DomNode] = field(repr=False)

    def find(self, role: str, name: str = "") -> Node:
        """The first of `nodes` that has this role, and this text in its name."""
        for node in self.nodes:
            if node.role == role and name in node.name:
                return node
        hint = "" if self.nodes else '; is "nodes" among what the attempt observes?'
        raise LookupError(f"{self.url} has no {role} with {name!r} in its name{hint}")


def read_observation(data: dict[str, Any]) -> Observation:
    return Observation(
        url=data["url"],
        tabs=[Tab(tab["title"], tab["url"], tab["active"]) for tab in data["tabs"]],
        settled=data["settled"],
        tree=data.get("tree", ""),
        nodes=[_read_node(node) for node in data.get("nodes", ())],
        screenshot=base64.b64decode(data.get("screenshot", "")),
        html=data.get("html", ""),
        dom_nodes=[_read_dom_node(node) for node in data.get("dom_nodes", ())],
    )


def _read_node(data: dict[str, Any]) -> Node:
    return Node(
        id=data["id"],
        depth=data["depth"],
        role=data["role"],
        name=data["name"],
        properties=dict(data["properties"]),
        bounds=_read_bounds(data),
        in_viewport=data["in_viewport"],
    )


def _read_dom_node(data: dict[str, Any]) -> DomNode:
    return DomNode(
        depth=data["depth"],
        id=data.get("id"),
        tag=data.get("tag"),
        text=data.get("text"),
        attributes=dict(data.get("attributes", ())),
        bounds=_read_bounds(data),
        visibility=data.get("visibility", 0.0),
        clickable=data.get("clickable", False),
        exposed=data.get("exposed", False),
        secret=data.get("secret", False),
    )


def _read_bounds(data: dict[str, Any]) -> Rect | None:
    box = data.get("bounds")
    return Rect(box["x"], box["y"], box["width"], box["height"]) if box else None
