"""An agent written for BrowserGym: it looks up the shop's phone number. Only `gym.make` differs.

Set TILTYARD_URL and TILTYARD_TOKEN to use a Tiltyard that is running. Otherwise it starts one.
"""

import re
from typing import Any

import gymnasium as gym
from browsergym.utils.obs import flatten_axtree_to_str  # type: ignore[import-untyped]


def act(obs: dict[str, Any]) -> str:
    tree = flatten_axtree_to_str(obs["axtree_object"])
    if not obs["url"].endswith("/contact"):
        bid = re.findall(r"\[(\w+)\] link 'Contact us'", tree)[0]
        return f"The contact page should have the number.\nclick({bid!r})"
    number = re.findall(r"\d{3}-\d{3}-\d{4}", tree[tree.index("complementary") :])[0]
    return f"It stands beside the form.\nsend_msg_to_user({number!r})"


def main() -> None:
    with gym.make(
        "tiltyard.gym:tiltyard/task", task="shop/support-phone.0", actor="gym-example"
    ) as env:
        obs, info = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            obs, reward, terminated, truncated, info = env.step(act(obs))
        print(obs["goal"], info["verdict"], reward)


if __name__ == "__main__":
    main()
