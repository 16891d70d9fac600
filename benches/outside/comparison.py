"""How many of Chromium's interactive nodes Tiltyard's tree has, with the same role and name."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches

from reference import Named

# ARIA's widget roles that take input, and Chromium's own for the controls that ARIA has none for.
INTERACTIVE = frozenset(
    [
        "button",
        "checkbox",
        "combobox",
        "link",
        "listbox",
        "menuitem",
        "menuitemcheckbox",
        "menuitemradio",
        "option",
        "radio",
        "searchbox",
        "slider",
        "spinbutton",
        "switch",
        "tab",
        "textbox",
        "treeitem",
        "ColorWell",
        "Date",
        "DateTime",
        "DisclosureTriangle",
        "InputTime",
    ]
)


@dataclass
class Comparison:
    """Of one site on one backend. Each look at a page is matched as a multiset.

    A node that several looks of one visit hold counts once, and as missed if any of them missed it.
    """

    _wanted: dict[str, Counter[Named]] = field(default_factory=lambda: defaultdict(Counter))
    _missed: dict[str, Counter[Named]] = field(default_factory=lambda: defaultdict(Counter))
    _kinds: dict[Named, str] = field(default_factory=dict)
    looks: int = 0

    def add(self, visit: str, chromium: Iterable[Named], tiltyard: Iterable[Named]) -> None:
        wanted = Counter(node for node in _flattened(chromium) if node[0] in INTERACTIVE)
        found = Counter(_flattened(tiltyard))
        missed, spare = wanted - found, found - wanted
        self.looks += 1
        self._wanted[visit] |= wanted
        self._missed[visit] |= missed
        for node in missed:
            self._kinds.setdefault(node, _kind_of_miss(node, spare))

    def totals(self) -> tuple[int, int]:
        """How many are present, and of how many."""
        wanted = sum(nodes.total() for nodes in self._wanted.values())
        return wanted - sum(nodes.total() for nodes in self._missed.values()), wanted

    def distinct_totals(self) -> tuple[int, int]:
        """The same for distinct roles and names, so that a menu on every page counts once."""
        wanted = len(set().union(*self._wanted.values()))
        return wanted - len(self._kinds), wanted

    def misses(self) -> list[str]:
        """A line for each role and name that was missed, the commonest first."""
        counts = sum(self._missed.values(), Counter[Named]())
        lines = []
        for node, count in counts.most_common():
            visit = next(visit for visit, missed in self._missed.items() if missed[node])
            lines.append(f"{count:>4} {node[0]} {node[1][:80]!r} in {visit}: {self._kinds[node]}")
        return lines


def _flattened(nodes: Iterable[Named]) -> Iterable[Named]:
    """Chromium keeps some of the markup's white space in a name, which a line of the tree cannot."""
    return ((role, " ".join(name.split())) for role, name in nodes)


def _kind_of_miss(node: Named, spare: Counter[Named]) -> str:
    """A guess, from the nodes that only Tiltyard has. It changes no figure."""
    role, name = node
    names = [other_name for other_role, other_name in spare if other_role == role]
    if nearest := get_close_matches(name, names, n=1, cutoff=0):
        return f"there is one named {nearest[0][:80]!r}"
    roles = [other_role for other_role, other_name in spare if name and other_name == name]
    return f"there is a {roles[0]} of that name" if roles else "absent"
