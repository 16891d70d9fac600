"""Solutions to MiniWoB++ tasks, one or more for each kind of widget.

Each reads its instruction from the tree, and counts only if the page then shows a full reward. It is
written for the sort of episode that the one seed gives.
"""

import calendar
import json
import math
import re
from collections.abc import Callable
from functools import partial

from PIL import ImageColor
from tiltyard import Node
from visitor import Stuck, Visit, Visitor, spot

Solution = Callable[[Visitor], None]

_SOLUTIONS: dict[str, Solution] = {}


def visits(paths: list[str]) -> list[Visit]:
    """One to each page, with its solution if it has one."""
    listed = []
    for path in paths:
        name = re.sub(r"^/(miniwob/)?|(/wrapper)?\.html$", "", path)
        solution = _SOLUTIONS.get(name)
        operate = partial(_solve_for_reward, solution) if solution else None
        listed.append(Visit(name, path, operate))
    pasting = partial(_solve_for_reward, copy_and_paste)
    return [*listed, Visit("clipboard", "/miniwob/copy-paste.html", pasting, compared=False)]


def _solve_for_reward(solution: Solution, page: Visitor) -> None:
    solution(page)
    page.expect(page.read(r"Last reward: (-?\d\.\d\d)"), ("1.00",))


def solves(*tasks: str) -> Callable[[Solution], Solution]:
    def note(solution: Solution) -> Solution:
        _SOLUTIONS.update(dict.fromkeys(tasks, solution))
        return solution

    return note


def submit(page: Visitor) -> None:
    page.click("button", "Submit")


def number_in(page: Visitor, pattern: str) -> int:
    return int(page.read(pattern)[0])


# Buttons and fields


@solves("click-button", "unicode-test")
def buttons(page: Visitor) -> None:
    page.click("button", page.read('Click on the "(.+?)" button')[0])


@solves("click-link")
def scripted_links(page: Visitor) -> None:
    page.click("generic", re.escape(*page.read('the link "(.+?)"')))


@solves("click-checkboxes", "click-option")
def checkboxes_and_radios(page: Visitor) -> None:
    for name in page.read("Select (.+?) and click")[0].split(", "):
        page.do("check", page.find("checkbox|radio", name))
    submit(page)


@solves("choose-list", "click-scroll-list")
def lists(page: Visitor) -> None:
    wanted = page.read("Select (.+?) from the")[0].split(", ")
    page.do("select_option", page.find("combobox|listbox"), wanted)
    submit(page)


@solves("form-sequence-3")
def scripted_list(page: Visitor) -> None:
    option, button = page.read('Choose (.+?) from the dropdown.*?labeled "(.+?)"')
    page.click("generic", "▾")
    page.look()
    page.click("listitem", option)
    page.click("button", button)


@solves("enter-text", "enter-password")
def text_and_passwords(page: Visitor) -> None:
    [text] = page.read('Enter .*?"(.+?)" into')
    for field in page.all("textbox"):
        page.type(field, text)
    submit(page)


@solves("enter-date")
def native_date(page: Visitor) -> None:
    page.do("fill", page.find("Date"), *page.read("Enter (.+?) as the date"))
    submit(page)


@solves("enter-time")
def native_time(page: Visitor) -> None:
    page.do("fill", page.find("InputTime"), *page.read("Enter (.+?) as the time"))
    submit(page)


@solves("use-autocomplete")
def autocomplete(page: Visitor) -> None:
    start, end = page.read('starts with "(.+?)" and ends with "(.+?)"')
    page.type(page.find("textbox"), start)
    suggestion = page.find(".*", f"{start}.*{end}")
    page.look()
    page.do("click", suggestion)
    submit(page)


def pick_date(page: Visitor, field: Node, month: int, day: int) -> None:
    """In jQuery UI's calendar."""
    page.do("click", field)
    months = list(calendar.month_name)
    while (shown := months.index(page.read(rf"({'|'.join(months[1:])}) 20\d\d")[0])) != month:
        page.click("link", "Prev.*" if shown > month else "Next.*")
    page.look()
    page.click("link", str(day))


@solves("choose-date")
def date_picker(page: Visitor) -> None:
    month, day = map(int, page.read(r"Select (\d+)/(\d+)/"))
    pick_date(page, page.find("textbox"), month, day)
    submit(page)


@solves("use-slider")
def slider(page: Visitor) -> None:
    wanted = number_in(page, r"Select (-?\d+) with")
    handle = page.icon("ui-slider-handle")
    page.drag(spot(handle.bounds), spot(handle.bounds, 1.5, -0.5))
    gap = wanted - number_in(page, r"hit Submit\. (-?\d+)")
    for _ in range(abs(gap)):
        page.do("press", handle, "ArrowUp" if gap > 0 else "ArrowDown")
    submit(page)


@solves("use-spinner")
def spinner(page: Visitor) -> None:
    wanted = number_in(page, r"Select (-?\d+) with")
    for _ in range(abs(wanted)):
        page.do("click", page.icon("ui-spinner-up" if wanted > 0 else "ui-spinner-down"))
    submit(page)


@solves("use-colorwheel")
def colour_picker(page: Visitor) -> None:
    [colour] = page.read("Select (.+?) with the color picker")
    field = page.find("textbox")
    before = page.value("textbox")
    page.do("click", field)
    page.do("mouse_click", *spot(page.all("Canvas")[1].bounds))
    page.until(lambda: page.value("textbox") != before, "the wheel picked no colour")
    page.do("fill", field, bytes(ImageColor.getrgb(colour)).hex())
    page.click("StaticText", "Select .*")
    submit(page)


# Panels and menus


@solves("click-tab-2", "click-collapsible-2")
def tabs_and_accordion(page: Visitor) -> None:
    link = re.escape(*page.read('the link "(.+?)"'))
    for tab in page.all("tab"):
        page.do("click", tab)
        if page.all("generic", link):
            page.look()
            return page.click("generic", link)


@solves("click-dialog-2")
def dialog(page: Visitor) -> None:
    [label] = page.read('labeled "(.+?)"')
    page.click("button", "Close" if label == "x" else label)


@solves("click-menu")
def hover_menu(page: Visitor) -> None:
    *parents, leaf = page.read(r"Select (\S+)")[0].split(">")
    for parent in parents:
        page.do("hover", page.find("menuitem", parent))
    item = page.find("menuitem", leaf)
    page.look()
    page.do("click", item)


@solves("click-pie")
def pie_menu(page: Visitor) -> None:
    [label] = page.read('labeled "(.+?)"')
    page.click("generic", r"\+")
    page.click("generic", label)


@solves("navigate-tree")
def tree(page: Visitor) -> None:
    [name] = page.read('named "(.+?)"')
    while not page.all("generic", name):
        page.do("click", page.icon("expandable-hitarea"))
    page.click("generic", name)


@solves("search-engine")
def pagination(page: Visitor) -> None:
    words, place = page.read(r'enter "(.+?)".*?click the (\d+)')
    page.do("fill", page.find("textbox"), words)
    page.click("button", "Search")
    number, index = divmod(int(place) - 1, 3)
    page.click("link", str(number + 1))
    page.look()
    page.do("click", page.all("link")[index])


@solves("email-inbox")
def email_icons(page: Visitor) -> None:
    [sender] = page.read("email by (.+?) and click the star")
    page.do("click", page.icon("star", after=page.find("StaticText", sender)))


@solves("social-media")
def social_icons(page: Visitor) -> None:
    user, button = page.read('user (@.+?), click on the "(.+?)"')
    post = page.find("StaticText", f".* {user}( .*)?")
    page.do("click", page.icon(button.lower(), after=post))


# The mouse


@solves("drag-box")
def dragging(page: Visitor) -> None:
    page.do("drag_and_drop", page.find("generic", "s"), page.find("generic", "L"))
    submit(page)


@solves("drag-items")
def sorting(page: Visitor) -> None:
    name, place = page.read(r"Drag (\S+) to the (\d)")
    items = page.all("StaticText", r"\S+", after=page.find("list"))
    page.do("drag_and_drop", page.find("StaticText", name), items[int(place) - 1])


@solves("drag-items-grid")
def sorting_a_grid(page: Visitor) -> None:
    [name] = page.read(r"Drag (\S+) to the center")
    items = page.all("StaticText", r"\S+", after=page.find("list"))
    page.do("drag_and_drop", page.find("StaticText", name), items[4])


@solves("resize-textarea")
def resizing(page: Visitor) -> None:
    [way] = page.read("is (larger|smaller) than")
    corner, by = page.icon("ui-resizable-se").bounds, 1.5 if way == "larger" else -0.5
    page.drag(spot(corner), spot(corner, by, by))
    submit(page)


@solves("click-shape")
def svg_text(page: Visitor) -> None:
    page.click("generic", page.read(r"Click on a small (\w)\b")[0])


@solves("grid-coordinate")
def svg_shapes(page: Visitor) -> None:
    x, y = map(int, page.read(r"\((-?\d),(-?\d)\)"))
    dots = sorted(page.all("generic", ""), key=lambda dot: spot(dot.bounds))
    page.do("click", dots[5 * (x + 2) + 2 - y])


@solves("drag-shapes")
def dragging_svg_shapes(page: Visitor) -> None:
    page.read("Drag all circles")
    box = next(each for each in page.drawn("rect") if "container" in each.attributes.get("id", ""))
    for circle in page.drawn("circle"):
        page.do("drag_and_drop", str(circle.id), str(box.id))
    submit(page)


@solves("draw-line")
def drawing_a_line(page: Visitor) -> None:
    x, y = spot(page.drawn("circle")[0].bounds)
    across, down = (0, 25) if page.read("Draw a (.+?) line") == ("vertical",) else (25, 0)
    page.drag((x - across, y - down), (x + across, y + down))
    submit(page)


@solves("draw-circle")
def drawing_freehand(page: Visitor) -> None:
    x, y = spot(page.drawn("circle")[0].bounds)
    turns = [math.tau * step / 12 for step in range(13)]
    points = [(x + 20 * math.cos(turn), y + 20 * math.sin(turn)) for turn in turns]
    page.do("mouse_down", *points[0])
    for point in points[1:]:
        page.do("mouse_move", *point)
    page.do("mouse_up", *points[-1])
    submit(page)


@solves("scroll-text-2", "sign-agreement")
def scrolling_a_text_area(page: Visitor) -> None:
    distance = 2000 if page.read("to the (bottom|top) of") == ("bottom",) else -2000
    page.do("scroll_at", *spot(page.find("textbox").bounds), 0, distance)
    if not page.all("button", "Agree"):
        return submit(page)
    name, button = page.read('the name "(.+?)" then press "(.+?)"')
    page.do("fill", page.find("textbox", "Name"), name)
    page.click("button", button)


# Text


@solves("highlight-text")
def highlighting(page: Visitor) -> None:
    paragraph = page.all("StaticText")[1].bounds
    page.drag(spot(paragraph, 0, 0.1), spot(paragraph, 1, 0.9))
    submit(page)


def copy_and_paste(page: Visitor) -> None:
    empty, full = sorted(page.all("textbox"), key=lambda field: "value" in field.properties)
    page.do("press", full, "Control+a")
    page.do("keyboard_press", "Control+c")
    page.do("press", empty, "Control+v")
    submit(page)


@solves("text-editor")
def rich_editor(page: Visitor) -> None:
    word, style = page.read(r"give the text (\S+) the style (bold|italic|underline)")
    editor = page.find("textbox")
    page.do("press", editor, "Control+Home")
    for _ in range(page.value("textbox").index(word)):
        page.do("keyboard_press", "ArrowRight")
    for _ in word:
        page.do("keyboard_press", "Shift+ArrowRight")
    page.do("click", page.icon(f"ql-{style}"))
    submit(page)


@solves("terminal")
def terminal(page: Visitor) -> None:
    [extension] = page.read(r"the extension (\S+)")
    page.type(page.find("textbox"), "ls\n")
    [file] = page.read(rf"user\$ ls.*? (\S+{re.escape(extension)}) ")
    page.type(page.find("textbox"), f"rm {file}\n")


# Flights


@solves("book-flight")
def booking(page: Visitor) -> None:
    origin, goal, month, day = page.read(r"shortest .*? from: (.+?) to: (.+?) on (\d+)/(\d+)/")
    for label, place in [("From:", origin), ("To:", goal)]:
        page.type(page.find("textbox", label), place)
        page.click("generic|listitem", f".*{re.escape(place)}.*")
    pick_date(page, page.find("textbox", ""), int(month), int(day))
    page.click("button", "Search")
    page.look()
    minutes = [
        60 * int(hours) + int(rest)
        for node in page.nodes
        for hours, rest in re.findall(r"(\d+)h (\d+)m", node.name)
    ]
    if not minutes:
        raise Stuck("no flights are listed")
    page.do("click", page.all("button", "Book flight.*")[minutes.index(min(minutes))])


def trip_of(page: Visitor) -> dict[str, str]:
    return {key: str(value) for key, value in json.loads(*page.read(r"(\{.*?\})")).items()}


@solves("flight/AA")
def american_airlines(page: Visitor) -> None:
    trip = trip_of(page)
    for label, key in [("From", "Departure City"), ("To", "Destination City")]:
        field = page.find("textbox", f"{label} .*")
        page.do("clear", field)
        page.type(field, trip[key])
        page.click("link|menuitem|listitem", rf"\w+ - {trip[key]}(,.*| McC.*)?")
    for index, leg in enumerate(["Departure", "Returning"]):
        opener = page.all("button", ".*Open Calendar.*")[index]
        pick_date(page, opener, int(trip[f"{leg} Month"]), int(trip[f"{leg} Day"]))
    page.click("button", "Search")


@solves("flight/Alaska")
def alaska_airlines(page: Visitor) -> None:
    trip = trip_of(page)
    for label, key in [("From", "Departure City"), ("To", "Destination City")]:
        page.type(page.find("textbox", label), trip[key])
        page.click("listitem", f"{trip[key]}.*")
    for label, key in [("Depart", "Departure Day"), ("Return", "Returning Day")]:
        page.click("textbox", label)
        page.look()
        page.click("link", trip[key])
        page.click("generic", "DONE")
    page.click("button", "Find Flights")
