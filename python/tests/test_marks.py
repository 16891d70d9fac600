"""BrowserGym itself, on the same page over CDP, finds the same boxes and marks."""

import pytest
from browsergym.core import observation as browsergym
from helpers import NEWSLETTER
from playwright.sync_api import sync_playwright
from tiltyard.gym.page import Page

TAGS = {"A", "BUTTON", "INPUT", "LI", "P", "IMG"}


def elements(dom, properties):
    """The properties of the common elements, in document order."""
    strings, nodes = dom["strings"], dom["documents"][0]["nodes"]
    for name, attributes in zip(nodes["nodeName"], nodes["attributes"], strict=True):
        if strings[name] in TAGS:
            named = dict(zip(attributes[::2], attributes[1::2], strict=True))
            yield properties[strings[named[strings.index("bid")]]]


def test_the_shops_elements_have_browsergyms_properties(shop):
    attempt = shop.attempt(NEWSLETTER, cdp=True, observe=["nodes", "dom_nodes"])
    with attempt, sync_playwright() as playwright:
        obs = Page().keys(attempt.observation)
        page = playwright.chromium.connect_over_cdp(attempt.cdp_url).contexts[0].pages[0]
        browsergym._pre_extract(page)
        dom = browsergym.extract_dom_snapshot(page)
        attempt.report(reasoning="It only looked.")
    ours = list(elements(obs["dom_object"], obs["extra_element_properties"]))
    theirs = list(elements(dom, browsergym.extract_dom_extra_properties(dom, scale_factor=1)))
    assert sum(each["set_of_marks"] for each in theirs) > 20
    for own, other in zip(ours, theirs, strict=True):
        assert own["set_of_marks"] == other["set_of_marks"]
        assert own["visibility"] == pytest.approx(other["visibility"], abs=0.05)
        if other["visibility"] > 0:
            assert own["bbox"] == pytest.approx(other["bbox"], abs=1)
