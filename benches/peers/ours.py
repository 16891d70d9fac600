"""Tiltyard, as an outside agent meets it: `tiltyard serve` and its HTTP API, with every step
checked and on disk before its reply."""

import http.client
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

import pages
from contender import Action, Contender, Setting, element_id

UNIT_MS = {"ns": 1e-6, "µs": 1e-3, "ms": 1.0, "s": 1e3}


def task_on(size: str, number: int) -> dict[str, Any]:
    """A WebArena task, whose check of the address runs live at every step."""
    return {
        "task_id": number,
        "sites": ["shopping"],
        "start_url": f"__SHOPPING__/{size}",
        "intent": "Go to the second page.",
        "eval": {"eval_types": ["url_match"], "reference_url": f"__SHOPPING__/{size}?page=2"},
    }


class Tiltyard(Contender):
    browser: ClassVar[str] = "chromium"
    parts: ClassVar[tuple[str, ...]] = ("tree",)

    def __init__(self, setting: Setting) -> None:
        # Beside the program, since a temporary folder may be in memory, where a sync is free.
        self.folder = tempfile.TemporaryDirectory(dir=Path(setting.tiltyard).parent)
        tasks, self.log = Path(self.folder.name, "tasks.json"), Path(self.folder.name, "log")
        tasks.write_text(json.dumps([task_on(size, n) for n, size in enumerate(pages.PAGES)]))
        flags = {
            "data": Path(self.folder.name, "data"),
            "tasks": tasks,
            "site": f"shopping={setting.base_url}",
            "browser": self.browser,
            "chromium": setting.chromium,
            "limits": "none",
        }
        command = [setting.tiltyard, "serve", "--json", "--stop-with-stdin"]
        with self.log.open("w") as log:
            self.server = subprocess.Popen(
                command + [f"--{name}={value}" for name, value in flags.items()],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env={**os.environ, "TILTYARD_LOG": "warn,step=debug", "NO_COLOR": "1"},
            )
        assert self.server.stdout is not None
        address = json.loads(self.server.stdout.readline() or "{}")
        if not address:
            raise RuntimeError(f"`tiltyard serve` did not start: {self.log.read_text()}")
        self.connection = http.client.HTTPConnection(urlsplit(address["url"]).netloc)
        self.headers = {"Authorization": f"Bearer {address['token']}"}
        self.attempt = ""

    def request(self, method: str, path: str, body: object = None) -> Any:
        content = None if body is None else json.dumps(body).encode()
        self.connection.request(method, path, content, self.headers)
        reply = json.loads(self.connection.getresponse().read())
        if reply.get("error"):
            raise RuntimeError(reply["error"])
        return reply

    def reset(self, url: str) -> str:
        task = list(pages.PAGES).index(url.rpartition("/")[2])
        begun = self.request("POST", "/v1/attempts", {"task": task, "observe": self.parts})
        self.attempt = f"/v1/attempts/{begun['id']}"
        return str(begun["observation"]["tree"])

    def step(self, action: Action, observation: str) -> str:
        node = element_id(action, observation)
        code = f"click({node!r})" if action.text is None else f"fill({node!r}, {action.text!r})"
        reply = self.request("POST", f"{self.attempt}/steps", {"action": code})
        return str(reply["observation"]["tree"])

    def observe(self) -> str:
        return str(self.request("GET", f"{self.attempt}/observation")["tree"])

    def end(self) -> None:
        self.request("DELETE", self.attempt)

    def phases(self) -> dict[str, float]:
        # A later step's value takes the place of an earlier one's.
        found = re.findall(r"(\w+)=([\d.]+)(\w?s)\b", self.log.read_text())
        return {name: float(value) * UNIT_MS[unit] for name, value, unit in found}

    def close(self) -> None:
        self.server.communicate()
        self.folder.cleanup()


class TiltyardWithScreenshots(Tiltyard):
    parts = ("tree", "screenshot")


class TiltyardWebview(Tiltyard):
    browser = "webview"


class TiltyardWebviewWithScreenshots(TiltyardWithScreenshots):
    browser = "webview"
