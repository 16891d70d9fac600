//! A small shop in memory, which answers actions and lookups as a browser would.

use async_trait::async_trait;
use tiltyard_browser::{Action, action::Place};
use tiltyard_model::{Found, FoundElement, Lookup, Node, Observation, PageReader, Tab};

pub const HOST: &str = "http://small.test";

/// An id, a role, a name, and the path that a click leads to.
type Element = (u32, &'static str, &'static str, &'static str);

const NAVIGATION: [Element; 3] = [
    (2, "link", "About us", "/about"),
    (3, "link", "My orders", "/orders"),
    (4, "link", "Sign out", "/bye"),
];

#[derive(Default)]
pub struct Site {
    pub path: String,
    /// Lines of filler before each page's own elements.
    pub filler: u32,
    pub filler_text: &'static str,
    is_unfolded: bool,
    typed: String,
    focus: u32,
}

impl Site {
    fn elements(&self) -> Vec<Element> {
        match self.path.as_str() {
            "/orders" => vec![(20, "link", "Next", "/orders?page=2")],
            "/about" => vec![(30, "button", "More", ""), (31, "link", "Jobs", "/jobs")],
            "/jobs" => vec![(40, "link", "Warehouse vacancy", "/inner")],
            "/thanks" => vec![],
            _ => vec![
                (10, "textbox", "Name", ""),
                (11, "textbox", "Password", ""),
                (12, "button", "Place order", "/thanks"),
                (13, "link", "Gift ideas", "/gifts"),
                (14, "link", "Surprise me", "/lottery"),
                (15, "link", "Warranty terms", "/warranty"),
            ],
        }
        .into_iter()
        .chain((self.is_unfolded).then_some((32, "link", "Vault", "/vault")))
        .collect()
    }

    pub fn observe(&self) -> Observation {
        let node = |(id, role, name, _): Element, depth| Node {
            id,
            depth,
            role: role.into(),
            name: name.into(),
            properties: match id {
                10 => vec![("value".into(), self.typed.clone())],
                30 => vec![("expanded".into(), self.is_unfolded.to_string())],
                _ => Vec::new(),
            },
            ..Node::default()
        };
        let mut nodes = vec![node((1, "navigation", "", ""), 0)];
        nodes.extend(NAVIGATION.map(|it| node(it, 1)));
        nodes.extend(
            (0..self.filler).map(|it| node((1000 + it, "StaticText", self.filler_text, ""), 0)),
        );
        nodes.extend(self.elements().into_iter().map(|it| node(it, u16::from(it.0 == 30))));
        let url = format!("{HOST}{}", self.path);
        let tab = Tab { title: format!("Small {}", self.path), url: url.clone(), active: true };
        let screenshot = Some(format!("PNG{}", self.path).into_bytes());
        Observation { url, tabs: vec![tab], settled: true, nodes, screenshot, ..Default::default() }
    }

    /// Gives the action's error.
    pub fn act(&mut self, action: &Action) -> Option<String> {
        let path = match action {
            Action::Click { on: Place::Node(30), .. } => {
                self.is_unfolded = true;
                return None;
            }
            Action::Click { on: Place::Node(id), .. } => {
                match self.elements().iter().chain(&NAVIGATION).find(|it| it.0 == *id) {
                    Some(element) => element.3,
                    None => return Some(format!("unknown id {id}")),
                }
            }
            Action::Click { on: Place::Point(at), .. } if at.x == 3.0 => "/orders",
            Action::Focus(id) => {
                self.focus = *id;
                return None;
            }
            // These two open only from their links.
            Action::Goto(url) if url.ends_with("/inner") || url.ends_with("/vault") => "/",
            Action::Goto(url) => url.trim_start_matches(HOST),
            Action::Fill { id: 10, text } => {
                self.typed = text.clone();
                return None;
            }
            _ => return None,
        };
        if !path.is_empty() {
            self.path = if path == "/lottery" { "/won" } else { path }.into();
            self.is_unfolded = false;
        }
        None
    }
}

#[async_trait]
impl PageReader for Site {
    async fn look_up(&self, lookup: &Lookup) -> Result<Found, String> {
        let texts = |cells: [&str; 2]| cells.map(str::to_owned).to_vec();
        match lookup {
            Lookup::Query { selector } => {
                let matches = |it: &Element| match selector.as_str() {
                    "input[type=password]" => it.2 == "Password",
                    "input[type=password]:focus" => it.2 == "Password" && self.focus == it.0,
                    "a[href]" => it.1 == "link",
                    selector if selector.contains("nav") => NAVIGATION.contains(it),
                    _ => true,
                };
                let found = |(id, role, name, path): Element| FoundElement {
                    id,
                    tag: role.into(),
                    text: name.into(),
                    attributes: vec![("href".into(), format!("{HOST}{path}"))],
                };
                let all = NAVIGATION.into_iter().chain(self.elements());
                let elements: Vec<_> = all.filter(matches).map(found).collect();
                Ok(Found::Elements { total: elements.len() as u32, elements })
            }
            Lookup::Table { .. } => {
                let rows = match self.path.as_str() {
                    "/orders" => [["1", "$1,299.50"], ["2", "$0.10"]],
                    "/orders?page=2" => [["3", "$0.20"], ["4", "$700"]],
                    _ => return Err("there is no table there".into()),
                };
                let (columns, rows) = (texts(["Order", "Total"]), rows.map(texts).into());
                Ok(Found::Table { columns, rows, truncated: false })
            }
            _ => {
                let filler = self.filler_text.repeat(self.filler as usize);
                Ok(Found::Text {
                    text: format!("Open since 1871. {filler} The end."),
                    truncated: false,
                })
            }
        }
    }
}
