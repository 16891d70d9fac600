"""BrowserGym's own helpers, on real observations."""

import json
import os
import re

import pytest
from browsergym.core.observation import extract_dom_extra_properties
from browsergym.utils.obs import flatten_axtree_to_str, flatten_dom_to_str, overlay_som, prune_html
from helpers import NEWSLETTER, bid, line, properties, tree

OPTIONS = [
    "with_visible",
    "with_clickable",
    "with_center_coords",
    "with_bounding_box_coords",
    "with_som",
    "filter_visible_only",
    "filter_with_bid_only",
    "filter_som_only",
    "hide_bid_if_invisible",
    "hide_all_bids",
]


def html(obs, **options):
    return flatten_dom_to_str(obs["dom_object"], obs["extra_element_properties"], **options)


def check_agreement(obs):
    """The tree, the DOM and the properties have the same bids."""
    extra = obs["extra_element_properties"]
    from_dom = extract_dom_extra_properties(obs["dom_object"], scale_factor=1)
    assert from_dom.keys() == extra.keys()
    for key, theirs in from_dom.items():
        assert extra[key] == theirs | {"bbox": theirs["bbox"] and pytest.approx(theirs["bbox"])}
    in_tree = re.findall(r"^\t*\[(\w+)\]", tree(obs, skip_generic=False), re.MULTILINE)
    assert in_tree and set(in_tree) <= set(re.findall(r' bid="(\w+)"', html(obs)))


def test_the_helpers_work_on_the_shop(shop, make):
    env = make(shop, NEWSLETTER)
    obs, _ = env.reset()
    check_agreement(obs)
    assert obs["goal_object"] == ({"type": "text", "text": obs["goal"]},)
    assert flatten_axtree_to_str(obs["axtree_object"]).startswith("RootWebArea '")
    plain_tree, plain_html = tree(obs), html(obs)
    for option in OPTIONS:
        assert tree(obs, **{option: True}) not in (plain_tree, ""), option
        assert html(obs, **{option: True}) not in (plain_html, ""), option

    orders = bid(obs, "link 'My orders'")
    assert f"[{orders}] link 'My orders', clickable, visible, som" in tree(
        obs, with_clickable=True, with_visible=True, with_som=True
    )
    assert "Newsletter email" not in tree(obs, filter_visible_only=True)
    pruned = prune_html(plain_html)
    assert len(pruned) < len(plain_html) and "<script" not in pruned
    assert re.search(rf'<a bid="{orders}"[^>]* href="/account/orders"', pruned)

    screenshot = obs["screenshot"]
    marked = overlay_som(screenshot, obs["extra_element_properties"])
    x, y, width, height = map(round, properties(obs, "link 'My orders'")["bbox"])
    around = slice(y, y + height), slice(x, x + width)
    assert screenshot.shape == (720, 1280, 3) and (marked[around] != screenshot[around]).any()

    obs, *_ = env.step(f"mouse_click({x + width / 2}, {y + height / 2})")
    assert obs["url"].endswith("/account/orders") and "columnheader 'Total'" in tree(obs)
    check_agreement(obs)


def test_the_dom_changes_no_id(site):
    def ids(*observe):
        with site.attempt(0, observe=observe) as attempt:
            attempt.step(f"click [{attempt.observation.find('generic', 'Card').id}]")
            return [node.id for node in attempt.observation.nodes]

    assert ids("nodes", "dom_nodes") == ids("nodes")


def check_awkward_page(env):
    obs, _ = env.reset()
    check_agreement(obs)
    for node, visibility, marked in [
        ("button 'Press me'", 1, True),
        ("generic 'Card'", 1, True),
        ("link 'Other page'", 1, True),
        ("In the shadow", 1, True),
        ("Inner field", 1, True),
        ("In the pane", 1, True),
        ("Covered", 1, False),
        ("Scrolled away", 0, False),
        ("Low in the frame", 0, False),
        ("Far away", 0, False),
    ]:
        found = properties(obs, node)
        assert (found["visibility"], found["set_of_marks"]) == (visibility, marked), node
        assert found["clickable"], node
    assert re.findall(r"<(li|b)\b", html(obs, filter_som_only=True)) == ["li"]
    visible = tree(obs, filter_visible_only=True)
    assert "Near text" in visible and "Free delivery" in visible and "Far text" not in visible
    assert 'bid="7"' not in html(obs) and "Hidden" in html(obs) and "Hidden" not in tree(obs)

    x, y, width, height = properties(obs, "Inner field")["bbox"]
    obs, *_ = env.step(
        f"""fill('{bid(obs, "'PIN'")}', 'hunter2') check('{bid(obs, "'Agree'")}')
        mouse_click({x + width / 2}, {y + height / 2}) keyboard_type('Ada')"""
    )
    assert obs["focused_element_bid"] == bid(obs, "Inner field")
    assert "checked='true'" in line(obs, "'Agree'") and "value='•••••••'" in line(obs, "'PIN'")
    assert all(part in html(obs) for part in ['value="Ada"', 'value="•••••••"', "checked"])
    assert "hunter2" not in json.dumps([obs["dom_object"], obs["axtree_object"]])

    obs, *_ = env.step(f"click('{bid(obs, 'Ask')}')")
    visible = tree(obs, filter_visible_only=True)
    assert "alertdialog 'Sure?'" in visible and "Press me" in visible and "Press" in html(obs)
    obs, *_ = env.step(f"click('{bid(obs, 'OK')}')")
    assert "alertdialog" not in tree(obs)


def test_an_awkward_page_on_chromium(site, make):
    check_awkward_page(make(site, 0))


@pytest.mark.skipif("TILTYARD_TEST_WEBVIEW" not in os.environ, reason="it needs a display")
def test_an_awkward_page_on_the_webview_with_a_server_of_its_own(site_args, make):
    viewport = {"width": 900, "height": 640}
    env = make(None, 0, serve_args=[*site_args, "--browser=webview"], viewport=viewport)
    check_awkward_page(env)
    assert env.step("noop(0)")[0]["screenshot"].shape == (640, 900, 3)
