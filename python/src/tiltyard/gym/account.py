"""What is stored beside an action: the agent's reasoning, its cost and its model calls."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..records import ModelCall
from .actions import Call

_MASK = "••••••••"
# As on the server: shorter texts occur by chance.
_SHORTEST_MASKED = 4


@dataclass
class Account:
    thoughts: list[str] = field(default_factory=list)
    tokens: int | None = None
    cost: float | None = None
    calls: list[ModelCall] = field(default_factory=list)


class Passwords:
    """Those that an action is about to type. The server masks a password only from the step that
    types it on, and an action's account goes with its first step."""

    def __init__(self, calls: list[Call], password_bids: set[str]) -> None:
        typed = [text for text in _typed(calls, password_bids) if len(text) >= _SHORTEST_MASKED]
        self._spellings = [spelling for text in typed for spelling in (repr(text)[1:-1], text)]

    def mask(self, text: str) -> str:
        for spelling in self._spellings:
            text = text.replace(spelling, _MASK)
        return text

    def mask_call(self, call: ModelCall) -> ModelCall:
        return replace(
            call,
            messages=[replace(message, text=self.mask(message.text)) for message in call.messages],
            reply=call.reply and self.mask(call.reply),
            error=call.error and self.mask(call.error),
        )


def _typed(calls: list[Call], password_bids: set[str]) -> Iterator[str]:
    for call in calls:
        given = dict(zip(("bid", "value"), call.positional, strict=False)) | call.named
        if call.name == "fill" and str(given.get("bid")) in password_bids:
            yield str(given.get("value", ""))
        # Keys go wherever the focus is by then, which may be such a field.
        elif call.name in ("keyboard_type", "keyboard_insert_text") and password_bids:
            yield from map(str, [*call.positional, *call.named.values()])
