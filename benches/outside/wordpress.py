"""WordPress's pages as its administrator sees them, and the widgets that its tasks do not reach."""

import picture
from visitor import Visit, Visitor, spot

PAGES = [
    "/",
    "/?s=harbour",
    "/contact/",
    "/wp-admin/edit-comments.php",
    "/wp-admin/themes.php",
    "/wp-admin/plugins.php",
    "/wp-admin/users.php",
    "/wp-admin/user-new.php",
    "/wp-admin/profile.php",
    "/wp-admin/export.php",
    "/wp-admin/options-general.php",
    "/wp-admin/options-discussion.php",
    "/wp-admin/options-permalink.php",
]


def rich_editor(page: Visitor) -> None:
    page.type(page.find("textbox", after=page.find("Iframe")), "Tide tables")
    page.click("button", "Paragraph")
    page.look()
    page.click("menuitem.*", "Heading 2.*")
    page.do("keyboard_press", "Shift+Home")
    page.click("button", "Italic.*")
    page.click("button", "Insert/edit link.*")
    page.type(page.find("combobox|textbox", "Paste URL.*"), "/contact/")
    page.look()
    page.click("button", "Apply")
    page.click("button", "Text")
    markup = page.find("textbox", after=page.find("button", "Text")).properties.get("value")
    page.expect(markup, '<h2><a href="/contact/"><em>Tide tables</em></a></h2>')

    page.type(page.find("combobox", "Add New Tag"), "ferr")
    page.click("option", "ferr.*")
    page.click("button", "Add")
    page.find("button", "Remove term: ferr.*")

    page.click("link", "Set featured image")
    page.click("tab", "Media Library")
    page.click("checkbox", "The marsh in spring")
    page.look()
    page.click("button", "Set featured image")
    page.find("link", "Remove featured image")
    page.click("button", "Save Draft")
    page.read("Post draft updated")


def upload_and_crop(page: Visitor) -> None:
    page.click("button", "Add New")
    page.do("upload_file", page.find("button", "Select Files.*"), picture.NAME)
    page.click("checkbox", "Slate")
    page.click("button", "Edit Image")
    page.find("button", ".*Crop")
    page.look()
    image = page.find("image", "", after=page.find("button", ".*Redo")).bounds
    page.drag(spot(image, 0.1, 0.1), spot(image, 0.6, 0.6))
    page.click("button", ".*Crop")
    page.until(lambda: "disabled" not in page.find("button", "Save").properties, "no crop")
    page.click("button", "Save")
    page.read(r"Dimensions: (19|20)\d by 1[45]\d pixels")


def quick_edit(page: Visitor) -> None:
    page.click("button", "Screen Options.*")
    page.look()
    page.do("uncheck", page.find("checkbox", "Tags"))
    page.expect(page.all("columnheader", "Tags"), [])
    row = page.all("row")[1]
    page.do("hover", row)
    page.click("button", "Quick edit.*", after=row)
    page.look()
    page.do("fill", page.find("textbox", "Title"), "Spring tides")
    page.click("button", "Update")
    page.find("link", "“Spring tides” .*")


def confirmation(page: Visitor) -> None:
    page.do("hover", page.find("link", "“Opinion” .*"))
    page.click("button", "Delete “Opinion”")
    page.click("button", "OK")
    page.until(lambda: not page.all("link", "“Opinion” .*"), "the category is still listed")


def sorting_a_menu(page: Visitor) -> None:
    items = page.all("StaticText", "Category|Page", after=page.find("heading", "Menu structure"))
    page.do("drag_and_drop", items[-1], items[0])
    # WordPress may scroll this button from under the mouse as it takes the focus.
    page.do("press", page.find("button", "Save Menu"), "Enter")
    page.read("has been updated.*Bulk Select Contact")


def dragging_a_widget(page: Visitor) -> None:
    search = page.find("heading", "Search", after=page.find("heading", "Footer"))
    page.do("drag_and_drop", page.find("heading", "Calendar"), search)
    page.find("button", "Edit widget: Calendar")
    page.look()
    page.do("reload")
    page.find("button", "Edit widget: Calendar")


def dragging_a_panel(page: Visitor) -> None:
    page.do(
        "drag_and_drop", page.find("heading", "Quick Draft"), page.find("heading", "At a Glance")
    )
    page.do("reload")
    page.read("Quick Draft.*Activity")


def customizer(page: Visitor) -> None:
    page.find("heading", ".*THE WRENHAVEN COURIER", after=page.find("Iframe"))
    page.click("heading", "Colors & Dark Mode.*")
    page.click("button", "Select Color")
    page.look()
    before = page.value("textbox", "Background color")
    page.do("drag_and_drop", page.icon("iris-square-value"), page.icon("iris-palette"))
    page.until(lambda: page.value("textbox", "Background color") != before, "no colour was picked")
    page.click("button", ".*Back")

    page.click("heading", "Additional CSS.*")
    page.type(page.find("textbox"), ".site-title::after { content: 'Extra'; }")
    page.look()
    page.find("heading", "(?i).*Courier ?Extra")
    page.click("button", "Publish")
    page.find("button", "Published")


WIDGETS = [
    ("post-new.php", rich_editor),
    ("upload.php", upload_and_crop),
    ("edit.php", quick_edit),
    ("edit-tags.php?taxonomy=category", confirmation),
    ("nav-menus.php", sorting_a_menu),
    ("widgets.php", dragging_a_widget),
    ("index.php", dragging_a_panel),
    ("customize.php", customizer),
]

VISITS = [
    *(Visit(page, page) for page in PAGES),
    *(Visit(operate.__name__, f"/wp-admin/{page}", operate) for page, operate in WIDGETS),
]
