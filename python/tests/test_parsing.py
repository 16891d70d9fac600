"""Actions are read as BrowserGym's own parser reads them."""

import pytest
from browsergym.core.action.highlevel import ACTION_SUBSETS, HighLevelActionSet
from browsergym.core.action.parsers import highlevel_action_parser
from tiltyard.gym import UnsupportedAction
from tiltyard.gym.actions import NAMES, find_calls, mapped_calls, split_action

EVERY_ACTION = HighLevelActionSet(list(ACTION_SUBSETS))
EXAMPLES = [example for action in EVERY_ACTION.action_set.values() for example in action.examples]
TEXTS = [
    "",
    "I don't know what to do (yet).",
    "Let's search.\n```python\nfill('12', \"it's (not) #1\")\npress('12', 'Enter')\n```",
    "click('1') click('2'),click('3');\n\nclick ( '4' , )",
    "# click('1')\nclick('2')  # not click('3')",
    "click('1', # the first\n button='right', modifiers=['Shift',])",
    "send_msg_to_user('''two\nlines with click('1') and \"\"\"''')",
    r"send_msg_to_user('\$5 \u00e9 \n \'') then scroll(-1.5e2, +3)",
    "the button (5) is next: click('5')",
    "click(bid) or click(1 + 2) or print(click('3'))",
    "fill('1', 'never closed) click('2')",
    "page.click('1') and f({'a': [None, True]}, ('b', 2))",
    "send_msg_to_user('日本語 😀')",
]


@pytest.mark.filterwarnings("ignore:invalid escape")
def test_calls_are_found_where_browsergym_finds_them():
    assert set(EVERY_ACTION.action_set) <= NAMES and len(EXAMPLES) > 50
    for text in TEXTS + EXAMPLES:
        theirs = [
            f"{name}({', '.join(map(repr, arguments))})"
            for found in highlevel_action_parser.search_string(text).as_list()
            for name, arguments in found
        ]
        assert [str(call) for call in split_action(text)[0]] == theirs, text


def test_the_code_of_browsergyms_action_sets_gives_the_same_calls():
    action = "\n".join(EXAMPLES)
    assert mapped_calls(action, EVERY_ACTION.to_python_code) == mapped_calls(action, find_calls)


def test_what_a_model_writes_is_at_worst_an_error_of_the_action():
    for text in ["", "scroll(1e999, 0)", "f(" * 50_000, "f" + "(" * 5000 + ")" * 5000, "f('\0')"]:
        with pytest.raises(ValueError):
            mapped_calls(text, find_calls)
    with pytest.raises(NameError, match="`button`"):
        mapped_calls("the button (5) is next: click('5')", find_calls)


def test_code_that_needs_playwright_is_refused_whole():
    for code in ["click('1')\npage.mouse.click(1, 2)", "for _ in 'ab': click('1')", "wave()"]:
        with pytest.raises(UnsupportedAction, match="cdp_url"):
            mapped_calls(code, lambda action: action)
