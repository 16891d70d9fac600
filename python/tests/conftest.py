"""Real servers: one on the built-in shop, and one on the pages in `site/`."""

import json
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import gymnasium
import pytest
import tiltyard
import tiltyard.gym

HERE = Path(__file__).parent


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session", autouse=True)
def data(tmp_path_factory):
    """No test reaches the developer's own Tiltyard, data folder or judge."""
    folder = tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(
                ("TILTYARD_URL", "TILTYARD_TOKEN", "TILTYARD_TASK", "TILTYARD_JUDGE")
            ):
                patch.delenv(name)
        patch.setenv("TILTYARD_DATA", str(folder))
        yield folder


@pytest.fixture(scope="session")
def shop():
    with tiltyard.serve("--tasks", HERE.parents[1] / "tests/tasks") as client:
        yield client


@pytest.fixture(scope="session")
def site_args(tmp_path_factory):
    """The flags for two tasks on `site/`: 0 wants the answer 42, and 1 needs a judge."""
    site = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=HERE / "site"))
    threading.Thread(target=site.serve_forever, daemon=True).start()
    tasks = [
        {
            "task_id": number,
            "sites": ["shopping"],
            "start_url": "__SHOPPING__",
            "intent": "How many are there?",
            "eval": {"eval_types": ["string_match"], "reference_answers": answers},
        }
        for number, answers in enumerate([{"must_include": ["42"]}, {"fuzzy_match": ["a few"]}])
    ]
    folder = tmp_path_factory.mktemp("site")
    (folder / "tasks.json").write_text(json.dumps(tasks))
    for name in ("first.txt", "second.txt"):
        (folder / name).write_text("Paid")
    url = f"http://127.0.0.1:{site.server_port}"
    yield [f"--tasks={folder / 'tasks.json'}", f"--site=shopping={url}", f"--uploads={folder}"]
    site.shutdown()


@pytest.fixture(scope="session")
def site(site_args):
    # The small viewport makes screenshots cheap.
    with tiltyard.serve(*site_args, "--viewport=800x600") as client:
        yield client


@pytest.fixture
def make():
    """`gym.make`, and the environments are closed afterwards."""
    made = []

    def make(client, task, **arguments):
        made.append(gymnasium.make("tiltyard/task", client=client, task=task, **arguments))
        return made[-1]

    yield make
    for env in made:
        env.close()
