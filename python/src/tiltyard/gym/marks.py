"""`extra_element_properties`: where each element is, and which ones a set of marks labels."""

from typing import Any

from ..observation import DomNode, Node
from .nesting import parent_indexes

Properties = dict[str, dict[str, Any]]

_SMALLEST_MARK_AREA = 20
# BrowserGym marks these though they do nothing, so that a model can point at them.
_ALWAYS_MARKED = ("iframe", "video", "li", "td")
_MARKED_WHOLE = ("a", "button")


def extra_element_properties(nodes: list[Node], dom: list[DomNode]) -> Properties:
    marked = _marked(dom)
    properties = {
        str(element.id): {
            "visibility": element.visibility,
            "bbox": list(element.bounds) if element.bounds else None,
            "clickable": element.clickable,
            "set_of_marks": index in marked,
        }
        for index, element in enumerate(dom)
        if element.tag is not None and element.id is not None
    }
    # A dialog is in no DOM, and a page that does not answer gives none.
    texts = {str(node.id) for node in dom if node.tag is None}
    for node in nodes:
        bid = str(node.id)
        if bid not in properties and bid not in texts:
            properties[bid] = {
                "visibility": float(node.in_viewport),
                "bbox": list(node.bounds) if node.bounds else None,
                "clickable": node.role in ("button", "link") or "clickable" in node.properties,
                "set_of_marks": False,
            }
    return properties


def _marked(dom: list[DomNode]) -> set[int]:
    """The innermost things that can be hit, but no part of a link or a button."""
    parents = parent_indexes(dom)
    marked: set[int] = set()
    for index, node in enumerate(dom):
        area = node.bounds.width * node.bounds.height if node.bounds else 0
        wanted = node.clickable or node.tag in _ALWAYS_MARKED
        if not (wanted and node.exposed and area >= _SMALLEST_MARK_AREA):
            continue
        around = parents[index]
        while around is not None and around not in marked:
            around = parents[around]
        if around is not None:
            if dom[around].tag in _MARKED_WHOLE:
                continue
            marked.remove(around)
        marked.add(index)
    return marked
