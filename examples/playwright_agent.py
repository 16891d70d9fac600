"""An agent that brings Playwright: it replaces the bio on its forum profile.

Set TILTYARD_URL and TILTYARD_TOKEN to what `tiltyard serve` prints, or start it with
    tiltyard run --only 'forum/change-bio.*' --cdp --agent-command 'python examples/playwright_agent.py'
"""

import os

from playwright.sync_api import sync_playwright

with sync_playwright() as playwright:
    api = playwright.request.new_context(
        base_url=os.environ["TILTYARD_URL"],
        extra_http_headers={"Authorization": f"Bearer {os.environ['TILTYARD_TOKEN']}"},
        timeout=0,
    )
    task = os.environ.get("TILTYARD_TASK", "forum/change-bio.0")
    wish = {"task": task, "actor": "playwright-example", "cdp": True}
    attempt = api.post("/v1/attempts", data=wish).json()
    route = f"/v1/attempts/{attempt['id']}"

    page = playwright.chromium.connect_over_cdp(attempt["cdp_url"]).contexts[0].pages[0]
    api.post(f"{route}/reasoning", data={"reasoning": "The account's menu leads to its profile."})
    page.get_by_role("button", name="nora_ellison").click()
    page.get_by_role("menuitem", name="Edit profile").click()
    page.get_by_role("textbox", name="Bio").fill(attempt["intent"].split('"')[1])
    page.get_by_role("button", name="Save profile").click()

    print(api.post(f"{route}/steps", data={"action": "stop []"}).json()["verdict"])
