"""Acts through the agent API, on what its observations show."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from tiltyard import Attempt, DomNode, Node, Rect

Point = tuple[float, float]

# For what a page does behind a timer that is longer than a step waits for.
_PAUSE_MS = 100
_MOST_PAUSES = 100


class Stuck(Exception):
    """An action failed, or the page does not show what it should."""


@dataclass(frozen=True)
class Visit:
    """Opens a page. With `operate` it also works a widget there, and counts if that succeeds."""

    name: str
    path: str
    operate: "Callable[[Visitor], None] | None" = None
    compared: bool = True
    """Else it is made without a CDP address, which would give it Chromium's own clipboard."""


class Visitor:
    def __init__(self, attempt: Attempt, look: Callable[[], None]) -> None:
        self.attempt = attempt
        self.look = look
        """Has the two trees compared as they are now."""

    @property
    def nodes(self) -> list[Node]:
        return self.attempt.observation.nodes

    def do(self, verb: str, *arguments: object) -> None:
        """A BrowserGym call, in which a node stands for its id."""
        written = (repr(str(each.id) if isinstance(each, Node) else each) for each in arguments)
        action = f"{verb}({', '.join(written)})"
        if error := self.attempt.step(action).error:
            raise Stuck(f"{action}: {error}")

    def open(self, path: str) -> None:
        self.do("goto", path)
        # The page before may ask whether to leave it.
        if self.all("alertdialog"):
            self.do("accept_dialog")

    def type(self, field: Node, text: str) -> None:
        """With no Enter after it."""
        self.do("type", field, text, False)

    def all(self, role: str, name: str = ".*", after: Node | None = None) -> list[Node]:
        """Both are regular expressions for the whole of it."""
        ids = [node.id for node in self.nodes]
        return [
            node
            for node in self.nodes[ids.index(after.id) + 1 if after else 0 :]
            if re.fullmatch(role, node.role) and re.fullmatch(name, node.name, re.DOTALL)
        ]

    def find(self, role: str, name: str = ".*", after: Node | None = None) -> Node:
        """The first such node, once there is one."""
        self.until(lambda: self.all(role, name, after), f"there is no {role} {name!r}")
        return self.all(role, name, after)[0]

    def until(self, holds: Callable[[], object], complaint: str) -> None:
        for _ in range(_MOST_PAUSES):
            if holds():
                return
            self.do("noop", _PAUSE_MS)
        raise Stuck(complaint)

    def click(self, role: str, name: str = ".*", after: Node | None = None) -> None:
        self.do("click", self.find(role, name, after))

    def icon(self, hint: str, after: Node | None = None) -> Node:
        """The first node with no name whose hint has this word."""
        for node in self.all(".*", "", after):
            if hint in node.properties.get("hint", "").split():
                return node
        raise Stuck(f"no icon has the hint {hint!r}")

    def drawn(self, tag: str) -> list[DomNode]:
        """For what has no line in the tree, such as the parts of a drawing."""
        return [node for node in self.attempt.observation.dom_nodes if node.tag == tag]

    def read(self, pattern: str) -> tuple[str, ...]:
        """The groups of its first match in the names below the root, which are joined by spaces."""

        def search() -> re.Match[str] | None:
            return re.search(pattern, " ".join(node.name for node in self.nodes[1:] if node.name))

        self.until(search, f"the page does not say {pattern!r}")
        match = search()
        assert match
        return match.groups()

    def value(self, role: str, name: str = ".*") -> str:
        return self.find(role, name).properties.get("value", "")

    def expect(self, found: object, wanted: object) -> None:
        if found != wanted:
            raise Stuck(f"expected {wanted!r}, but found {found!r}")

    def drag(self, start: Point, end: Point) -> None:
        self.do("mouse_drag_and_drop", *start, *end)


def spot(box: Rect | None, across: float = 0.5, down: float = 0.5) -> Point:
    """A point in the box, at these shares of its size."""
    if box is None:
        raise Stuck("a node has no bounds")
    return box.x + box.width * across, box.y + box.height * down
