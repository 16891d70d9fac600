"""Finds the calls in a BrowserGym action. Nothing is ever executed as Python."""

import ast
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..errors import TiltyardError

ActionMapping = Callable[[str], str]

NAMES = frozenset(
    [
        "noop",
        "send_msg_to_user",
        "report_infeasible",
        "click",
        "dblclick",
        "hover",
        "fill",
        "clear",
        "focus",
        "press",
        "select_option",
        "check",
        "uncheck",
        "drag_and_drop",
        "upload_file",
        "scroll",
        "scroll_at",
        "mouse_move",
        "mouse_down",
        "mouse_up",
        "mouse_click",
        "mouse_dblclick",
        "mouse_drag_and_drop",
        "mouse_upload_file",
        "keyboard_down",
        "keyboard_up",
        "keyboard_press",
        "keyboard_type",
        "keyboard_insert_text",
        "goto",
        "go_back",
        "go_forward",
        "new_tab",
        "tab_close",
        "tab_focus",
        "reload",
        "accept_dialog",
        "dismiss_dialog",
    ]
)

_COMMENT_OR_WORD = re.compile(r"#.*|(?P<name>[^\W\d]\w*)(?P<opening>\s*\()?")
_ARGUMENT_TOKEN = re.compile(
    r"""
    \s+ | \#.*
    | '''(?:\\[\s\S]|[^\\])*?''' | \"\"\"(?:\\[\s\S]|[^\\])*?\"\"\"
    | '(?:\\[\s\S]|[^\\'\n])*' | "(?:\\[\s\S]|[^\\"\n])*"
    | [-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?
    | (?:True|False|None)\b | [^\W\d]\w*\s*=
    | [][(){},:]
    """,
    re.VERBOSE,
)
# What BrowserGym's action sets put before their functions.
_PREAMBLE = re.compile(r"(demo_mode|retry_with_force) = |if demo_mode is None:")


class UnsupportedAction(TiltyardError):
    """An `action_mapping` gave code that needs Playwright's `page`."""


@dataclass(frozen=True)
class Call:
    name: str
    positional: tuple[Any, ...]
    named: dict[str, Any]

    def __str__(self) -> str:
        named = [f"{name}={value!r}" for name, value in self.named.items()]
        return f"{self.name}({', '.join([*map(repr, self.positional), *named])})"


def split_action(action: str) -> tuple[list[Call], str]:
    """The calls with literal arguments that stand anywhere in a text, and the rest of the text."""
    calls, prose = [], []
    at = prose_start = 0
    while word := _COMMENT_OR_WORD.search(action, at):
        at = word.end()
        end = _closing(action, at) if word["opening"] else None
        if end is None:
            continue
        try:
            calls.append(_read_call(word["name"], _parse(f"f({action[at:end]}", "eval").body))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
        prose.append(action[prose_start : word.start()])
        at = prose_start = end
    prose.append(action[prose_start:])
    return calls, "\n".join(part.strip() for part in prose if part.strip())


def find_calls(action: str) -> str:
    """The default `action_mapping`. It takes any number of calls to any action, amid any text."""
    calls, _ = split_action(action)
    for call in calls:
        if call.name not in NAMES:
            raise NameError(f"there is no action `{call.name}`")
    return "\n".join(map(str, calls))


def mapped_calls(action: str, mapping: ActionMapping) -> list[Call]:
    """The calls in the code that a mapping gives. Any exception but `UnsupportedAction` is the
    action's error."""
    calls = []
    for statement in _parse(mapping(action), "exec").body:
        match statement:
            case ast.FunctionDef() | ast.Import() | ast.ImportFrom():
                pass
            case ast.Expr(ast.Call(ast.Name(name))) if name in NAMES:
                calls.append(_read_call(name, statement.value))
            case _ if not _PREAMBLE.match(code := ast.unparse(statement)):
                raise UnsupportedAction(
                    f"the action mapping gave `{code[:200]}`, but only BrowserGym's own actions can "
                    "be taken; an agent that needs Playwright can use an attempt's `cdp_url`"
                )
    if not calls:
        raise ValueError("the action holds no call, such as click('12')")
    return calls


def _closing(text: str, at: int) -> int | None:
    """Just past the parenthesis that closes these arguments, if they are all literals."""
    depth = 1
    while token := _ARGUMENT_TOKEN.match(text, at):
        at = token.end()
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth == 0:
            return at
    return None


def _parse(code: str, mode: str) -> Any:
    # Models write escapes such as `\$`, which Python keeps, and warns of.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(code, mode=mode)


def _read_call(name: str, call: ast.expr) -> Call:
    if isinstance(call, ast.Call):
        with suppress(ValueError, TypeError):
            named = {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
            return Call(name, tuple(map(ast.literal_eval, call.args)), named)
    raise ValueError(f"the arguments of `{name}` must be quoted text, numbers or lists")
