"""The spaces that Gymnasium lacks: text of any length, any dictionary, an image of any size."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import Space, spaces


class Instances(Space[Any]):
    """Every value of a type. Sampling gives one of `examples`."""

    def __init__(self, kind: type, examples: Sequence[Any] = ()) -> None:
        super().__init__()
        self.kind = kind
        self.examples = tuple(examples)

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if not self.examples:
            return self.kind()
        return self.examples[self.np_random.integers(len(self.examples))]

    def contains(self, x: Any) -> bool:
        return isinstance(x, self.kind)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Instances) and (type(other), other.kind) == (type(self), self.kind)

    def __repr__(self) -> str:
        return f"Instances({self.kind.__name__})"


class Images(Instances):
    """Height × width × 3 bytes. The size is the server's, and is not known before a reset."""

    def __init__(self) -> None:
        super().__init__(np.ndarray, [np.zeros((1, 1, 3), np.uint8)])

    def contains(self, x: Any) -> bool:
        return super().contains(x) and x.dtype == np.uint8 and x.shape[2:] == (3,)

    def __repr__(self) -> str:
        return "Images()"


def action_space() -> Space[str]:
    return Instances(str, ["noop(0)", "scroll(0, 200)", "scroll(0, -200)", "new_tab()"])


def observation_space() -> spaces.Dict:
    message = {"role": Instances(str), "timestamp": Instances(float), "message": Instances(str)}
    return spaces.Dict(
        {
            "chat_messages": spaces.Sequence(spaces.Dict(dict(message))),
            "goal": Instances(str),
            "goal_object": spaces.Sequence(Instances(dict)),
            "open_pages_urls": spaces.Sequence(Instances(str)),
            "open_pages_titles": spaces.Sequence(Instances(str)),
            "active_page_index": spaces.Box(0, 2**31, (1,), np.int64),
            "url": Instances(str),
            "screenshot": Images(),
            "dom_object": Instances(dict),
            "axtree_object": Instances(dict),
            "extra_element_properties": Instances(dict),
            "focused_element_bid": Instances(str),
            "last_action": Instances(str),
            "last_action_error": Instances(str),
            "elapsed_time": spaces.Box(0, 1e9, (1,), np.float64),
        }
    )
