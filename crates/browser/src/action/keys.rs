//! Key names, as Playwright spells them, and their common aliases.

use std::{fmt, str::FromStr};

use super::{Chord, ParseError};
use crate::driver::{Key, Modifiers};

/// A key prints as its first name here.
const NAMES: &[(&str, Key)] = &[
    ("Alt", Key::Alt),
    ("ArrowDown", Key::ArrowDown),
    ("ArrowLeft", Key::ArrowLeft),
    ("ArrowRight", Key::ArrowRight),
    ("ArrowUp", Key::ArrowUp),
    ("Backspace", Key::Backspace),
    ("Control", Key::Control),
    ("Delete", Key::Delete),
    ("End", Key::End),
    ("Enter", Key::Enter),
    ("Escape", Key::Escape),
    ("Home", Key::Home),
    ("Insert", Key::Insert),
    ("PageDown", Key::PageDown),
    ("PageUp", Key::PageUp),
    ("Shift", Key::Shift),
    ("Space", Key::Char(' ')),
    ("Tab", Key::Tab),
    ("Meta", COMMAND_KEY),
    ("ControlOrMeta", COMMAND_KEY),
    ("Cmd", COMMAND_KEY),
    ("Ctrl", Key::Control),
    ("Del", Key::Delete),
    ("Esc", Key::Escape),
    ("Return", Key::Enter),
    ("Backquote", Key::Char('`')),
    ("Backslash", Key::Char('\\')),
    ("BracketLeft", Key::Char('[')),
    ("BracketRight", Key::Char(']')),
    ("Comma", Key::Char(',')),
    ("Equal", Key::Char('=')),
    ("Minus", Key::Char('-')),
    ("Period", Key::Char('.')),
    ("Quote", Key::Char('\'')),
    ("Semicolon", Key::Char(';')),
    ("Slash", Key::Char('/')),
];

/// Agents press `Meta+a` to select all, and WebArena makes that `Control+a` off a Mac.
const COMMAND_KEY: Key = if cfg!(target_os = "macos") { Key::Meta } else { Key::Control };

impl FromStr for Key {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        let lower = name.to_ascii_lowercase();
        let named = || NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let physical = || lower.strip_prefix("key").or(lower.strip_prefix("digit"));
        let function = || lower.strip_prefix('f')?.parse().ok().filter(|n| (1..=12).contains(n));
        only_char(name)
            .map(Key::Char)
            .or_else(|| named().map(|(_, key)| *key))
            .or_else(|| physical().and_then(only_char).map(Key::Char))
            .or_else(|| function().map(Key::Function))
            .ok_or_else(|| {
                ParseError::new(format!(
                    "there is no key `{name}`; use one character, or a name such as Enter, Tab or ArrowDown"
                ))
            })
    }
}

fn only_char(text: &str) -> Option<char> {
    let mut chars = text.chars();
    chars.next().filter(|_| chars.next().is_none())
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Key::Char(c) if *c != ' ' => write!(f, "{c}"),
            Key::Function(n) => write!(f, "F{n}"),
            _ => {
                let named = NAMES.iter().find(|(_, key)| key == self);
                f.write_str(named.map_or("Meta", |(name, _)| name))
            }
        }
    }
}

impl FromStr for Chord {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (held, key) = match text.strip_suffix("++") {
            Some(held) => (Some(held), "+"),
            None if text == "+" => (None, "+"),
            None => text.rsplit_once('+').map_or((None, text), |(held, key)| (Some(held), key)),
        };
        let key = if key.trim().is_empty() { key } else { key.trim() };
        let held = held.into_iter().flat_map(|held| held.split('+'));
        Ok(Self { modifiers: modifiers(held)?, key: key.parse()? })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for name in modifier_names(self.modifiers) {
            write!(f, "{name}+")?;
        }
        self.key.fmt(f)
    }
}

pub(super) fn modifiers<'a>(
    names: impl IntoIterator<Item = &'a str>,
) -> Result<Modifiers, ParseError> {
    let mut held = Modifiers::default();
    for name in names {
        match name.trim().parse() {
            Ok(Key::Alt) => held.alt = true,
            Ok(Key::Control) => held.control = true,
            Ok(Key::Meta) => held.meta = true,
            Ok(Key::Shift) => held.shift = true,
            _ => {
                return Err(ParseError::new(format!(
                    "`{name}` is not a modifier; use Alt, Control, Meta or Shift"
                )));
            }
        }
    }
    Ok(held)
}

pub(super) fn modifier_names(held: Modifiers) -> Vec<&'static str> {
    let all =
        [(held.control, "Control"), (held.alt, "Alt"), (held.meta, "Meta"), (held.shift, "Shift")];
    all.into_iter().filter_map(|(on, name)| on.then_some(name)).collect()
}
