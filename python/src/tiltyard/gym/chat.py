"""What BrowserGym calls the chat: the goal, then the agent's answer."""

import time
from collections.abc import Callable
from typing import Any


class Chat:
    def __init__(self, on_info: Callable[[str], None]) -> None:
        self.messages: list[dict[str, Any]] = []
        self._on_info = on_info

    def add_message(self, role: str, msg: str) -> None:
        """BrowserGym's experiment loop posts the agent's thoughts here, with the role `info`."""
        if role == "info":
            self._on_info(msg)
        else:
            self.messages.append({"role": role, "timestamp": time.time(), "message": msg})
