import warnings

import gymnasium
import pytest
from browsergym.core.action.highlevel import HighLevelActionSet
from browsergym.core.env import BrowserEnv
from browsergym.core.task import OpenEndedTask
from gymnasium.utils.env_checker import check_env
from helpers import NEWSLETTER, bid, email_in, line, rows, steps, stored_calls
from tiltyard import Message, ModelCall
from tiltyard.gym import TiltyardEnv, UndecidedWarning


def test_gymnasiums_checker_has_no_complaint(site):
    with TiltyardEnv(0, client=site) as env, warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env)
        assert env.observation_space.sample() in env.observation_space
    assert env.observation_space.keys() == BrowserEnv(OpenEndedTask).observation_space.keys()


def test_a_state_that_is_left_at_the_step_limit_is_rewarded(shop, make, data):
    env = make(shop, NEWSLETTER, max_episode_steps=1, actor="brief", settings={"model": "none"})
    obs, _ = env.reset()
    env.unwrapped.report(tokens=5, cost=0.5)
    env.unwrapped.report(tokens=6)
    fill = f"fill('{bid(obs, 'Newsletter email')}', '{email_in(obs['goal'])}')"
    click = f"""click('{bid(obs, "button 'Subscribe'")}')"""
    _, reward, terminated, truncated, info = env.step(f"First {fill}, and then\n{click}")
    assert (reward, terminated, truncated) == (1.0, False, True)
    assert (info["verdict"], info["undecided"], info["progress"]) == ("pass", False, 1.0)
    assert steps(data, info["attempt"], "action, reasoning, tokens, cost_usd") == [
        (fill, "First\n, and then", 11, 0.5),
        (click, None, None, None),
    ]
    sql = "SELECT actor, way_in, verdict FROM attempts WHERE id = ?"
    assert rows(data, sql, info["attempt"]) == [("brief", "python", "pass")]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step("noop(0)")


def test_errors_are_recorded_steps_and_the_servers_limits_truncate(site, make, data):
    one_at_a_time = HighLevelActionSet("webarena", multiaction=False)
    env = make(site, 0)
    obs, _ = env.reset()
    name = bid(obs, "textbox 'Name'")
    obs, *_ = env.step(f"fill('{name}', 'one') click('9') fill('{name}', 'two')")
    assert obs["last_action_error"].startswith("ActionError: unknown id [9]")
    env.unwrapped.action_mapping = one_at_a_time.to_python_code
    for action, error in [
        (f"clear('{name}')", "NameError: Invalid action type 'clear'"),
        (f"fill('{name}', 'a') fill('{name}', 'b')", "ValueError: Received a multi-action"),
        ("stop [42]", "ValueError: Received an empty action"),
        ("", "ValueError"),
        ("click()", "ActionError: in click(bid, button, modifiers): `bid` is missing"),
    ]:
        obs, reward, terminated, truncated, info = env.step(action)
        assert obs["last_action"] == action and obs["last_action_error"].startswith(error)
        assert "value='one'" in line(obs, "textbox 'Name'")
    assert (reward, terminated, truncated, info["ending"]) == (0, False, True, "parse_failures")
    assert [bool(error) for (error,) in steps(data, info["attempt"], "error")] == [False] + [
        True
    ] * 6


def test_undecided_is_not_a_silent_zero_and_no_password_is_stored(site, make, data):
    env = make(site, 0)
    obs, _ = env.reset(options={"task": 1})
    action = f"""fill('{bid(obs, "'Name'")}', 'Ada') fill('{bid(obs, "'PIN'")}', 'hunter2')"""
    env.unwrapped.chat.add_message(role="info", msg=f"I will log in: {action}")
    env.unwrapped.report(calls=[ModelCall([Message("user", "The PIN is hunter2")], action)])
    env.step(f"{action} wave()")
    env.unwrapped.report(reasoning=f"Again: {action}")
    env.step(action)
    with pytest.warns(UndecidedWarning, match="not failed"):
        _, reward, terminated, _, info = env.step("send_msg_to_user('Some')")
    assert (reward, terminated, info["verdict"], info["undecided"]) == (0, True, "undecided", True)
    assert "judge" in info["cause"] and info["task_info"]["verdict"] == "undecided"
    stored = steps(data, info["attempt"], "action, reasoning, error")
    stored = str([stored, stored_calls(data, info["attempt"])])
    assert all(part in stored for part in ["I will log in", "Again", "The PIN is •"])
    assert "hunter2" not in stored


def test_an_unplayed_episode_and_another_suite_are_pointed_out(site, caplog):
    with TiltyardEnv(0, client=site, tasks="webarena-verified") as env:
        with pytest.warns(UserWarning, match="suite is not webarena-verified"):
            env.reset()
        assert not caplog.text
    assert "left with no step, and counts as abandoned" in caplog.text


def test_browsergyms_arguments_are_taken_or_answered():
    def make(**arguments):
        return gymnasium.make("tiltyard/webarena.811", **arguments).unwrapped

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert make(headless=True, wait_for_user_message=False, slow_mo=None).task == 811
        assert make(task_kwargs={"task_id": 3}, use_raw_page_output=False).task == 3
    for name, value in [("slow_mo", 100), ("locale", "de-DE"), ("headless", False)]:
        with pytest.warns(UserWarning, match=f"`{name}` is ignored"):
            make(**{name: value})
    for name, value in [("use_raw_page_output", True), ("action_mapping", None)]:
        with pytest.raises(ValueError, match=f"`{name}={value}` is not supported"):
            make(**{name: value})
    with pytest.raises(TypeError, match="no argument `headles`"):
        make(headles=True)
