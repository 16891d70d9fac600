"""Scores an episode that Gymnasium's own step limit cuts short."""

from typing import Any, SupportsFloat

import gymnasium

from .env import Obs, TiltyardEnv


class ScoreOnTruncation(
    gymnasium.Wrapper[Obs, str, Obs, str], gymnasium.utils.RecordConstructorArgs
):
    """`gym.make` puts it around `TimeLimit`, which would report 0 for a task that may be done."""

    def __init__(self, env: gymnasium.Env[Obs, str]) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self)
        gymnasium.Wrapper.__init__(self, env)

    def step(self, action: str) -> tuple[Obs, SupportsFloat, bool, bool, dict[str, Any]]:
        obs, reward, terminated, truncated, info = self.env.step(action)
        if truncated and "verdict" not in info:
            assert isinstance(self.unwrapped, TiltyardEnv)
            reward, scored = self.unwrapped.give_up()
            info = info | scored
        return obs, reward, terminated, truncated, info
