"""`dom_object`: Tiltyard's DOM in the form of Chromium's `DOMSnapshot.captureSnapshot`."""

from collections.abc import Iterable
from typing import Any

from ..observation import DomNode, Rect
from .marks import Properties
from .nesting import parent_indexes

_ELEMENT, _TEXT, _DOCUMENT = 1, 3, 9
_MARKS = ("bid", "browsergym_visibility_ratio", "browsergym_set_of_marks")


def dom_object(dom: list[DomNode], properties: Properties) -> dict[str, Any]:
    strings = _Strings()
    documents = [_Document(strings, None)]
    # Where each node's children go: a document, and an index in it.
    places: list[tuple[_Document, int]] = []
    for node, parent in zip(dom, parent_indexes(dom), strict=True):
        document, parent_index = (documents[0], 0) if parent is None else places[parent]
        if parent is not None and dom[parent].tag in ("iframe", "frame"):
            document.note("contentDocumentIndex", parent_index, len(documents))
            document, parent_index = _Document(strings, dom[parent].bounds), 0
            documents.append(document)
        if node.tag is None:
            index = document.add(parent_index, _TEXT, "#text", node.text or "")
        else:
            index = document.add_element(parent_index, node, _attributes(node, properties))
        places.append((document, index))
    return {"documents": [each.data for each in documents], "strings": list(strings.indexes)}


def _attributes(node: DomNode, properties: Properties) -> list[str]:
    # A page's own `bid` would pass for an element's id.
    attributes = {name: value for name, value in node.attributes.items() if name not in _MARKS}
    if node.id is not None:
        marked = properties[str(node.id)]["set_of_marks"]
        values = (str(node.id), str(node.visibility), "1" if marked else "0")
        attributes.update(zip(_MARKS, values, strict=True))
    return [part for pair in attributes.items() for part in pair]


class _Strings:
    def __init__(self) -> None:
        self.indexes: dict[str, int] = {}

    def index(self, text: str) -> int:
        return self.indexes.setdefault(text, len(self.indexes)) if text else -1


class _Document:
    def __init__(self, strings: _Strings, frame: Rect | None) -> None:
        self._strings = strings
        self._origin = frame or Rect(0, 0, 0, 0)
        columns = "parentIndex nodeType nodeName nodeValue backendNodeId attributes"
        self._nodes: dict[str, Any] = {name: [] for name in columns.split()}
        for name in ("isClickable", "inputChecked", "optionSelected"):
            self._nodes[name] = {"index": []}
        for name in ("contentDocumentIndex", "inputValue", "textValue"):
            self._nodes[name] = {"index": [], "value": []}
        self._layout: dict[str, list[Any]] = {"nodeIndex": [], "bounds": [], "clientRects": []}
        # Bounds are taken from the viewport's corner, as if nothing had scrolled.
        scroll = {"scrollOffsetX": 0, "scrollOffsetY": 0}
        self.data = {"nodes": self._nodes, "layout": self._layout, **scroll}
        self.add(-1, _DOCUMENT, "#document")

    def add(
        self,
        parent: int,
        kind: int,
        name: str,
        value: str = "",
        attributes: Iterable[str] = (),
        id: int | None = None,
    ) -> int:
        row = {
            "parentIndex": parent,
            "nodeType": kind,
            "nodeName": self._strings.index(name),
            "nodeValue": self._strings.index(value),
            "backendNodeId": id or 0,
            "attributes": [self._strings.index(part) for part in attributes],
        }
        for column, cell in row.items():
            self._nodes[column].append(cell)
        return len(self._nodes["nodeType"]) - 1

    def add_element(self, parent: int, node: DomNode, attributes: list[str]) -> int:
        index = self.add(parent, _ELEMENT, str(node.tag).upper(), "", attributes, node.id)
        if node.clickable:
            self.note("isClickable", index)
        if node.tag == "input" and "checked" in node.attributes:
            self.note("inputChecked", index)
        if node.tag == "option" and "selected" in node.attributes:
            self.note("optionSelected", index)
        if node.tag in ("input", "textarea"):
            value = self._strings.index(node.attributes.get("value", ""))
            self.note("inputValue" if node.tag == "input" else "textValue", index, value)
        if node.bounds:
            x, y, width, height = node.bounds
            self._layout["nodeIndex"].append(index)
            self._layout["bounds"].append([x - self._origin.x, y - self._origin.y, width, height])
            self._layout["clientRects"].append([0, 0, width, height])
        return index

    def note(self, column: str, index: int, value: int | None = None) -> None:
        """Adds to a column that lists only the nodes that it applies to."""
        self._nodes[column]["index"].append(index)
        if value is not None:
            self._nodes[column]["value"].append(value)
