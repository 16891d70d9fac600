"""An agent that `tiltyard run` starts for each task: it sets its status on the code host.

tiltyard run --only 'code/set-status.*' --agent-command 'python3 examples/command_agent.py'
"""

import json
import os
import re
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener


def call(route: str, body: dict[str, str] | None = None) -> Any:
    url = os.environ["TILTYARD_ATTEMPT_URL"] + route
    headers = {"Authorization": f"Bearer {os.environ['TILTYARD_TOKEN']}"}
    request = Request(url, json.dumps(body).encode() if body else None, headers)
    with build_opener(ProxyHandler({})).open(request) as reply:
        return json.load(reply)


def act(line: str, action: str) -> None:
    """Finds the line of the page's tree, and takes the action with its id in place of @."""
    node = re.findall(rf"\[(\d+)\] {line}", call("/observation")["tree"])[0]
    call("/steps", {"action": action.replace("@", node, 1), "reasoning": f"I looked for {line}"})


status = os.environ["TILTYARD_INTENT"].split('"')[1]
act("button '.*account menu", "click [@]")
act("menuitem 'Set status'", "click [@]")
act("textbox .What's your status", f"fill('@', {json.dumps(status)})")
act("textbox .What's your status", "press('@', 'Enter')")
Path(os.environ["TILTYARD_ANSWER_FILE"]).write_text("Done", encoding="utf-8")
