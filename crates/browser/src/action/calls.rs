//! BrowserGym's grammar, `click('12')`, with calls added for dialogs, reloading and `type`.

use tiltyard_model::NodeId;

use super::{
    Action, MAX_WAIT_MS, ParseError, Place, keys,
    literals::{Argument, Literal, Reader},
};
use crate::driver::{Button, Modifiers, Point};

/// Far beyond any page. A scroll by much more leaves Chromium unable to scroll again.
const MAX_NUMBER: f64 = 1e7;

type Build = fn(&Arguments) -> Result<Action, ParseError>;

/// A call's name, its parameters in order, and the action it makes.
const CALLS: &[(&str, &[&str], Build)] = &[
    ("click", &["bid", "button", "modifiers"], |a| a.click(a.node("bid")?, 1)),
    ("dblclick", &["bid", "button", "modifiers"], |a| a.click(a.node("bid")?, 2)),
    ("mouse_click", &["x", "y", "button", "modifiers"], |a| a.click(a.spot("x", "y")?, 1)),
    ("mouse_dblclick", &["x", "y", "button", "modifiers"], |a| a.click(a.spot("x", "y")?, 2)),
    ("hover", &["bid"], |a| Ok(Action::Hover(a.node("bid")?))),
    ("mouse_move", &["x", "y"], |a| Ok(Action::Hover(a.spot("x", "y")?))),
    ("fill", &["bid", "value", "enable_autocomplete_menu"], |a| {
        Ok(Action::Fill { id: a.id("bid")?, text: a.text("value")? })
    }),
    ("clear", &["bid"], |a| Ok(Action::Fill { id: a.id("bid")?, text: String::new() })),
    ("type", &["bid", "text", "enter"], |a| {
        let enter = a.optional("enter", Arguments::flag)?.unwrap_or(true);
        Ok(Action::Type { id: a.id("bid")?, text: a.text("text")?, enter })
    }),
    ("focus", &["bid"], |a| Ok(Action::Focus(a.id("bid")?))),
    ("press", &["bid", "key_comb"], |a| {
        Ok(Action::Press { id: Some(a.id("bid")?), chord: a.text("key_comb")?.parse()? })
    }),
    ("select_option", &["bid", "options"], |a| {
        Ok(Action::Select { id: a.id("bid")?, options: a.texts("options")? })
    }),
    ("check", &["bid"], |a| Ok(Action::SetChecked { id: a.id("bid")?, checked: true })),
    ("uncheck", &["bid"], |a| Ok(Action::SetChecked { id: a.id("bid")?, checked: false })),
    ("drag_and_drop", &["from_bid", "to_bid"], |a| {
        Ok(Action::Drag { from: a.place("from_bid")?, to: a.place("to_bid")? })
    }),
    ("mouse_drag_and_drop", &["from_x", "from_y", "to_x", "to_y"], |a| {
        Ok(Action::Drag { from: a.spot("from_x", "from_y")?, to: a.spot("to_x", "to_y")? })
    }),
    ("upload_file", &["bid", "file"], |a| {
        Ok(Action::Upload { on: a.node("bid")?, files: a.texts("file")? })
    }),
    ("mouse_upload_file", &["x", "y", "file"], |a| {
        Ok(Action::Upload { on: a.spot("x", "y")?, files: a.texts("file")? })
    }),
    ("scroll", &["delta_x", "delta_y"], |a| {
        Ok(Action::Wheel { at: None, delta_x: a.number("delta_x")?, delta_y: a.number("delta_y")? })
    }),
    ("scroll_at", &["x", "y", "dx", "dy"], |a| {
        let at = Some(a.point("x", "y")?);
        Ok(Action::Wheel { at, delta_x: a.number("dx")?, delta_y: a.number("dy")? })
    }),
    ("mouse_down", &["x", "y", "button"], |a| {
        Ok(Action::MouseDown { at: a.point("x", "y")?, button: a.button()? })
    }),
    ("mouse_up", &["x", "y", "button"], |a| {
        Ok(Action::MouseUp { at: a.point("x", "y")?, button: a.button()? })
    }),
    ("keyboard_down", &["key"], |a| Ok(Action::KeyDown(a.text("key")?.parse()?))),
    ("keyboard_up", &["key"], |a| Ok(Action::KeyUp(a.text("key")?.parse()?))),
    ("keyboard_press", &["key"], |a| {
        Ok(Action::Press { id: None, chord: a.text("key")?.parse()? })
    }),
    ("keyboard_type", &["text"], |a| Ok(Action::KeyboardType(a.text("text")?))),
    ("keyboard_insert_text", &["text"], |a| Ok(Action::InsertText(a.text("text")?))),
    ("goto", &["url"], |a| Ok(Action::Goto(a.text("url")?))),
    ("go_back", &[], |_| Ok(Action::GoBack)),
    ("go_forward", &[], |_| Ok(Action::GoForward)),
    ("reload", &[], |_| Ok(Action::Reload)),
    ("new_tab", &[], |_| Ok(Action::NewTab)),
    ("tab_close", &[], |_| Ok(Action::CloseTab)),
    ("tab_focus", &["index"], |a| Ok(Action::FocusTab(a.whole("index")? as usize))),
    ("accept_dialog", &["text"], |a| {
        Ok(Action::Dialog { accept: true, text: a.optional("text", Arguments::text)? })
    }),
    ("dismiss_dialog", &[], |_| Ok(Action::Dialog { accept: false, text: None })),
    ("noop", &["wait_ms"], |a| match a.optional("wait_ms", Arguments::number)?.unwrap_or(1000.0) {
        ms if (0.0..=MAX_WAIT_MS as f64).contains(&ms) => Ok(Action::Wait { ms: ms as u64 }),
        _ => Err(a.wrong("wait_ms", &format!("from 0 to {MAX_WAIT_MS}"))),
    }),
    ("send_msg_to_user", &["text"], |a| Ok(Action::Stop(a.text("text")?))),
    ("report_infeasible", &["reason"], |a| {
        Ok(Action::Infeasible(a.optional("reason", Arguments::text)?.unwrap_or_default()))
    }),
];

/// Picks the call out of any text around it. `None` if there is no known call.
pub(super) fn parse(text: &str) -> Option<Result<Action, ParseError>> {
    let mut reader = Reader { rest: text };
    let first = next_call(&mut reader)?;
    if first.is_ok() && next_call(&mut reader).is_some_and(|second| second.is_ok()) {
        return Some(Err(ParseError::new(
            "a step takes one action; send each in a step of its own",
        )));
    }
    Some(first)
}

fn next_call(reader: &mut Reader<'_>) -> Option<Result<Action, ParseError>> {
    loop {
        reader.skip_blank();
        let word = reader.word();
        if word.is_empty() {
            reader.next_char()?;
        } else if let Some(&(name, parameters, build)) = CALLS.iter().find(|call| call.0 == word)
            && reader.eat('(')
        {
            let action = reader.arguments().and_then(|given| Arguments::bind(parameters, given));
            return Some(action.and_then(|arguments| build(&arguments)).map_err(|error| {
                ParseError::new(format!("in {name}({}): {error}", parameters.join(", ")))
            }));
        }
    }
}

struct Arguments(Vec<(&'static str, Literal)>);

impl Arguments {
    fn bind(parameters: &[&'static str], given: Vec<Argument>) -> Result<Self, ParseError> {
        let mut bound: Vec<(&str, Literal)> = Vec::new();
        for (position, (name, value)) in given.into_iter().enumerate() {
            let parameter = match &name {
                Some(name) => parameters.iter().find(|known| *known == name),
                None => parameters.get(position),
            };
            let problem = match (parameter, name) {
                (Some(known), _) if bound.iter().all(|(seen, _)| seen != known) => {
                    bound.push((known, value));
                    continue;
                }
                (Some(known), _) => format!("`{known}` is given twice"),
                (None, Some(name)) => format!("there is no parameter `{name}`"),
                (None, None) => "there are too many arguments".to_owned(),
            };
            return Err(ParseError::new(problem));
        }
        Ok(Self(bound))
    }

    fn get(&self, name: &str) -> &Literal {
        self.0.iter().find(|(known, _)| *known == name).map_or(&Literal::None, |(_, value)| value)
    }

    fn wrong(&self, name: &str, wanted: &str) -> ParseError {
        ParseError::new(match self.get(name) {
            Literal::None => format!("`{name}` is missing"),
            _ => format!("`{name}` must be {wanted}"),
        })
    }

    fn optional<T>(
        &self,
        name: &str,
        read: fn(&Self, &str) -> Result<T, ParseError>,
    ) -> Result<Option<T>, ParseError> {
        (*self.get(name) != Literal::None).then(|| read(self, name)).transpose()
    }

    fn text(&self, name: &str) -> Result<String, ParseError> {
        as_text(self.get(name)).ok_or_else(|| self.wrong(name, "text"))
    }

    fn texts(&self, name: &str) -> Result<Vec<String>, ParseError> {
        let texts = match self.get(name) {
            Literal::List(items) => items.iter().map(as_text).collect(),
            one => as_text(one).map(|text| vec![text]),
        };
        texts.ok_or_else(|| self.wrong(name, "text or a list of texts"))
    }

    fn number(&self, name: &str) -> Result<f64, ParseError> {
        match self.get(name) {
            Literal::Number(number) if number.abs() <= MAX_NUMBER => Ok(*number),
            _ => Err(self.wrong(name, &format!("a number, at most {MAX_NUMBER} from 0"))),
        }
    }

    fn flag(&self, name: &str) -> Result<bool, ParseError> {
        match self.get(name) {
            Literal::Bool(flag) => Ok(*flag),
            _ => Err(self.wrong(name, "True or False")),
        }
    }

    fn whole(&self, name: &str) -> Result<u32, ParseError> {
        let number = as_text(self.get(name)).and_then(|text| text.trim().parse().ok());
        number.ok_or_else(|| self.wrong(name, "a whole number, from 0"))
    }

    fn id(&self, name: &str) -> Result<NodeId, ParseError> {
        self.whole(name).map_err(|_| self.wrong(name, "an id from the tree, such as '12'"))
    }

    fn node(&self, name: &str) -> Result<Place, ParseError> {
        self.id(name).map(Place::Node)
    }

    /// An id, or `[x, y]` for a drag between an element and a point.
    fn place(&self, name: &str) -> Result<Place, ParseError> {
        match self.get(name) {
            Literal::List(pair) => match pair[..] {
                [Literal::Number(x), Literal::Number(y)] if x.abs().max(y.abs()) <= MAX_NUMBER => {
                    Ok(Place::Point(Point { x, y }))
                }
                _ => {
                    Err(self.wrong(name, &format!("an id or [x, y], at most {MAX_NUMBER} from 0")))
                }
            },
            _ => self.node(name),
        }
    }

    fn point(&self, x: &str, y: &str) -> Result<Point, ParseError> {
        Ok(Point { x: self.number(x)?, y: self.number(y)? })
    }

    fn spot(&self, x: &str, y: &str) -> Result<Place, ParseError> {
        self.point(x, y).map(Place::Point)
    }

    fn button(&self) -> Result<Button, ParseError> {
        match self.optional("button", Self::text)?.as_deref() {
            None | Some("left") => Ok(Button::Left),
            Some("middle") => Ok(Button::Middle),
            Some("right") => Ok(Button::Right),
            Some(_) => Err(self.wrong("button", "'left', 'middle' or 'right'")),
        }
    }

    fn click(&self, on: Place, clicks: u8) -> Result<Action, ParseError> {
        let held = self.optional("modifiers", Self::texts)?.unwrap_or_default();
        let modifiers: Modifiers = keys::modifiers(held.iter().map(String::as_str))?;
        Ok(Action::Click { on, button: self.button()?, clicks, modifiers })
    }
}

/// Models often leave the quotes off an id or a numeric value.
fn as_text(literal: &Literal) -> Option<String> {
    match literal {
        Literal::Text(text) => Some(text.clone()),
        Literal::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
