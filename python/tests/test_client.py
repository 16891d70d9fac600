import json
import pickle
import socket

import pytest
import tiltyard
from helpers import NEWSLETTER, email_in, rows, steps, stored_calls
from tiltyard import Message, ModelCall


def test_an_attempt_is_stored_with_all_that_the_agent_said(shop, data):
    run = shop.begin_run("careful")
    task = next(task for task in shop.tasks() if task.id == NEWSLETTER)
    assert (task.sites, task.available, task.chain) == (["shop"], True, None)
    settings = {"model": "none", "temperature": 0.5, "vision": False, "unset": None}
    parts = ["tree", "nodes", "screenshot", "html", "dom_nodes"]
    with shop.attempt(task, run=run, settings=settings, observe=parts) as attempt:
        page = attempt.observation
        field = page.find("textbox", "Newsletter email")
        assert f"[{field.id}] textbox 'Newsletter email'" in page.tree
        assert [node.tag for node in page.dom_nodes if node.id == field.id] == ["input"]
        assert page.screenshot.startswith(b"\x89PNG") and "<form" in page.html
        assert field.id in [element.id for element in attempt.query("footer input").elements]
        assert "newsletter" in attempt.text().text.lower()

        call = ModelCall([Message("user", "What now?", 1)], "Fill it in", "browse", input_tokens=7)
        action = f"fill('{field.id}', {email_in(attempt.intent)!r})"
        attempt.step(action, reasoning="Half a pair: \ud83d", tokens=9, cost=0.25, calls=[call])
        failed = attempt.step("click [1]")
        assert "unknown id" in failed.error and not failed.done
        button = page.find("button", "Subscribe").id
        refused = attempt.step(f"click [{button}]", unusable="It was cut off")
        assert refused.observation.find("textbox", "Newsletter email").properties["value"]
        attempt.step(f"click [{button}]")
        result = attempt.answer("Done [at last]\nit's so")
        assert result == tiltyard.Result("pass", "answered", 1.0, [], True)
        with pytest.raises(tiltyard.Conflict, match="ended"):
            attempt.step("noop(0)")

    sql = """SELECT actor, run_id, way_in, tokens, cost_usd, agent_settings
             FROM attempts JOIN attempt_details ON id = attempt_id WHERE id = ?"""
    [(*stored, stored_settings)] = rows(data, sql, attempt.id)
    assert stored == ["careful", run, "python", 9, 0.25]
    expected = [["model", "none"], ["temperature", "0.5"], ["vision", "false"]]
    assert json.loads(stored_settings) == expected
    said = steps(data, attempt.id, "reasoning, error")
    assert (said[0], said[2]) == (("Half a pair: ?", None), (None, "It was cut off"))
    [calls] = stored_calls(data, attempt.id)
    assert json.loads(calls)[0]["messages"] == [{"role": "user", "text": "What now?", "images": 1}]


def test_refusals_have_the_servers_words_and_cost_no_step(shop, data):
    with pytest.raises(tiltyard.NotFound, match="no-such-task") as refusal:
        shop.attempt("no-such-task")
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert (str(copy), copy.status, copy.code) == (str(refusal.value), 404, "not_found")
    with pytest.raises(tiltyard.Forbidden):
        tiltyard.connect(shop.url, "wrong").tasks()
    second = next(task for task in shop.tasks() if task.chain and task.chain.position == 1)
    with pytest.raises(tiltyard.Conflict, match=second.chain.tasks[0]):
        shop.attempt(second, actor="refused")
    for settings, why in [
        ({"OPENAI_API_KEY": "sk-1"}, "credential"),
        ({"prompt": "x" * 501}, "500 characters"),
        ({f"n{number}": 1 for number in range(33)}, "32 settings"),
        ({"two\nlines": 1}, "one line"),
        ({"model": ["a"]}, "text, a number"),
    ]:
        with pytest.raises(tiltyard.BadInput, match=why):
            shop.attempt(NEWSLETTER, actor="refused", settings=settings)
    with pytest.raises(tiltyard.BadInput, match="way"):
        shop.request("POST", "/v1/attempts", {"task": NEWSLETTER, "way": "reference"})
    assert rows(data, "SELECT id FROM attempts WHERE actor = 'refused'") == []

    with pytest.raises(KeyError), shop.attempt(NEWSLETTER) as attempt:
        for calls, why in [
            ([ModelCall()] * 33, "32 `calls`"),
            ([ModelCall([Message("user", "")] * 501)], "500 `messages`"),
            ([ModelCall(cost=-1)], "from 0"),
            ([ModelCall(input_tokens=2**63)], "from 0"),
            ([ModelCall(reply="x" * 9_000_000)], "too large"),
        ]:
            with pytest.raises(tiltyard.BadInput, match=why):
                attempt.step("noop(0)", calls=calls)
        with pytest.raises(tiltyard.BadInput, match="selector"):
            attempt.query("a[")
        raise KeyError
    assert (attempt.result.ending, steps(data, attempt.id, "action")) == ("abandoned", [])


def test_it_connects_by_the_environment_and_past_any_proxy(shop, monkeypatch):
    with pytest.raises(tiltyard.TiltyardError, match="TILTYARD_URL is not set"):
        tiltyard.connect()
    with pytest.raises(ValueError, match="must look like"):
        tiltyard.connect("localhost:8700", "token")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(tiltyard.Unreachable, match=nowhere):
            tiltyard.connect(nowhere, "token").tasks()
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
            monkeypatch.setenv(name, nowhere)
        monkeypatch.setenv("TILTYARD_URL", shop.url + "/")
        monkeypatch.setenv("TILTYARD_TOKEN", shop.token + "\r\n")
        assert tiltyard.connect().tasks() == shop.tasks()
    assert shop.token not in repr(shop)
