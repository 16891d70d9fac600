"""A real cluster of two nodes on loopback. It runs only in the long tests."""

import json
import os
import sqlite3
import subprocess
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

if not os.environ.get("TILTYARD_FULL_TESTS"):
    pytest.skip("it needs TILTYARD_FULL_TESTS=1", allow_module_level=True)

# Without the first, Ray takes `127.0.0.1` for the machine's outside address, on Linux too.
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")

import ray
from ray.cluster_utils import Cluster
from tiltyard.ray import RunIncomplete, run_suite

TASKS = Path(__file__).parents[2] / "tests/tasks"
# The limit fails the longer solutions, so that the verdicts differ.
FLAGS = [f"--tasks={TASKS}", "--agent=solution", "--max-steps=1"]


@pytest.fixture(scope="module")
def cluster():
    node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 100 << 20}
    cluster = Cluster()
    cluster.add_node(include_dashboard=False, **node)
    cluster.add_node(**node)
    ray.init(address=cluster.address, _node_ip_address="127.0.0.1")
    yield cluster
    ray.shutdown()
    cluster.shutdown()


def rows(data, sql):
    with closing(sqlite3.connect(f"file:{data}/tiltyard.db?mode=ro", uri=True)) as connection:
        return connection.execute(sql).fetchall()


def children(process):
    lists = Path(f"/proc/{process}/task").glob("*/children")
    return [int(child) for file in lists for child in file.read_text().split()]


def busy_worker(node):
    """One of the node's workers with its `tiltyard run`, once that has stored an attempt."""
    for worker in children(node.all_processes["raylet"][0].process.pid):
        for child in children(worker):
            words = Path(f"/proc/{child}/cmdline").read_text().split("\0")
            data = next((word[7:] for word in words if word.startswith("--data=")), None)
            if "run" in words and rows(data, "SELECT 1 FROM attempts WHERE verdict IS NOT NULL"):
                return worker, child
    return None


def kill_a_busy_worker(node, killed, stop):
    while not killed and not stop.wait(0.05):
        try:
            if found := busy_worker(node):
                os.kill(found[0], 9)
                killed.extend(found)
        except (OSError, sqlite3.Error):
            pass  # It ended meanwhile.


def is_running(process):
    try:
        return Path(f"/proc/{process}/cmdline").read_text() != ""
    except OSError:
        return False


def test_a_killed_worker_costs_no_task_and_counts_none_twice(cluster, tmp_path):
    alone = ["tiltyard", "--json", f"--data={tmp_path / 'alone'}", "run", *FLAGS]
    printed = subprocess.run(alone, capture_output=True, text=True, check=True).stdout
    verdicts = sorted((it["task"], it["verdict"]) for it in map(json.loads, printed.splitlines()))
    assert {verdict for _, verdict in verdicts} == {"pass", "fail"}

    [node], killed, stop = cluster.worker_nodes, [], threading.Event()
    killer = threading.Thread(target=kill_a_busy_worker, args=(node, killed, stop))
    killer.start()
    try:
        run = run_suite(*FLAGS, data=tmp_path / "all", shards=3)
    finally:
        stop.set()
        killer.join()

    assert killed, "no worker was caught at work"
    assert sorted(rows(run.data, "SELECT task_id, verdict FROM attempts")) == verdicts
    assert sorted((it["task"], it["verdict"]) for it in run.attempts) == verdicts
    assert rows(run.data, "SELECT id FROM runs") == [(run.id,)]
    deadline = time.monotonic() + 60
    while is_running(killed[1]):
        assert time.monotonic() < deadline, "its run outlived the worker"
        time.sleep(0.1)


def test_failed_shards_are_named_and_the_same_call_goes_on(cluster, tmp_path):
    flags = [*FLAGS, "--only=shop/open-orders"]
    with pytest.raises(RunIncomplete, match=r"2 of 2 shards failed; shard 0: .*/absent") as failure:
        run_suite(*flags, "--chromium=/absent", data=tmp_path, shards=2)
    run = run_suite(*flags, data=tmp_path, shards=2)
    assert (run.id, len(run.attempts)) == (failure.value.run.id, 1)
    assert run_suite(*flags, data=tmp_path, shards=1).attempts == []

    (tmp_path / "cluster-run.json").unlink()
    with pytest.raises(ValueError, match="has other results"):
        run_suite(*flags, data=tmp_path, shards=1)
    with pytest.raises(ValueError, match="sets '--shard=0/2' itself"):
        run_suite("--shard=0/2", data=tmp_path, shards=1)
