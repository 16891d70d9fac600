"""Makes a site's visits on one backend, and keeps what was seen."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from playwright.sync_api import Playwright
from reference import Named, Reference
from tiltyard import Attempt, Client, Part, TiltyardError
from visitor import Stuck, Visit, Visitor

Looks = dict[str, list[list[Named]]]
"""For each visit, the nodes at each look."""

_MOST_TRIES = 10


@dataclass
class Tour:
    observed: tuple[Part, ...]
    rest_ms: int
    """A look counts only if the tree is the same this much later, so that both are of one state."""
    trees: Looks = field(default_factory=lambda: defaultdict(list))
    chromium_trees: Looks = field(default_factory=lambda: defaultdict(list))
    failures: dict[str, str] = field(default_factory=dict)

    def make(
        self, client: Client, task: str, visits: Iterable[Visit], playwright: Playwright | None
    ) -> None:
        """With `playwright`, Chromium's own tree is read too. A new attempt follows one that ends."""
        waiting = list(visits)
        while waiting:
            with client.attempt(task, observe=self.observed, cdp=bool(playwright)) as attempt:
                reference = None
                if playwright and attempt.cdp_url:
                    reference = Reference(playwright, attempt.cdp_url)
                while waiting and not attempt.result:
                    self._visit(waiting.pop(0), attempt, reference)

    def _visit(self, visit: Visit, attempt: Attempt, reference: Reference | None) -> None:
        def named_nodes() -> list[Named]:
            return [(node.role, node.name) for node in attempt.observation.nodes]

        def look() -> None:
            for _ in range(_MOST_TRIES):
                tree = named_nodes()
                chromium_tree = reference.nodes() if reference else []
                if self.rest_ms:
                    visitor.do("noop", self.rest_ms)
                if named_nodes() == tree:
                    break
            self.trees[visit.name].append(tree)
            if reference:
                self.chromium_trees[visit.name].append(chromium_tree)

        visitor = Visitor(attempt, look)
        try:
            visitor.open(visit.path)
            look()
            if visit.operate:
                visit.operate(visitor)
        except (Stuck, TiltyardError, LookupError, ValueError) as error:
            self.failures[visit.name] = str(error) or repr(error)
