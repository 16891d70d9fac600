//! Page actions. The browser's own grammar reads them, once common slips have been mended.

use tiltyard_browser::{Action, action::Place};

use super::literal::{Argument, Literal};
use crate::{Part, Parts};

const NAMES: &str = "click dblclick hover fill clear type focus press select select_option check \
    uncheck drag_and_drop upload_file scroll scroll_at mouse_click mouse_dblclick mouse_move \
    mouse_down mouse_up mouse_drag_and_drop mouse_upload_file keyboard_down keyboard_up \
    keyboard_press keyboard_type keyboard_insert_text goto go_back go_forward reload new_tab \
    tab_close close_tab tab_focus accept_dialog dismiss_dialog noop";

pub(super) fn is_action(name: &str) -> bool {
    NAMES.split(' ').any(|known| known == name)
}

pub(super) fn build(name: &str, given: &[Argument]) -> Result<Action, String> {
    let name = match (name, given) {
        ("scroll", [(_, Literal::Text(way))]) if way == "up" || way == "down" => {
            return Ok(Action::ScrollPage { down: way == "down" });
        }
        ("press", [_]) => "keyboard_press",
        ("select", _) => "select_option",
        ("close_tab", _) => "tab_close",
        _ => name,
    };
    let spell = |(position, (key, value)): (usize, &Argument)| {
        let is_text = matches!((name, position), ("fill" | "type" | "select_option", 1))
            || name.starts_with("keyboard_");
        let value = match value {
            // `click([12])`, as the tree writes ids.
            Literal::List(one) if position == 0 && one.len() == 1 => one[0].json(),
            // A postcode's first zero and a price's last one matter.
            Literal::Number(digits) if is_text => digits.as_str().into(),
            value => value.json(),
        };
        match key.as_deref() {
            Some("id") => format!("bid={value}"),
            Some("text") if name == "fill" => format!("value={value}"),
            Some("option") => format!("options={value}"),
            Some(key) => format!("{key}={value}"),
            None => value.to_string(),
        }
    };
    let arguments: Vec<String> = given.iter().enumerate().map(spell).collect();
    Action::parse(&format!("{name}({})", arguments.join(", "))).map_err(|error| error.to_string())
}

/// The element or the point that an action is aimed at. Of a drag, where it starts.
pub(crate) fn place_of(action: &Action) -> Option<Place> {
    match action {
        Action::Click { on, .. }
        | Action::Hover(on)
        | Action::Upload { on, .. }
        | Action::Drag { from: on, .. } => Some(*on),
        Action::Type { id, .. }
        | Action::Fill { id, .. }
        | Action::Focus(id)
        | Action::Press { id: Some(id), .. }
        | Action::Select { id, .. }
        | Action::SetChecked { id, .. } => Some(Place::Node(*id)),
        Action::Wheel { at: Some(at), .. }
        | Action::MouseDown { at, .. }
        | Action::MouseUp { at, .. } => Some(Place::Point(*at)),
        _ => None,
    }
}

pub(crate) fn typed_text(action: &Action) -> Option<&str> {
    match action {
        Action::Type { text, .. }
        | Action::Fill { text, .. }
        | Action::KeyboardType(text)
        | Action::InsertText(text) => Some(text),
        _ => None,
    }
}

pub(super) fn is_offered(action: &Action, parts: Parts) -> bool {
    let reaches = |place| match place {
        Place::Node(_) => parts.has_ids(),
        Place::Point(_) => parts.has(Part::Screenshots),
    };
    match action {
        Action::Fill { .. } | Action::Select { .. } => parts.has(Part::Dom),
        Action::Drag { from, to } => reaches(*from) && reaches(*to),
        action => place_of(action).is_none_or(reaches),
    }
}
