"""The environment. An episode is one attempt, and each call in an action is one of its steps."""

import logging
import os
import time
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec

from ..attempt import Attempt
from ..client import Client, Settings, connect, serve
from ..errors import Unreachable
from ..records import ModelCall, Task
from . import spaces
from .account import Account, Passwords
from .actions import ActionMapping, UnsupportedAction, find_calls, mapped_calls, split_action
from .arguments import check_unused, warn_ignored
from .chat import Chat
from .page import Page

Obs = dict[str, Any]
Info = dict[str, Any]

_GREETING = "What shall I do on these sites?"
_CHAT_ROLES = {"send_msg_to_user": "assistant", "report_infeasible": "infeasible"}
_UNDECIDED_CAUSES = {
    "fault": "the browser or a site broke, or a check could not be read",
    "interrupted": "Tiltyard or an onlooker stopped the attempt",
}


class UndecidedWarning(UserWarning):
    """An episode's reward is 0 for want of a verdict, and not because the agent failed."""


class TiltyardEnv(gymnasium.Env[Obs, str]):
    """It uses `client`; or else the server at TILTYARD_URL; or else it starts one at the first
    reset, with `tasks`, `viewport` and `serve_args`, and stops that when it is closed."""

    def __init__(
        self,
        task: Task | str | int | None = None,
        *,
        client: Client | None = None,
        actor: str | None = None,
        run: str | None = None,
        settings: Settings | None = None,
        tasks: str | None = None,
        serve_args: Sequence[str] = (),
        action_mapping: ActionMapping | None = find_calls,
        task_kwargs: Mapping[str, Any] | None = None,
        viewport: Mapping[str, int] | None = None,
        headless: bool = True,
        render_mode: None = None,
        **unused: Any,
    ) -> None:
        given = {name: value for name, value in locals().items() if name not in ("self", "unused")}
        # `gym.make` replaces it. Gymnasium's checker reads it, to learn that times will differ.
        self.spec = EnvSpec("tiltyard/task", type(self), nondeterministic=True, kwargs=given)
        check_unused(unused)
        if action_mapping is None:
            raise ValueError("`action_mapping=None` is not supported: no Python code is run")
        task_kwargs = dict(task_kwargs or {})
        self.task = task_kwargs.pop("task_id", task)
        for name in task_kwargs:
            warn_ignored(f"task_kwargs[{name!r}]", "the server's flags choose the tasks' terms")
        self.action_mapping = action_mapping
        self.action_space = spaces.action_space()
        self.observation_space = spaces.observation_space()
        self.attempt: Attempt | None = None
        self.chat = Chat(lambda thought: self.report(reasoning=thought))

        if client is None and os.environ.get("TILTYARD_URL"):
            client = connect()
        if client is None and not headless:
            warn_ignored("headless", "to watch, connect to the API of the app's window")
        if client is not None and serve_args:
            warn_ignored("serve_args", f"the server at {client.url} is running already")
        self._given_client, self._suite, self._is_unplayed = client, tasks, False
        self._own_client: Client | None = None
        self._size = (viewport["width"], viewport["height"]) if viewport else None
        self._serve_args = [f"--tasks={tasks}"] if tasks else []
        self._serve_args += [f"--viewport={self._size[0]}x{self._size[1]}"] if self._size else []
        self._serve_args += serve_args
        self._terms: dict[str, Any] = {"actor": actor, "run": run, "settings": settings}
        self._terms["watch"] = client is not None and not headless
        self._account, self._page, self._began = Account(), Page(), 0.0

    @property
    def client(self) -> Client:
        """Asking for it starts the server, if that is the environment's own."""
        if self._given_client is not None:
            return self._given_client
        if self._own_client is None:
            self._own_client = serve(*self._serve_args)
        return self._own_client

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Obs, Info]:
        """Abandons an attempt that still runs, and begins one. `options={"task": ID}` changes the
        task. The seed changes nothing: the world's is the server's `--seed`."""
        super().reset(seed=seed)
        self._leave_attempt()
        self.task = (options or {}).get("task", self.task)
        self.attempt = self.client.attempt(
            self.task, observe=["nodes", "screenshot", "dom_nodes"], **self._terms
        )
        self._account, self._page, self._began = Account(), Page(), time.monotonic()
        self._is_unplayed = True
        # The two suites have the same ids, and only Verified's tasks have a response format.
        if self._suite == ("webarena" if self.attempt.response_format else "webarena-verified"):
            warn_ignored("tasks", f"the running server's suite is not {self._suite}")
        self.chat.messages.clear()
        self.chat.add_message("assistant", _GREETING)
        self.chat.add_message("user", _goal_of(self.attempt))
        obs = self._obs(self.attempt, "", "")
        if self._size and self._size != self._page.size:
            warn_ignored("viewport", f"the server's is {self._page.size}; see its `--viewport`")
        return obs, _names_of(self.attempt)

    def step(self, action: str) -> tuple[Obs, float, bool, bool, Info]:
        attempt = self._running_attempt()
        if not isinstance(action, str):
            raise TypeError(f"an action is text, such as \"click('12')\", not {action!r}")
        started, self._is_unplayed = time.time(), False
        error = self._perform(attempt, action)
        times = {"action_exec_start": started, "action_exec_stop": time.time()}
        reward, scored = _score(attempt)
        info = _names_of(attempt) | times | {"action_exec_timeout": 0.0} | scored
        ending = attempt.result.ending if attempt.result else None
        terminated = ending in ("answered", "infeasible")
        truncated = ending is not None and not terminated
        return self._obs(attempt, action, error), reward, terminated, truncated, info

    def report(
        self,
        *,
        reasoning: str | None = None,
        tokens: int | None = None,
        cost: float | None = None,
        calls: Sequence[ModelCall] = (),
    ) -> None:
        """These are stored with the next action. `cost` is in US dollars."""
        account = self._account
        account.thoughts += [reasoning] if reasoning else []
        account.calls += calls
        if tokens is not None:
            account.tokens = (account.tokens or 0) + tokens
        if cost is not None:
            account.cost = (account.cost or 0) + cost

    def give_up(self) -> tuple[float, Info]:
        """Ends the episode now. Gives the reward for the state that is left, and its `info`."""
        attempt = self._running_attempt()
        attempt.abandon()
        return _score(attempt)

    def close(self) -> None:
        try:
            with suppress(Unreachable):
                self._leave_attempt()
        finally:
            if self._own_client is not None:
                self._own_client.close()
                self._own_client = None

    def _running_attempt(self) -> Attempt:
        if self.attempt is None or self.attempt.result is not None:
            raise gymnasium.error.ResetNeeded("no episode is running; call `reset`")
        return self.attempt

    def _leave_attempt(self) -> None:
        attempt, self.attempt = self.attempt, None
        if attempt is None:
            return
        was_running = attempt.result is None
        attempt.close()
        if self._is_unplayed and was_running and attempt.result is not None:
            logging.getLogger("tiltyard").warning(
                "An episode of %s was left with no step, and counts as abandoned in its run. Vector "
                "environments reset by themselves unless their autoreset mode is disabled.",
                self.task,
            )

    def _perform(self, attempt: Attempt, action: str) -> str:
        """Takes the calls in order until one fails, and gives its error."""
        written, prose = split_action(action)
        try:
            calls, problem = mapped_calls(action, self.action_mapping), None
        except UnsupportedAction:
            raise
        except Exception as error:  # noqa: BLE001 (as in BrowserGym, it is the action's error)
            calls, problem = [], f"{type(error).__name__}: {error}"
        passwords = Passwords(written + calls, self._page.password_bids())
        account, self._account = self._account, Account()
        thoughts = account.thoughts or ([prose] if calls else [])
        told: dict[str, Any] = {
            "reasoning": passwords.mask("\n\n".join(thoughts).strip()) or None,
            "tokens": account.tokens,
            "cost": account.cost,
            "calls": [passwords.mask_call(call) for call in account.calls],
        }
        if problem is not None:
            attempt.step(passwords.mask(action), unusable=passwords.mask(problem), **told)
            return problem
        for call in calls:
            step, told = attempt.step(str(call), **told), {}
            if step.error is not None:
                return f"ActionError: {step.error}"
            if call.name in _CHAT_ROLES:
                said = [*call.positional, *call.named.values(), ""][0]
                self.chat.add_message(_CHAT_ROLES[call.name], str(said))
            if step.done:
                break
        return ""

    def _obs(self, attempt: Attempt, action: str, error: str) -> Obs:
        return self._page.keys(attempt.observation) | {
            "goal": _goal_of(attempt),
            "goal_object": ({"type": "text", "text": _goal_of(attempt)},),
            "chat_messages": tuple(dict(message) for message in self.chat.messages),
            "last_action": action,
            "last_action_error": error,
            "elapsed_time": np.array([time.monotonic() - self._began]),
        }


def _goal_of(attempt: Attempt) -> str:
    return "\n\n".join(filter(None, [attempt.intent, attempt.response_format]))


def _names_of(attempt: Attempt) -> Info:
    return {"task": attempt.task, "attempt": attempt.id, "run": attempt.run, "task_info": {}}


def _score(attempt: Attempt) -> tuple[float, Info]:
    result = attempt.result
    if result is None:
        return 0.0, {}
    scored = asdict(result) | {"undecided": result.verdict == "undecided"}
    if scored["undecided"]:
        cause = _UNDECIDED_CAUSES.get(
            result.ending, "a check was not decided, as when no judge answers"
        )
        scored["cause"] = cause
        message = f"attempt {attempt.id} at {attempt.task} is undecided, not failed: {cause}"
        warnings.warn(message, UndecidedWarning, stacklevel=3)
    # BrowserGym's experiment loop saves only `task_info`.
    return float(result.verdict == "pass"), scored | {"task_info": dict(scored)}
