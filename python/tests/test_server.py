"""A server that Python starts does not outlive it."""

import copy
import json
import os
import shlex
import socket
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import tiltyard
from helpers import rows

PACKAGE = Path(__file__).parents[1]


def listens(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(url).port)) == 0


def wait_until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_server_that_does_not_start_says_why(tmp_path):
    with pytest.raises(tiltyard.ServerDidNotStart, match="no-such-folder"):
        tiltyard.serve("--tasks", tmp_path / "no-such-folder")
    with pytest.raises(tiltyard.ServerDidNotStart, match="TILTYARD_PROGRAM"):
        tiltyard.serve(program=tmp_path / "absent")


def test_it_stops_with_its_client_and_not_with_a_copy(site_args):
    client = tiltyard.serve(*site_args)
    copy.deepcopy(client).close()
    assert len(client.tasks()) == 2
    url = client.url
    del client
    assert not listens(url)


def test_the_wheel_works_alone_and_its_server_stops_when_python_is_killed(
    site_args, data, tmp_path
):
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    build = ["wheel", "--no-index", "--no-deps", "--no-build-isolation", "-w", tmp_path, PACKAGE]
    subprocess.run([*pip, *build], check=True)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {"tiltyard/py.typed", "tiltyard/gym/env.py"} <= set(archive.namelist())
        archive.extractall(tmp_path / "installed")

    program = """
import json, os, sys, tiltyard
client = tiltyard.serve(*sys.argv[1:])
print(json.dumps([tiltyard.__file__, client.url, client.attempt(0).id]), flush=True)
os.kill(os.getpid(), 9)
"""
    # With `-S` there is only the standard library.
    killed = subprocess.run(
        [sys.executable, "-S", "-c", program, *site_args],
        env=os.environ | {"PYTHONPATH": str(tmp_path / "installed")},
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        check=False,
    )
    module, url, attempt = json.loads(killed.stdout)
    assert killed.returncode == -9 and Path(module).is_relative_to(tmp_path)
    wait_until(lambda: not listens(url))
    ending = "SELECT ending FROM attempts WHERE id = ?"
    wait_until(lambda: rows(data, ending, attempt) == [("interrupted",)])


def test_under_agent_command_it_joins_and_leaves_the_end_to_the_programs_exit(site_args, tmp_path):
    program = tmp_path / "agent.py"
    program.write_text("""
import os, pathlib, gymnasium
with gymnasium.make("tiltyard.gym:tiltyard/task") as env:
    obs, info = env.reset()
    obs, *_ = env.step("scroll(0, 100)")
assert info["attempt"] == os.environ["TILTYARD_ATTEMPT"]
assert "BUTTON" in obs["dom_object"]["strings"] and obs["screenshot"].min() < 100
pathlib.Path(os.environ["TILTYARD_ANSWER_FILE"]).write_text("42")
""")
    command = shlex.join([sys.executable, str(program)])
    run = ["tiltyard", "run", "--json", *site_args, "--ids=0", "--agent-command", command]
    result = json.loads(subprocess.check_output(run))
    assert (result["verdict"], result["steps"]) == ("pass", 2), result
