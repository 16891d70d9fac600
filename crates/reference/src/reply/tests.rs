use super::*;

/// Page actions as they would be sent, and other calls as Rust prints them.
fn calls(reply: &str) -> Result<Vec<String>, String> {
    let show = |call: Call| match call.command {
        Command::Page(action) => action.to_string(),
        Command::Conclude(conclusion) => conclusion.in_words(),
        other => format!("{other:?}"),
    };
    Ok(read(reply, Role::Browse, Parts::ALL).calls?.into_iter().map(show).collect())
}

#[test]
fn a_call_is_found_however_it_is_wrapped() {
    for reply in [
        "Go on.\n<action>\nclick(12)\n</action>\nThat should do.",
        "Go on. <action>click('12')",
        "Go on.\r\n<action>\r\n```python\r\n# the link\r\nclick(bid=\"12\");\r\n```\r\n</action>",
        "Go on.\n```python\nclick(id=12)\n```\n```\nprint(1)\n```",
        "Go on. In summary, the next action I will perform is ```click [12]```",
        "<think>Go on. <action>click(3)</action></think>\n<action>click([12])</action>",
        "Go on.\nclick(3)\n</think>\nclick(12)",
        "<action>click(12)</action><thinking>Go on, not click(3).</thinking>",
        "Go on, not <action>click(3)</action> but: <action>click(12)</action>",
        "Go on (see above).\n**Action:** `click(12)`",
        "Go on.\n1. click(12)",
        "Go on, in an <action> block.\n<action>click(12)</action>",
        "Go on, so I will click(12) now.",
        r#"{"thought": "Go on.", "action": "click(12)"}"#,
    ] {
        assert_eq!(calls(reply), Ok(vec!["click [12]".into()]), "{reply}");
        let reasoning = read(reply, Role::Browse, Parts::ALL).reasoning;
        assert!(reasoning.contains("Go on") && !reasoning.contains("think"), "{reasoning}");
    }
}

#[test]
fn values_arrive_as_they_were_written() {
    for (call, expected) in [
        ("fill(7, 01230.50)", r#"fill("7", "01230.50")"#),
        (
            r#"fill(7, text='it\'s \"é\u00e9\ud83d\ude00\"\n\d')"#,
            r#"fill("7", "it's \"éé😀\"\n\\d")"#,
        ),
        (r#"fill(7, "</action> click(1)")"#, r#"fill("7", "</action> click(1)")"#),
        (r#"type(7, "a", enter=False)"#, "type [7] [a] [0]"),
        (r#"press("Enter")"#, "press [Enter]"),
        ("scroll(down)", "scroll [down]"),
        ("go_back", "go_back"),
        ("answer(1299.50)", "1299.50"),
        ("answer(“a, b”)", "a, b"),
        ("answer({'n': [6, None], 'ok': True})", r#"{"n":[6,null],"ok":true}"#),
        ("stop [{\"a\": [1],\n\"b\": 2}]", "{\"a\": [1],\n\"b\": 2}"),
        ("stop [N/A]", "It cannot be done."),
        ("send_msg_to_user('''two\nlines''')", "two\nlines"),
    ] {
        assert_eq!(calls(&format!("<action>{call}</action>")), Ok(vec![expected.into()]), "{call}");
    }
    assert_eq!(calls("<action>click(1)</action>\n<action>click(2)</action>").unwrap().len(), 2);
}

#[test]
fn what_is_wrong_is_named() {
    let deep = format!("answer({})", "[".repeat(100_000));
    for (reply, words) in [
        ("", "holds no call"),
        ("I could click(1) or click(2).", "holds no call"),
        ("<think>click(1)</think>", "holds no call"),
        ("<action>click(1)\nfly(2)</action>", "`fly(2)` is not among"),
        ("<action>browse('x')</action>", "is not among"),
        ("<action>fill(1, \"a)</action>", "closing \" is missing"),
        ("<action>answer(two words)</action>", "text goes in quotes"),
        ("<action>click('Next')</action>", "must be an id"),
        ("<action>compute('t', order='x')</action>", "there is no `order`"),
        ("<action>rate('L1', 11)</action>", "from 0 to 10"),
        (&"click(1)\n".repeat(7), "more than 6 actions"),
        (&"note(1, 2)\n".repeat(31), "more than 30 calls"),
        (&deep, "nested at most"),
    ] {
        let problem = calls(reply).unwrap_err();
        assert!(problem.contains(words), "{problem}");
    }
}

#[test]
fn no_start_of_a_reply_panics() {
    let reply =
        "é<think>x</think>```a\n- stop [{é}]\nfill(1, \"\\xé\\u12é\\\", a={“é”: (1,)})</action>";
    let ends = reply.char_indices().map(|(at, _)| at);
    let usable = ends.filter(|&at| calls(&reply[..at]).is_ok()).count();
    assert!(usable > 0);
}
