//! WebArena's grammar, `click [12]`, read as WebArena reads it, with `select` and `upload` added.

use std::{str::FromStr, sync::LazyLock};

use regex::{Captures, Regex};

use super::{Action, ParseError, Place};

/// A verb, the pattern that follows it, and its form for error messages.
const FORMS: &[(&str, &str, &str)] = &[
    ("click", r" ?\[([0-9]+)\]", "click [ID]"),
    ("hover", r" ?\[([0-9]+)\]", "hover [ID]"),
    ("type", r" ?\[([0-9]+)\] ?\[(.+)\] ?\[([0-9]+)\]", "type [ID] [TEXT] [0 or 1]"),
    ("select", r" ?\[([0-9]+)\] ?\[(.+)\]", "select [ID] [OPTION]"),
    ("upload", r" ?\[([0-9]+)\] ?\[(.+)\]", "upload [ID] [FILE]"),
    ("press", r" ?\[(.+)\]", "press [KEYS]"),
    ("scroll", r" ?\[?(up|down)\]?", "scroll [up or down]"),
    ("goto", r" ?\[(.+)\]", "goto [URL]"),
    ("go_back", "", "go_back"),
    ("go_forward", "", "go_forward"),
    ("new_tab", "", "new_tab"),
    ("tab_focus", r" ?\[([0-9]+)\]", "tab_focus [N]"),
    ("close_tab", "", "close_tab"),
    ("stop", r"(?: ?\[(.+)\])?", "stop [ANSWER]"),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let compile = |(verb, rest, _): &(&str, &str, &str)| Regex::new(&format!("{verb}{rest}"));
    FORMS.iter().map(compile).collect::<Result<_, _>>().expect("the patterns are constants")
});

/// `None` if the text does not start with one of this grammar's verbs.
pub(super) fn parse(text: &str) -> Option<Result<Action, ParseError>> {
    let verb = match text.split_once('[') {
        Some((before, _)) => before.trim(),
        None => text.split_whitespace().next()?,
    };
    let index = FORMS.iter().position(|(known, ..)| *known == verb)?;
    let presses_enter_by_default =
        verb == "type" && !text.ends_with("[0]") && !text.ends_with("[1]");
    let text = if presses_enter_by_default { format!("{text} [1]") } else { text.to_owned() };
    Some(match PATTERNS[index].captures(&text) {
        Some(parts) => build(verb, &parts),
        None => Err(ParseError::new(format!("`{verb}` is written `{}`", FORMS[index].2))),
    })
}

fn build(verb: &str, parts: &Captures<'_>) -> Result<Action, ParseError> {
    let text = |group| parts.get(group).map_or("", |found| found.as_str()).to_owned();
    let node = || number(&parts[1]).map(Place::Node);
    Ok(match verb {
        "click" => Action::click(node()?),
        "hover" => Action::Hover(node()?),
        "type" => Action::Type { id: number(&parts[1])?, text: text(2), enter: &parts[3] == "1" },
        "select" => Action::Select { id: number(&parts[1])?, options: vec![text(2)] },
        "upload" => Action::Upload { on: node()?, files: vec![text(2)] },
        "press" => Action::Press { id: None, chord: parts[1].parse()? },
        "scroll" => Action::ScrollPage { down: &parts[1] == "down" },
        "goto" => Action::Goto(text(1)),
        "go_back" => Action::GoBack,
        "go_forward" => Action::GoForward,
        "new_tab" => Action::NewTab,
        "tab_focus" => Action::FocusTab(number(&parts[1])?),
        "close_tab" => Action::CloseTab,
        _ => Action::Stop(text(1)),
    })
}

fn number<T: FromStr>(digits: &str) -> Result<T, ParseError> {
    digits.parse().map_err(|_| ParseError::new(format!("the number {digits} is too large")))
}

/// The action in this grammar, if it has a form here. Some text does not survive the trip.
pub(super) fn print(action: &Action) -> Option<String> {
    Some(match action {
        Action::Click { on: Place::Node(id), .. } => format!("click [{id}]"),
        Action::Hover(Place::Node(id)) => format!("hover [{id}]"),
        Action::Type { id, text, enter } => format!("type [{id}] [{text}] [{}]", u8::from(*enter)),
        Action::Select { id, options } => format!("select [{id}] [{}]", options.first()?),
        Action::Press { id: None, chord } => format!("press [{chord}]"),
        Action::ScrollPage { down } => format!("scroll [{}]", if *down { "down" } else { "up" }),
        Action::Goto(url) => format!("goto [{url}]"),
        Action::GoBack => "go_back".into(),
        Action::GoForward => "go_forward".into(),
        Action::NewTab => "new_tab".into(),
        Action::FocusTab(index) => format!("tab_focus [{index}]"),
        Action::CloseTab => "close_tab".into(),
        Action::Stop(answer) => format!("stop [{answer}]"),
        _ => return None,
    })
}
