"""Installs the MiniWoB++ pages, and serves them so that each begins a seeded episode as it loads."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from os import PathLike
from pathlib import Path

REQUIREMENTS = Path(__file__).with_name("requirements.txt")

# What MiniWoB++'s own driver evaluates. The limit is so long that time takes nothing off a reward.
BEGIN_EPISODE = b"""
addEventListener("load", () => setTimeout(() => {
  Math.seedrandom("0");
  core.EPISODE_MAX_TIME = 1e9;
  core.startEpisodeReal();
}));
"""


def install(folder: Path) -> Path:
    """The root of the pages, which are installed in `folder` unless they are there."""
    stamp, wanted = folder / "made-from", REQUIREMENTS.read_text()
    if not stamp.exists() or stamp.read_text() != wanted:
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        options = ["--no-deps", "--no-compile", "--upgrade", f"--target={folder}"]
        subprocess.run([*pip, *options, f"--requirement={REQUIREMENTS}"], check=True)
        stamp.write_text(wanted)
    return folder / "miniwob/html"


def task_paths(root: Path) -> list[str]:
    pages = [*root.glob("miniwob/*.html"), *root.glob("flight/*/wrapper.html")]
    return sorted(f"/{page.relative_to(root)}" for page in pages)


@contextmanager
def served(root: Path) -> Iterator[str]:
    """Gives the address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=str(root))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class _Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        file = Path(self.translate_path(self.path))
        if file.name == "original.html":
            self.send_error(HTTPStatus.FORBIDDEN, "This page is no task, and names other hosts")
        elif file == Path(self.directory, "core/core.js"):
            script = file.read_bytes() + BEGIN_EPISODE
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/javascript")
            self.send_header("Content-Length", str(len(script)))
            self.end_headers()
            self.wfile.write(script)
        else:
            super().do_GET()

    def guess_type(self, path: str | PathLike[str]) -> str:
        """Not every page declares its encoding."""
        kind = super().guess_type(path)
        return f"{kind}; charset=utf-8" if kind == "text/html" else kind

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass
