"""Each of BrowserGym's actions, through its own action set, with what it does to a page."""

from browsergym.core.action.highlevel import ACTION_SUBSETS, HighLevelActionSet
from helpers import bid, line, properties, tree


class Player:
    def __init__(self, env):
        self.env = env
        self.obs, _ = env.reset()
        self.used = set()

    def do(self, action):
        """Gives the events that the page heard meanwhile."""
        before = self._heard()
        self.obs, *self.outcome = self.env.step(action)
        assert self.obs["last_action_error"] == "", action
        self.used.add(action.split("(")[0])
        return self._heard().removeprefix(before)

    def middle(self, node):
        x, y, width, height = properties(self.obs, node)["bbox"]
        return f"{x + width / 2}, {y + height / 2}"

    def _heard(self):
        return tree(self.obs).partition("status 'Heard'")[2].rstrip("'")


def test_every_action_has_its_effect(site, make):
    actions = HighLevelActionSet(list(ACTION_SUBSETS))
    player = Player(make(site, 0, action_mapping=actions.to_python_code))
    do, middle = player.do, player.middle
    nodes = ["'Press me'", "textbox 'Name'", "'Card'", "'Tray'", "combobox", "'Receipt'"]
    press, name, card, tray, size, receipt = (bid(player.obs, node) for node in nodes)

    def shows(node, text):
        return text in line(player.obs, node)

    assert do("noop(0)") == ""
    assert "mouseover:card" in do(f"hover('{card}')")
    assert "click:tray+shift" in do(f"click('{tray}', modifiers=['Shift'])")
    assert "dblclick:card" in do(f"dblclick('{card}')")
    dragged = do(f"drag_and_drop('{card}', '{tray}')")
    assert "mousedown:card" in dragged and "mouseup:tray" in dragged
    assert "mouseover:card" in do(f"mouse_move({middle(nodes[2])})")
    assert "mousedown:card" in do(f"mouse_down({middle(nodes[2])})")
    assert "mouseup:tray" in do(f"mouse_up({middle(nodes[3])})")
    assert "contextmenu:card" in do(f"mouse_click({middle(nodes[2])}, button='right')")
    assert "dblclick:tray" in do(f"mouse_dblclick({middle(nodes[3])})")
    dragged = do(f"mouse_drag_and_drop({middle(nodes[3])}, {middle(nodes[2])})")
    assert "mousedown:tray" in dragged and "mouseup:card" in dragged

    do(f"focus('{press}')")
    assert player.obs["focused_element_bid"] == press
    do(f"fill('{name}', 'Ada', True)")
    assert "keydown:x" in do("keyboard_type('xy')")
    assert "keydown" not in do("keyboard_insert_text('z!')")
    do("keyboard_press('Backspace')")
    assert shows("textbox 'Name'", "value='Adaxyz', focused")
    assert do("keyboard_down('Shift')").strip() == "keydown:Shift;"
    assert do("keyboard_up('Shift')").strip() == "keyup:Shift;"
    assert "keydown:Home" in do(f"press('{name}', 'ControlOrMeta+Home')")
    do(f"clear('{name}')")
    assert not shows("textbox 'Name'", "value")
    do(f"select_option('{size}', ['Large'])")
    assert shows("option 'Large'", "selected=True")
    do(f"upload_file('{receipt}', 'first.txt')")
    assert shows("'Receipt'", "first.txt")
    do(f"mouse_upload_file({middle(nodes[5])}, ['second.txt'])")
    assert shows("'Receipt'", "second.txt")

    do(f"scroll_at({middle('In the pane')}, 0, 40)")
    assert properties(player.obs, "Scrolled away")["visibility"] == 1
    top = properties(player.obs, "heading")["bbox"][1]
    do("mouse_move(700, 500)\nscroll(0, 300)")
    player.used.add("scroll")
    assert properties(player.obs, "heading")["bbox"][1] == top - 300

    home = player.obs["url"]
    other = home + "other.html"
    for action, urls, active in [
        (f"goto('{other}')", (other,), 0),
        ("go_back()", (home,), 0),
        ("go_forward()", (other,), 0),
        ("new_tab()", (other, "about:blank"), 1),
        ("tab_focus(0)", (other, "about:blank"), 0),
        ("tab_close()", ("about:blank",), 0),
    ]:
        do(action)
        assert (player.obs["open_pages_urls"], player.obs["active_page_index"][0]) == (urls, active)

    do("send_msg_to_user('There are 42.')")
    assert player.outcome[:3] == [1.0, True, False]
    assert player.obs["chat_messages"][-1]["message"] == "There are 42."
    player.obs, _ = player.env.reset()
    do("report_infeasible('None are shown.')")
    assert player.outcome[:3] == [0.0, True, False]
    assert [each["role"] for each in player.obs["chat_messages"][1:]] == ["user", "infeasible"]
    assert player.used == set(actions.action_set)
