"""MediaWiki's pages as its administrator sees them, and the widgets that its tasks do not reach."""

import re

import picture
from visitor import Visit, Visitor

PAGES = [
    "Port_Ansel",
    "Talk:Port_Ansel",
    "Port_Ansel?action=edit",
    "Port_Ansel?action=protect",
    "Port_Ansel?action=delete",
    "Special:MovePage/Port_Ansel",
    "Special:RecentChanges",
    "Special:Watchlist",
    "Special:Search?search=ferry&profile=advanced&fulltext=1",
    "Special:Log",
    "Special:AllPages",
    "Special:UserRights/Rowan",
    "Special:CreateAccount",
    "Special:SpecialPages",
]


def search_suggestions(page: Visitor) -> None:
    page.type(page.find("searchbox"), "Kelder")
    suggestion = page.find("link", "Kelderwick", after=page.find("contentinfo"))
    page.look()
    page.do("click", suggestion)
    page.find("heading", "Kelderwick")


def sortable_table(page: Visitor) -> None:
    page.click("columnheader|button", "Minutes")
    page.look()
    page.read(" 35 .* 50 .* 80 .* 230 ")


def watch_star(page: Visitor) -> None:
    page.click("link", "Watch")
    page.read("added to your watchlist")
    page.look()
    page.do("reload")
    page.find("link", "Unwatch")


def calendar(page: Visitor) -> None:
    page.click("button", "Search for contributions.*")
    page.click("generic", "No date selected")
    page.look()
    page.do("click", page.icon("oo-ui-icon-previous"))
    page.click("generic", "15")
    page.click("button", "Search")
    page.expect(bool(re.search(r"start=\d{4}-\d\d-15", page.attempt.observation.url)), True)


def tags_with_lookup(page: Visitor) -> None:
    page.click("radio", "Partial.*", after=page.find("radiogroup"))
    page.type(page.find("textbox", "Pages"), "Kelder")
    option = page.find("option", "Kelderwick")
    page.look()
    page.do("click", option)
    page.click("combobox", "Other time:")
    page.click("option", "1 week")
    page.click("button", "Block this user")
    page.read("has been blocked")
    page.open("/wiki/Special:BlockList")
    page.find("link", "Kelderwick")


def upload(page: Visitor) -> None:
    page.do("upload_file", page.find("button", "Source filename:"), picture.NAME)
    page.until(lambda: page.value("textbox", "Destination filename:"), "no file was chosen")
    page.click("button", "Upload file")
    page.find("heading", f"File:{picture.NAME}")
    page.look()


def preference_tabs(page: Visitor) -> None:
    for tab in page.all("tab"):
        page.do("click", tab)
        page.look()
    page.click("tab", "Editing")
    box = "Mark all edits minor by default"
    page.do("check", page.find("checkbox", box))
    page.click("button", "Save")
    page.read("preferences have been saved")
    page.expect(page.find("checkbox", box).properties["checked"], "true")


def revision_radios(page: Visitor) -> None:
    page.do("check", page.all("radio")[-1])
    page.click("button", "Compare selected revisions")
    page.find("heading", ".*Difference between revisions.*")
    page.look()


WIDGETS = [
    ("Main_Page", search_suggestions),
    ("Skerrow_Ferries", sortable_table),
    ("MV_Petrel", watch_star),
    ("Special:Contributions/Rowan", calendar),
    ("Special:Block/Rowan", tags_with_lookup),
    ("Special:Upload", upload),
    ("Special:Preferences", preference_tabs),
    ("Port_Ansel?action=history", revision_radios),
]

VISITS = [
    *(Visit(page, f"/wiki/{page}") for page in PAGES),
    *(Visit(operate.__name__, f"/wiki/{page}", operate) for page, operate in WIDGETS),
]
