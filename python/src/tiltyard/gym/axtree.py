"""`axtree_object`: Tiltyard's tree in the form of Chromium's `Accessibility.getFullAXTree`."""

from typing import Any

from ..observation import DomNode, Node
from .nesting import parent_indexes

AxNode = dict[str, Any]

_TRISTATES = ("checked", "pressed")


def axtree_object(nodes: list[Node], dom: list[DomNode]) -> dict[str, Any]:
    tree = _Tree()
    # A dialog stands before the page, and BrowserGym's helpers start from the first node alone.
    tops = sum(node.depth == 0 for node in nodes)
    top = None if tops == 1 else tree.add(None, "generic", "")
    holders = _text_holders(dom)
    made: list[AxNode] = []
    for node, parent_index in zip(nodes, parent_indexes(nodes), strict=True):
        parent = top if parent_index is None else made[parent_index]
        if node.role != "StaticText":
            made.append(_add_element(tree, parent, node))
            continue
        # Text has no bid in BrowserGym, and counts as visible if its parent is. The tree leaves
        # plain containers out, so that parent is put back.
        holder = holders.get(node.id, node.id)
        if parent_index is None or nodes[parent_index].id != holder:
            parent = tree.add(parent, "generic", "", bid=holder)
        made.append(tree.add(parent, node.role, node.name))
    return {"nodes": tree.nodes}


def focused_bid(nodes: list[Node]) -> str:
    focused = (
        node for node in nodes if node.role != "RootWebArea" and "focused" in node.properties
    )
    return next((str(node.id) for node in focused), "")


class _Tree:
    def __init__(self) -> None:
        self.nodes: list[AxNode] = []

    def add(self, parent: AxNode | None, role: str, name: str, bid: int | None = None) -> AxNode:
        node: AxNode = {
            "nodeId": str(len(self.nodes) + 1),
            "ignored": False,
            "role": {"type": "role", "value": role},
            "name": {"type": "computedString", "value": name},
            "properties": [],
            "childIds": [],
        }
        if bid is not None:
            node["browsergym_id"] = str(bid)
        if parent is not None:
            node["parentId"] = parent["nodeId"]
            parent["childIds"].append(node["nodeId"])
        self.nodes.append(node)
        return node


def _add_element(tree: _Tree, parent: AxNode | None, node: Node) -> AxNode:
    properties = dict(node.properties)
    value = properties.pop("value", None)
    # `extra_element_properties` says it too, but a generic node with no property is not printed.
    if node.role != "generic":
        properties.pop("clickable", None)
    # Nor is its name then, or text that repeats that.
    name_is_text = node.role == "generic" and not properties and node.name
    bid = None if node.role == "RootWebArea" else node.id
    made = tree.add(parent, node.role, "" if name_is_text else node.name, bid)
    if name_is_text:
        tree.add(made, "StaticText", node.name)
    if value is not None:
        made["value"] = {"type": "string", "value": value}
    made["properties"] = [{"name": key, "value": _typed(key, it)} for key, it in properties.items()]
    return made


def _typed(key: str, value: str) -> dict[str, Any]:
    if key in _TRISTATES:
        return {"type": "tristate", "value": value}
    if value in ("True", "False"):
        return {"type": "boolean", "value": value == "True"}
    return {"type": "token", "value": value}


def _text_holders(dom: list[DomNode]) -> dict[int, int]:
    holders = {}
    for node, parent in zip(dom, parent_indexes(dom), strict=True):
        holder = None if parent is None else dom[parent].id
        if node.tag is None and node.id is not None and holder is not None:
            holders[node.id] = holder
    return holders
