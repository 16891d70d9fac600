//! Turns the steps that touch the browser into action text.

use serde_json::{Value, json};
use tiltyard_model::{BrowserCommand, Gesture, NodeId};
use tiltyard_task::slots::{self, Escape, Variables};

use crate::action::call;

/// One action, or two for a field that is filled and then submitted.
pub(super) fn gesture(
    id: NodeId,
    gesture: &Gesture,
    variables: &Variables,
) -> Result<Vec<String>, String> {
    let text = |source: &String| slots::render(source, variables, Escape::None).map(Value::from);
    let node = json!(id.to_string());
    let on_node = |name, argument| call(name, &[node.clone(), argument]);
    let (action, enter) = match gesture {
        Gesture::Click => (format!("click [{id}]"), false),
        Gesture::Hover => (format!("hover [{id}]"), false),
        Gesture::Check => (call("check", std::slice::from_ref(&node)), false),
        Gesture::Uncheck => (call("uncheck", std::slice::from_ref(&node)), false),
        Gesture::Fill { text: value, enter } => (on_node("fill", text(value)?), *enter),
        Gesture::Type { text: keys, enter } => {
            let enter = if *enter { "True" } else { "False" };
            (format!("type({node}, {}, enter={enter})", text(keys)?), false)
        }
        Gesture::Select(labels) => {
            (on_node("select_option", labels.iter().map(text).collect::<Result<_, _>>()?), false)
        }
        Gesture::Press(key) => (on_node("press", text(key)?), false),
        Gesture::Upload(file) => (on_node("upload_file", text(file)?), false),
    };
    Ok([action].into_iter().chain(enter.then(|| on_node("press", json!("Enter")))).collect())
}

pub(super) fn command(command: BrowserCommand) -> &'static str {
    match command {
        BrowserCommand::Back => "go_back",
        BrowserCommand::Forward => "go_forward",
        BrowserCommand::NewTab => "new_tab",
        BrowserCommand::CloseTab => "close_tab",
        BrowserCommand::ScrollDown => "scroll [down]",
        BrowserCommand::ScrollUp => "scroll [up]",
    }
}

/// `base` is the URL of the site that a path is on.
pub(super) fn goto(base: &str, path: &str, variables: &Variables) -> Result<String, String> {
    let whole = slots::render(path, variables, Escape::None)?;
    if whole.starts_with("http://") || whole.starts_with("https://") {
        return Ok(format!("goto [{whole}]"));
    }
    match slots::render(path, variables, Escape::Url)? {
        path if path.starts_with('/') => Ok(format!("goto [{base}{path}]")),
        _ => Err(format!("`{whole}` is neither a path that starts with `/` nor a URL")),
    }
}
