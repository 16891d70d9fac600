//! An action as text: in WebArena's grammar where that reads back exactly, and otherwise as a call.

use std::fmt;

use serde_json::json;

use super::{Action, Place, brackets, keys};
use crate::driver::{Button, Point};

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exact = |text: &String| Action::parse(text).is_ok_and(|again| again == *self);
        f.write_str(&brackets::print(self).filter(exact).unwrap_or_else(|| call(self)))
    }
}

fn call(action: &Action) -> String {
    match action {
        Action::Click { on, button, clicks, modifiers } => {
            let verb = if *clicks > 1 { "dblclick" } else { "click" };
            let held = keys::modifier_names(*modifiers);
            let held = if held.is_empty() {
                String::new()
            } else {
                format!(", modifiers={}", json!(held))
            };
            at_place(verb, *on, &format!("{}{held}", with_button(*button)))
        }
        Action::Hover(Place::Node(id)) => format!("hover(\"{id}\")"),
        Action::Hover(Place::Point(at)) => format!("mouse_move({})", xy(*at)),
        Action::Type { id, text, enter } => {
            format!(
                "type(\"{id}\", {}, enter={})",
                json!(text),
                if *enter { "True" } else { "False" }
            )
        }
        Action::Fill { id, text } => format!("fill(\"{id}\", {})", json!(text)),
        Action::Focus(id) => format!("focus(\"{id}\")"),
        Action::Press { id: Some(id), chord } => format!("press(\"{id}\", {})", quoted(chord)),
        Action::Press { id: None, chord } => format!("keyboard_press({})", quoted(chord)),
        Action::Select { id, options } => format!("select_option(\"{id}\", {})", json!(options)),
        Action::SetChecked { id, checked: true } => format!("check(\"{id}\")"),
        Action::SetChecked { id, checked: false } => format!("uncheck(\"{id}\")"),
        Action::Drag { from: Place::Point(from), to: Place::Point(to) } => {
            format!("mouse_drag_and_drop({}, {})", xy(*from), xy(*to))
        }
        Action::Drag { from, to } => format!("drag_and_drop({}, {})", place(*from), place(*to)),
        Action::Upload { on, files } => {
            at_place("upload_file", *on, &format!(", {}", json!(files)))
        }
        Action::Wheel { at: None, delta_x, delta_y } => format!("scroll({delta_x}, {delta_y})"),
        Action::Wheel { at: Some(at), delta_x, delta_y } => {
            format!("scroll_at({}, {delta_x}, {delta_y})", xy(*at))
        }
        Action::MouseDown { at, button } => {
            format!("mouse_down({}{})", xy(*at), with_button(*button))
        }
        Action::MouseUp { at, button } => format!("mouse_up({}{})", xy(*at), with_button(*button)),
        Action::KeyDown(key) => format!("keyboard_down({})", quoted(key)),
        Action::KeyUp(key) => format!("keyboard_up({})", quoted(key)),
        Action::KeyboardType(text) => format!("keyboard_type({})", json!(text)),
        Action::InsertText(text) => format!("keyboard_insert_text({})", json!(text)),
        Action::Goto(url) => format!("goto({})", json!(url)),
        Action::Reload => "reload()".into(),
        Action::Dialog { accept: false, .. } => "dismiss_dialog()".into(),
        Action::Dialog { text: None, .. } => "accept_dialog()".into(),
        Action::Dialog { text: Some(text), .. } => format!("accept_dialog({})", json!(text)),
        Action::Wait { ms } => format!("noop({ms})"),
        Action::Stop(answer) => format!("send_msg_to_user({})", json!(answer)),
        Action::Infeasible(reason) => format!("report_infeasible({})", json!(reason)),
        Action::ScrollPage { .. }
        | Action::GoBack
        | Action::GoForward
        | Action::NewTab
        | Action::FocusTab(_)
        | Action::CloseTab => brackets::print(action).unwrap_or_default(),
    }
}

fn at_place(verb: &str, on: Place, rest: &str) -> String {
    match on {
        Place::Node(id) => format!("{verb}(\"{id}\"{rest})"),
        Place::Point(at) => format!("mouse_{verb}({}{rest})", xy(at)),
    }
}

fn place(place: Place) -> String {
    match place {
        Place::Node(id) => format!("\"{id}\""),
        Place::Point(at) => format!("[{}]", xy(at)),
    }
}

fn xy(Point { x, y }: Point) -> String {
    format!("{x}, {y}")
}

fn with_button(button: Button) -> &'static str {
    match button {
        Button::Left => "",
        Button::Middle => ", button=\"middle\"",
        Button::Right => ", button=\"right\"",
    }
}

fn quoted(value: &impl ToString) -> String {
    json!(value.to_string()).to_string()
}
