"""Turns depths into parents."""

from collections.abc import Sequence

from ..observation import DomNode, Node


def parent_indexes(nodes: Sequence[Node | DomNode]) -> list[int | None]:
    parents: list[int | None] = []
    ancestors: list[int] = []
    for index, node in enumerate(nodes):
        del ancestors[node.depth :]
        parents.append(ancestors[-1] if ancestors else None)
        ancestors.append(index)
    return parents
