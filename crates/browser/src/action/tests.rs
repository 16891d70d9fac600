use super::*;

/// `text` parses to the action that prints as `printed`, and that parses back to the same action.
#[track_caller]
fn reads(text: &str, printed: &str) {
    let action = Action::parse(text).unwrap();
    assert_eq!(action.to_string(), printed);
    assert_eq!(Action::parse(printed).unwrap(), action);
}

#[track_caller]
fn refuses(text: &str, cause: &str) {
    let error = Action::parse(text).unwrap_err().to_string();
    assert!(error.contains(cause), "`{error}` lacks `{cause}`");
}

#[test]
fn printed_actions_read_back_unchanged() {
    for text in [
        "click [12]",
        "hover [3]",
        "type [7] [mugs] [0]",
        "select [4] [Price: low to high]",
        "press [Control+Shift+Tab]",
        "press [Control++]",
        "press [F5]",
        "scroll [up]",
        "goto [http://shop.test/?q=a[1]]",
        "go_back",
        "go_forward",
        "new_tab",
        "tab_focus [2]",
        "close_tab",
        "stop [a [b] c]",
        r#"click("1", button="right", modifiers=["Control","Shift"])"#,
        r#"dblclick("1")"#,
        r#"mouse_dblclick(10.5, 20, button="middle")"#,
        "mouse_move(1, 2)",
        r#"type("1", "a\nb", enter=False)"#,
        r#"fill("1", "say \"hi\" \\ é😀\u0001")"#,
        r#"focus("1")"#,
        r#"press("1", "Space")"#,
        r#"select_option("1", ["a","b"])"#,
        r#"check("1")"#,
        r#"uncheck("1")"#,
        r#"drag_and_drop("1", [3, 4])"#,
        "mouse_drag_and_drop(1, 2, 3, 4)",
        r#"upload_file("1", ["a.txt"])"#,
        r#"mouse_upload_file(1, 2, ["a.txt"])"#,
        "scroll(0, -200)",
        "scroll_at(1, 2, 3, 4)",
        "mouse_down(1, 2)",
        r#"mouse_up(1, 2, button="right")"#,
        r#"keyboard_down("Shift")"#,
        r#"keyboard_up("A")"#,
        r#"keyboard_type("a")"#,
        r#"keyboard_insert_text("a")"#,
        "reload()",
        r#"accept_dialog("x")"#,
        "dismiss_dialog()",
        "noop(20)",
        r#"send_msg_to_user("one\ntwo")"#,
        r#"report_infeasible("no such order")"#,
    ] {
        reads(text, text);
    }
}

#[test]
fn brackets_are_read_as_webarena_reads_them() {
    reads("  click[5] because it is next\n", "click [5]");
    reads("type [5] [hi]", "type [5] [hi] [1]");
    reads("type [5] [a] [2]", "type [5] [a] [2] [1]");
    reads("scroll down", "scroll [down]");
    reads("press [ctrl + a]", "press [Control+a]");
    reads("press [enter]", "press [Enter]");
    reads("upload [2] [a b.png]", r#"upload_file("2", ["a b.png"])"#);
    reads("stop [click('1')]", "stop [click('1')]");
    for empty in ["stop N/A", "stop []", "stop [a\nb]", "stop"] {
        assert_eq!(Action::parse(empty), Ok(Action::Stop(String::new())));
    }
    for text in ["type [5] [1]", "type [5] []", "type [5] [] [0]"] {
        refuses(text, "`type [ID] [TEXT] [0 or 1]`");
    }
    refuses("click  [5]", "`click [ID]`");
    refuses("scroll [direction=down]", "`scroll [up or down]`");
    refuses("click [99999999999]", "too large");
}

#[test]
fn calls_are_read_as_python_would() {
    reads("click('12')", "click [12]");
    reads("click(12)", "click [12]");
    reads("scroll (0, 200)", "scroll(0, 200)");
    reads("I will open it.\n```\nclick(bid='12', modifiers=(),)  # hover('3')\n```", "click [12]");
    reads(r#"fill('1', '''it's''')"#, r#"fill("1", "it's")"#);
    reads(r#"fill('1', '\ud83d\ude00\x41\d')"#, r#"fill("1", "😀A\\d")"#);
    reads("select_option('1', 'Red')", "select [1] [Red]");
    reads("keyboard_press('KeyA')", "press [a]");
    reads("send_msg_to_user('use click(\"1\")')", "stop [use click(\"1\")]");
    reads("noop()", "noop(1000)");
}

#[test]
fn a_bad_action_says_what_to_write() {
    refuses("", "is empty");
    refuses("Click [5]", "`click [12]`");
    refuses("click('a51')", "`bid` must be an id from the tree");
    refuses("fill('1')", "in fill(bid, value, enable_autocomplete_menu): `value` is missing");
    refuses("fill('1', 'a", "closing ' is missing");
    refuses("click('1', bid='2')", "given twice");
    refuses("click('1', force=True)", "no parameter `force`");
    refuses("click(open('x'))", "must be quoted text");
    refuses("mouse_click(inf, 1)", "must be quoted text");
    refuses("click('1')\nclick('2')", "one action");
    refuses("press [Hyper+a]", "not a modifier");
    refuses("press [Foo]", "no key `Foo`");
    refuses("scroll(0, 1e39)", "`delta_y` must be a number, at most 10000000 from 0");
    refuses("noop(1e6)", "from 0 to 30000");
    refuses(&format!("select_option('1', {}", "[".repeat(50_000)), "must be quoted text");
}

#[test]
fn sizes_and_numbers_have_limits() {
    let stop = |bytes: usize| format!("stop [{}]", "a".repeat(bytes - "stop []".len()));
    assert!(Action::parse(&stop(MAX_ACTION_BYTES)).is_ok());
    refuses(&stop(MAX_ACTION_BYTES + 1), "at most 100000 bytes");
    reads("drag_and_drop([1e7, 0], [0, -1e7])", "mouse_drag_and_drop(10000000, 0, 0, -10000000)");
    refuses("drag_and_drop('1', [0, -10000001])", "at most 10000000 from 0");
}
