"""Playwright's side of the tests of CDP. Each scene prints its attempt's id and its last reply."""

import json
import os
import sys

from playwright.sync_api import Error, sync_playwright


class Attempt:
    def __init__(self, task):
        reply = api.post("/v1/attempts", data={"task": task, "cdp": True}).json()
        self.id, self.address = reply["id"], reply["cdp_url"]
        self.connect()

    def connect(self):
        self.browser = playwright.chromium.connect_over_cdp(self.address)
        (self.context,) = self.browser.contexts
        self.page = self.context.pages[0]

    def send(self, route, **body):
        return api.post(f"/v1/attempts/{self.id}/{route}", data=body).json()

    def stop(self, answer=""):
        print(json.dumps({"id": self.id, **self.send("steps", action=f"stop [{answer}]")}))


def refusal(act):
    try:
        act()
    except Error as error:
        return str(error)
    raise AssertionError("it was not refused")


def gestures():
    attempt = Attempt("0")
    page, site = attempt.page, os.environ["SITE"]
    attempt.send("reasoning", reasoning="First the name.", tokens=5, cost=0.25)
    attempt.send("reasoning", reasoning="It is Ann.", tokens=2)
    page.get_by_label("Name").fill("Ann")
    page.get_by_label("PIN").press_sequentially("hunter2")
    page.get_by_label("Size").select_option("Large")
    page.get_by_label("Day").fill("2030-01-02")
    choose = "it => { it.value = 'Small'; it.dispatchEvent(new Event('input')) }"
    page.get_by_label("Size").evaluate(choose)
    page.get_by_label("Gift").press("Space")
    page.get_by_label("Photo").set_input_files(
        {"name": "a.txt", "mimeType": "text/plain", "buffer": b"a"}
    )
    page.get_by_text("Twice").dblclick()
    page.get_by_text("Menu").hover()
    page.get_by_role("link", name="Item").click()
    page.once("dialog", lambda dialog: dialog.accept("Bo"))
    page.get_by_role("button", name="Ask").click()
    assert page.title() == "Bo"
    page.get_by_role("button", name="Ask").click()
    page.get_by_label("Name").press("Enter")
    page.wait_for_url("**/note*")
    page.go_back()
    page.reload()
    attempt.send("steps", action="press [Tab]")

    with page.expect_popup() as opened:
        page.get_by_role("link", name="Popup").click()
    opened.value.close()
    other = attempt.context.new_page()
    other.goto(f"{site}/note")
    other.get_by_label("New note").fill("milk")
    other.keyboard.press("Enter")
    # Reading a tab is not working in it.
    assert page.title() == "Form"
    attempt.send("reasoning", reasoning="The PIN was hunter2.", cost=0.5)
    attempt.browser.close()
    attempt.stop()


def guards():
    attempt = Attempt("1")
    page, site, elsewhere = attempt.page, os.environ["SITE"], os.environ["ELSEWHERE"]
    paths = [tab.url.removeprefix(site) for tab in attempt.context.pages]
    assert paths == ["/form", "/news", "/quick", "/"], paths
    browser = attempt.browser.new_browser_cdp_session()
    targets = browser.send("Target.getTargets")["targetInfos"]
    assert sum(target["type"] == "page" for target in targets) == 4, targets

    page.set_viewport_size({"width": 400, "height": 300})
    page.screenshot(full_page=True)
    assert page.evaluate("[innerWidth, innerHeight]") == [1280, 720]
    connect = "url => new Promise(end => { const s = new WebSocket(url); s.onopen = s.onerror = e => end(e.type) })"
    assert page.evaluate(connect, attempt.address) == "error"
    dial = playwright.chromium.connect_over_cdp
    assert "403" in refusal(lambda: dial(attempt.address[:-1]))
    assert "403" in refusal(lambda: dial(attempt.address, headers={"Origin": site}))
    assert "not an http" in refusal(lambda: page.goto(f"file://{os.path.abspath(__file__)}"))
    session = attempt.context.new_cdp_session(page)
    assert "Tiltyard refuses" in refusal(lambda: session.send("Page.crash"))
    page.evaluate("document.body.insertAdjacentHTML('beforeend', '<b>'.repeat(70))")
    assert session.send("DOM.getDocument", {"depth": -1})["root"]["children"]

    context = attempt.browser.new_context(proxy={"server": elsewhere, "bypass": "127.0.0.1"})
    stranger = context.new_page()
    assert stranger.goto(elsewhere).status == 403
    stranger.goto(f"{site}/news")
    assert "Sign In" in stranger.content()
    browser.send("Browser.close")

    # All is still there for the next connection, and a script's navigation is work in its tab.
    attempt.connect()
    assert len(attempt.context.pages) == 5
    attempt.context.pages[2].evaluate("location = '/late'")
    attempt.context.pages[2].wait_for_url("**/late")
    attempt.stop()
    assert "ECONNREFUSED" in refusal(attempt.connect)


def unseen_changes():
    attempt = Attempt("chain/family.0")
    submit = """async email => {
        const field = document.querySelector('footer input[type=email]');
        field.value = email;
        await fetch(field.form.action, {method: 'POST', body: new URLSearchParams(new FormData(field.form))});
    }"""
    attempt.page.evaluate(submit, "ann@family.example")
    attempt.page.evaluate(submit, "unasked@mail.example")
    attempt.page.close()
    attempt.browser.close()
    attempt.stop()


def tidying_up():
    attempt = Attempt("0")
    attempt.page.goto(f"{os.environ['SITE']}/note")
    attempt.context.new_page()
    attempt.page.bring_to_front()
    for page in attempt.context.pages:
        page.close()
    attempt.browser.close()
    attempt.stop()


def own_tab():
    attempt = Attempt("0")
    page = attempt.context.new_page()
    page.goto(f"{os.environ['SITE']}/note")
    page.close()
    attempt.stop()


def script_last():
    attempt = Attempt("0")
    helper = attempt.context.new_page()
    helper.goto(f"{os.environ['SITE']}/news")
    helper.close()
    attempt.page.evaluate("location = '/note'")
    attempt.page.wait_for_url("**/note")
    attempt.page.close()
    attempt.stop()


def popup_last():
    attempt = Attempt("0")
    attempt.page.get_by_role("link", name="Popup").evaluate("link => { link.href = '/note' }")
    with attempt.page.expect_popup():
        attempt.page.get_by_role("link", name="Popup").click()
    attempt.page.close()
    attempt.stop()


def logged_out():
    attempt = Attempt("1")
    attempt.page.goto(f"{os.environ['SITE']}/note")
    attempt.page.get_by_label("New note").fill("milk")
    attempt.page.keyboard.press("Enter")
    attempt.context.clear_cookies()
    attempt.stop()


def hang():
    attempt = Attempt("0")
    attempt.page.evaluate("setTimeout(() => { for (;;); })")
    attempt.stop("It stands")


def step_limit():
    attempt = Attempt("shop/join-newsletter.0")
    field = attempt.page.get_by_label("Newsletter email")
    button = attempt.page.get_by_role("button", name="Subscribe")
    field.fill("first@work.example")
    button.click()

    def go_too_far():
        field.fill("second@work.example")
        button.click()

    assert "closed" in refusal(go_too_far)
    attempt.stop()


with sync_playwright() as playwright:
    api = playwright.request.new_context(
        base_url=os.environ["TILTYARD_URL"],
        extra_http_headers={"Authorization": f"Bearer {os.environ['TILTYARD_TOKEN']}"},
        timeout=0,
    )
    for scene in sys.argv[1:]:
        globals()[scene]()
