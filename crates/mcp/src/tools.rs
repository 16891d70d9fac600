//! The tools, as a model reads of them. Some hosts show no server instructions, so each description
//! stands alone. The schemas keep to what every provider accepts: flat objects of plain types.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

const ACTIONS: &str =
    "Take one step in the browser, and get the page that follows. ID is a number \
in brackets from the latest page.
click(ID), dblclick(ID), hover(ID), check(ID), uncheck(ID)
fill(ID, \"text\") replaces a field's value; type(ID, \"text\", enter=True) types after it
press(ID, \"Enter\"), keyboard_press(\"Control+a\")
select_option(ID, \"label\"), drag_and_drop(ID, ID), upload_file(ID, \"name\")
goto(\"/path or URL\"), go_back(), go_forward(), reload(), new_tab(), tab_focus(N), tab_close()
mouse_click(X, Y), scroll(DX, DY), in a screenshot's pixels
accept_dialog(), dismiss_dialog(), noop(MILLISECONDS)
WebArena's form, such as `click [12]`, works too. The tree covers the whole page, so there is no \
need to scroll. A failed action says why, and the attempt goes on. Steps may be limited.";

type Property = (&'static str, Value);

enum Effect {
    Reads,
    /// It changes the attempt's own copy of the sites, or the record.
    Adds,
    /// It throws the attempt's chance away.
    Discards,
}

pub(crate) fn all(tell_impossible: bool) -> Vec<Tool> {
    let mut tools = vec![
        tool(
            ("list_tasks", "List tasks", Effect::Reads),
            "List the web tasks that can be attempted, a page at a time, each with its id, sites \
             and words. Begin one with start_attempt.",
            [],
            vec![
                text("search", "Only tasks whose id or words hold all of these words."),
                text("site", "Only tasks on this site."),
                count("page", 1, "Counting from 1."),
            ],
        ),
        tool(
            ("start_attempt", "Start an attempt", Effect::Adds),
            "Begin a task in a fresh, logged-in browser. Gives the task's words and the first \
             page. Go on with act, and end with answer. The attempt is recorded and counted.",
            [text("task", "An id from list_tasks.")],
            vec![],
        ),
        tool(
            ("act", "Act in the browser", Effect::Adds),
            ACTIONS,
            [text("action", "One action, such as click(12) or fill(7, \"mugs\").")],
            of_a_step(),
        ),
        tool(
            ("observe", "Read the page's tree", Effect::Reads),
            "The page as it is now: its address, tabs and accessibility tree, a line an element, \
             such as `[12] link 'Next page'`. A long tree comes in parts. It is not a step.",
            [],
            vec![
                part(),
                text("find", "Only the lines that hold this text, in any case."),
                attempt(),
            ],
        ),
        tool(
            ("screenshot", "Look at the page", Effect::Reads),
            "A picture of what the browser's window shows now. Use it for maps, photos and \
             layout. It is not a step.",
            [],
            vec![attempt()],
        ),
        tool(
            ("read_text", "Read text", Effect::Reads),
            "The text of an element or of the whole page, as a person would read it. It is \
             shorter than the tree, and is not a step.",
            [],
            vec![
                count("id", 0, "The element's id. Without it, the whole page."),
                part(),
                attempt(),
            ],
        ),
        tool(
            ("read_table", "Read a table", Effect::Reads),
            "All rows of a table on the page, under their column names. It is not a step.",
            [],
            vec![
                count("id", 0, "The table, or an element in it. Without it, the page's largest."),
                part(),
                attempt(),
            ],
        ),
        tool(
            ("query_elements", "Find elements", Effect::Reads),
            "The shown elements that match a CSS selector, each with the id that act takes, its \
             text, and attributes such as href and value. It is not a step.",
            [text("selector", "Such as `main a[href*=\"/product/\"]`.")],
            vec![part(), attempt()],
        ),
        tool(
            ("answer", "Finish the attempt", Effect::Adds),
            "End the attempt and get its verdict. Call it when the task is done, whether or not \
             it asks a question. If the task asks to see a page, leave that page open.",
            [text(
                "answer",
                "Only what was asked for, with no explanation; empty if nothing was. If \
                 start_attempt gave a response format, the JSON that it describes.",
            )],
            of_a_step(),
        ),
        tool(
            ("abandon_attempt", "Give up", Effect::Discards),
            "Give the attempt up and free its browser. It is scored as it stands, with no answer.",
            [],
            vec![attempt()],
        ),
    ];
    tools.extend(tell_impossible.then(|| {
        tool(
            ("report_infeasible", "Say that it cannot be done", Effect::Adds),
            "End the attempt by saying that the task cannot be done, and get its verdict. Some \
             tasks cannot: what they ask for is not there, or the site has no way to do it.",
            [text("reason", "What stands in the way.")],
            of_a_step(),
        )
    }));
    tools
}

fn tool<const REQUIRED: usize>(
    (name, title, effect): (&'static str, &str, Effect),
    description: &'static str,
    required: [Property; REQUIRED],
    optional: Vec<Property>,
) -> Tool {
    let names: Vec<_> = required.iter().map(|(name, _)| *name).collect();
    let properties: JsonObject =
        required.into_iter().chain(optional).map(|(name, form)| (name.into(), form)).collect();
    let schema = JsonObject::from_iter([
        ("type".into(), "object".into()),
        ("properties".into(), properties.into()),
        ("required".into(), names.into()),
        ("additionalProperties".into(), false.into()),
    ]);
    // The gateway lets nothing but the task's sites through, so the world is closed.
    let hints = ToolAnnotations::new()
        .read_only(matches!(effect, Effect::Reads))
        .destructive(matches!(effect, Effect::Discards))
        .open_world(false);
    Tool::new(name, description, schema).with_title(title).with_annotations(hints)
}

fn of_a_step() -> Vec<Property> {
    let cost = "In US dollars, since the last step. Leave it out unless it is known.";
    vec![
        text("reasoning", "Why, in a sentence or two. It is shown in the replay."),
        count("tokens", 0, "Model tokens since the last step. Leave it out unless it is known."),
        ("cost", json!({ "type": "number", "minimum": 0, "description": cost })),
        attempt(),
    ]
}

fn attempt() -> Property {
    text("attempt", "The attempt's id. It is needed only while several are running.")
}

fn part() -> Property {
    count("part", 1, "Which part of a long result, counting from 1.")
}

fn text(name: &'static str, description: &str) -> Property {
    (name, json!({ "type": "string", "description": description }))
}

fn count(name: &'static str, least: u32, description: &str) -> Property {
    (name, json!({ "type": "integer", "minimum": least, "description": description }))
}
