"""The peer harnesses. Each imports its packages late, since no one environment holds them all."""

import json
import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any, ClassVar

from contender import Action, Contender, Setting, element_id

CHROMIUM_FLAGS = (
    "--no-sandbox",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


def use_chromium(path: str) -> None:
    """Send every Playwright launch to `path`.

    WebArena and BrowserGym's chat window have no option for this.
    """
    from playwright.sync_api import BrowserType

    launch = BrowserType.launch

    def launch_ours(self: BrowserType, **options: Any) -> Any:
        options["args"] = [*options.get("args", ()), *CHROMIUM_FLAGS]
        return launch(self, executable_path=path, **options)

    BrowserType.launch = launch_ours


class BrowserGym(Contender):
    """Defaults: slow_mo is 1000 ms and every observation waits 500 ms."""

    packages = ("browsergym-core", "playwright")
    options: ClassVar[dict[str, float]] = {}

    def __init__(self, setting: Setting) -> None:
        from browsergym.core.env import BrowserEnv
        from browsergym.core.task import OpenEndedTask
        from browsergym.utils.obs import flatten_axtree_to_str

        use_chromium(setting.chromium)
        logging.getLogger("browsergym").setLevel(logging.ERROR)
        self.env = BrowserEnv(OpenEndedTask, **self.options)
        self.flatten = flatten_axtree_to_str

    def text(self, obs: dict[str, Any]) -> str:
        return str(self.flatten(obs["axtree_object"]))

    def reset(self, url: str) -> str:
        self.env.task_kwargs["start_url"] = url
        return self.text(self.env.reset()[0])

    def step(self, action: Action, observation: str) -> str:
        bid = element_id(action, observation)
        code = f"click({bid!r})" if action.text is None else f"fill({bid!r}, {action.text!r})"
        obs = self.env.step(code)[0]
        if obs["last_action_error"]:
            raise RuntimeError(obs["last_action_error"])
        return self.text(obs)

    def observe(self) -> str:
        return self.text(self.env._get_obs())

    def close(self) -> None:
        self.env.close()


class BrowserGymTuned(BrowserGym):
    """Both waits at zero."""

    options: ClassVar[dict[str, float]] = {"slow_mo": 0, "pre_observation_delay": 0.0}


class WebArena(Contender):
    """What run.py's main block sets, which overrides its own argument defaults."""

    packages = ("libwebarena", "playwright")
    sleep_s: ClassVar[float] = 2.0

    def __init__(self, setting: Setting) -> None:
        warnings.filterwarnings("ignore", module="beartype")
        from webarena.browser_env import ScriptBrowserEnv, create_id_based_action

        use_chromium(setting.chromium)
        self.parse = create_id_based_action
        self.env = ScriptBrowserEnv(
            observation_type="accessibility_tree",
            current_viewport_only=True,
            save_trace_enabled=True,
            sleep_after_execution=self.sleep_s,
        )

    def reset(self, url: str) -> str:
        with tempfile.TemporaryDirectory() as folder:
            config = Path(folder, "task.json")
            config.write_text(json.dumps({"start_url": url}))
            return str(self.env.reset(options={"config_file": str(config)})[0]["text"])

    def step(self, action: Action, observation: str) -> str:
        node = element_id(action, observation)
        code = f"click [{node}]" if action.text is None else f"type [{node}] [{action.text}] [0]"
        obs, *_, info = self.env.step(self.parse(code))
        if info["fail_error"]:
            raise RuntimeError(info["fail_error"])
        return str(obs["text"])

    def observe(self) -> str:
        return str(self.env._get_obs()["text"])

    def close(self) -> None:
        self.env.close()


class WebArenaNoSleep(WebArena):
    """Only the sleep differs; tracing stays on."""

    sleep_s = 0.0


class PlaywrightFloor(Contender):
    """Act, wait for the known effect, take one snapshot. No screenshot, no element ids."""

    packages = ("playwright",)
    # Looks at the heading and the counters only, so it costs the same on every page.
    SHOWS = """effect => [...document.querySelectorAll("body > h1, body > p")]
        .some(node => node.textContent.includes(effect))"""

    def __init__(self, setting: Setting) -> None:
        from playwright.sync_api import sync_playwright

        self.playwright = sync_playwright().start()
        self.browser = self.playwright.chromium.launch(
            executable_path=setting.chromium, args=CHROMIUM_FLAGS
        )
        self.page: Any = None

    def reset(self, url: str) -> str:
        if self.page is not None:
            self.page.context.close()
        self.page = self.browser.new_context().new_page()
        self.page.goto(url)
        return self.observe()

    def step(self, action: Action, observation: str) -> str:
        target = self.page.locator("nav").get_by_role(action.role, name=action.name, exact=True)
        if action.text is None:
            target.click()
            self.page.wait_for_function(self.SHOWS, arg=action.effect)
            self.page.wait_for_load_state("domcontentloaded")
        else:
            target.fill(action.text)
        return self.observe()

    def observe(self) -> str:
        body = self.page.locator("body")
        if hasattr(body, "aria_snapshot"):
            return str(body.aria_snapshot())
        return json.dumps(self.page.accessibility.snapshot())  # Playwright before 1.49.

    def close(self) -> None:
        self.browser.close()
        self.playwright.stop()
