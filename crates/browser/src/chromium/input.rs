//! Input as DevTools commands, with the key codes of a US keyboard.

use serde_json::{Value, json};

use crate::driver::{Button, Input, Key, Modifiers, Point};

pub fn command(input: Input) -> (&'static str, Value) {
    const MOUSE: &str = "Input.dispatchMouseEvent";
    const KEY: &str = "Input.dispatchKeyEvent";
    match input {
        Input::MouseMove { at, held, modifiers } => {
            (MOUSE, mouse("mouseMoved", at, held, 0, modifiers))
        }
        Input::MouseDown { at, button, clicks, modifiers } => {
            (MOUSE, mouse("mousePressed", at, Some(button), clicks, modifiers))
        }
        Input::MouseUp { at, button, clicks, modifiers } => {
            let mut event = mouse("mouseReleased", at, Some(button), clicks, modifiers);
            event["buttons"] = json!(0);
            (MOUSE, event)
        }
        Input::Wheel { at, delta_x, delta_y } => {
            let mut event = mouse("mouseWheel", at, None, 0, Modifiers::default());
            event["deltaX"] = json!(delta_x);
            event["deltaY"] = json!(delta_y);
            (MOUSE, event)
        }
        Input::KeyDown { key, modifiers } => {
            let mut event = keyboard("rawKeyDown", key, modifiers);
            if let Some(typed) = typed(key, modifiers) {
                event["type"] = json!("keyDown");
                event["text"] = json!(typed);
            }
            (KEY, event)
        }
        Input::KeyUp { key, modifiers } => (KEY, keyboard("keyUp", key, modifiers)),
        Input::InsertText(text) => ("Input.insertText", json!({ "text": text })),
    }
}

/// The characters on a key, its `code` and its `keyCode`.
const PUNCTUATION: [(&str, &str, u32); 12] = [
    (" ", "Space", 32),
    (";:", "Semicolon", 186),
    ("=+", "Equal", 187),
    (",<", "Comma", 188),
    ("-_", "Minus", 189),
    (".>", "Period", 190),
    ("/?", "Slash", 191),
    ("`~", "Backquote", 192),
    ("[{", "BracketLeft", 219),
    ("\\|", "Backslash", 220),
    ("]}", "BracketRight", 221),
    ("'\"", "Quote", 222),
];

fn mouse(kind: &str, at: Point, button: Option<Button>, clicks: u8, held: Modifiers) -> Value {
    let (name, bit) = match button {
        None => ("none", 0),
        Some(Button::Left) => ("left", 1),
        Some(Button::Right) => ("right", 2),
        Some(Button::Middle) => ("middle", 4),
    };
    json!({
        "type": kind, "x": at.x, "y": at.y, "button": name, "buttons": bit, "clickCount": clicks,
        "modifiers": bits(held),
    })
}

fn keyboard(kind: &str, key: Key, held: Modifiers) -> Value {
    let (name, code, number) = identify(key);
    let is_left = matches!(key, Key::Alt | Key::Control | Key::Meta | Key::Shift);
    json!({
        "type": kind, "key": name, "code": if is_left { code + "Left" } else { code },
        "windowsVirtualKeyCode": number, "location": u8::from(is_left), "modifiers": bits(held),
    })
}

fn bits(held: Modifiers) -> u8 {
    let Modifiers { alt, control, meta, shift } = held;
    u8::from(alt) | u8::from(control) << 1 | u8::from(meta) << 2 | u8::from(shift) << 3
}

fn typed(key: Key, held: Modifiers) -> Option<char> {
    match key {
        _ if held.alt || held.control || held.meta => None,
        Key::Char(character) => Some(character),
        Key::Enter => Some('\r'),
        _ => None,
    }
}

/// The event's `key`, `code` and `keyCode`.
fn identify(key: Key) -> (String, String, u32) {
    let (name, number) = match key {
        Key::Char(character) => {
            let (code, number) = locate(character);
            return (character.into(), code, number);
        }
        Key::Function(n) => return (format!("F{n}"), format!("F{n}"), 111 + u32::from(n)),
        Key::Backspace => ("Backspace", 8),
        Key::Tab => ("Tab", 9),
        Key::Enter => ("Enter", 13),
        Key::Shift => ("Shift", 16),
        Key::Control => ("Control", 17),
        Key::Alt => ("Alt", 18),
        Key::Escape => ("Escape", 27),
        Key::PageUp => ("PageUp", 33),
        Key::PageDown => ("PageDown", 34),
        Key::End => ("End", 35),
        Key::Home => ("Home", 36),
        Key::ArrowLeft => ("ArrowLeft", 37),
        Key::ArrowUp => ("ArrowUp", 38),
        Key::ArrowRight => ("ArrowRight", 39),
        Key::ArrowDown => ("ArrowDown", 40),
        Key::Insert => ("Insert", 45),
        Key::Delete => ("Delete", 46),
        Key::Meta => ("Meta", 91),
    };
    (name.into(), name.into(), number)
}

fn locate(character: char) -> (String, u32) {
    if character.is_ascii_alphabetic() {
        let letter = character.to_ascii_uppercase();
        return (format!("Key{letter}"), letter.into());
    }
    let shifted_digit = ")!@#$%^&*(".find(character).map(|digit| digit as u32);
    if let Some(digit) = character.to_digit(10).or(shifted_digit) {
        return (format!("Digit{digit}"), 48 + digit);
    }
    let key = PUNCTUATION.iter().find(|(characters, ..)| characters.contains(character));
    key.map_or_else(Default::default, |&(_, code, number)| (code.into(), number))
}
