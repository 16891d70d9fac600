//! The forms on a page, as a browser would send them.

use crate::html::{Tag, unescaped};
use crate::visitor::{encoded, split_url};
use crate::{Fields, Page, Visitor};

/// A form together with one of its buttons.
#[derive(Clone)]
pub struct Submission {
    pub page_url: String,
    /// On this site, once the crawler has resolved it.
    pub action: String,
    pub is_post: bool,
    pub in_background: bool,
    /// The button's own name and value.
    pub button: Option<(String, String)>,
    controls: Vec<Control>,
}

#[derive(Clone)]
struct Control {
    name: String,
    /// What it sends if it is left alone.
    untouched: Option<String>,
    /// What a person might fill in or choose.
    plausible: String,
}

impl Submission {
    pub fn untouched(&self) -> Vec<(&str, &str)> {
        self.fields(|control| control.untouched.as_deref())
    }

    /// With every control filled in, so that junk in one of them gets past the checks of the others.
    pub fn filled(&self) -> Vec<(&str, &str)> {
        self.fields(|control| {
            let given = control.untouched.as_deref().filter(|value| !value.is_empty());
            given.or(Some(&control.plausible))
        })
    }

    /// Where a GET form leads.
    pub fn url(&self, fields: &Fields) -> String {
        format!("{}?{}", split_url(&self.action).0, encoded(fields))
    }

    pub fn send(&self, visitor: &Visitor, fields: &Fields) -> Page {
        match (self.is_post, self.in_background) {
            (true, true) => visitor.post_in_background(&self.action, fields),
            (true, false) => visitor.post(&self.action, fields),
            (false, true) => visitor.get_in_background(&self.url(fields)),
            (false, false) => visitor.get(&self.url(fields)),
        }
    }

    fn fields<'a>(&'a self, value: fn(&'a Control) -> Option<&'a str>) -> Vec<(&'a str, &'a str)> {
        let controls = self.controls.iter().filter_map(|it| Some((it.name.as_str(), value(it)?)));
        controls.chain(self.button.iter().map(|(name, value)| (&**name, &**value))).collect()
    }
}

pub fn submissions(page_url: &str, tags: &[Tag]) -> Vec<Submission> {
    let lent: Vec<_> = (0..tags.len()).filter(|&index| tags[index].has("form")).collect();
    let mut found = Vec::new();
    for (start, form) in tags.iter().enumerate().filter(|(_, tag)| tag.name == "form") {
        let inside = (start..tags.len()).take_while(|&index| tags[index].name != "/form");
        let outside = lent.iter().copied().filter(|&it| tags[it].get("form") == form.get("id"));
        let members: Vec<_> = inside.filter(|&it| !tags[it].has("form")).chain(outside).collect();
        let mut controls: Vec<Control> = Vec::new();
        for control in members.iter().filter_map(|&index| control(&tags[index..])) {
            // Of a group of boxes or radio buttons, one will do.
            match controls.iter_mut().find(|known| known.name == control.name) {
                Some(known) => known.untouched = known.untouched.take().or(control.untouched),
                None => controls.push(control),
            }
        }
        let mut buttons: Vec<_> = members
            .iter()
            .map(|&index| &tags[index])
            .filter(|tag| submits(tag))
            .map(Some)
            .collect();
        if buttons.is_empty() {
            buttons.push(None);
        }
        found.extend(buttons.into_iter().filter_map(|button| {
            let setting =
                |name| button.and_then(|it| it.get(&format!("form{name}"))).or(form.get(name));
            let method = setting("method").unwrap_or_default().to_lowercase();
            // Such a button only closes its dialog.
            (method != "dialog").then(|| Submission {
                page_url: page_url.into(),
                action: setting("action").unwrap_or_default(),
                is_post: method == "post",
                in_background: button.into_iter().chain([form]).any(|it| it.has("data-background")),
                button: button.and_then(|it| Some((it.get("name")?, it.get("value")?))),
                controls: controls.clone(),
            })
        }));
    }
    found
}

fn submits(tag: &Tag) -> bool {
    tag.get("type").map_or(tag.name == "button", |kind| kind == "submit")
}

/// The control that `tags` start with.
fn control(tags: &[Tag]) -> Option<Control> {
    let tag = &tags[0];
    let name = tag.get("name").filter(|_| !tag.has("disabled"))?;
    let (untouched, plausible) = match (tag.name, tag.get("type").as_deref()) {
        ("select", _) => choice(tags),
        ("textarea", _) => (Some(unescaped(tag.text_after)), "A few plain words.".into()),
        ("input", Some("submit" | "button" | "file")) => return None,
        ("input", Some("checkbox" | "radio")) => {
            let value = tag.get("value").unwrap_or_else(|| "on".into());
            (tag.has("checked").then(|| value.clone()), value)
        }
        ("input", kind) => {
            let plausible = match kind {
                Some("hidden") => "",
                Some("email") => "sample@mail.test",
                Some("url") => "http://sample.test/",
                Some("tel") => "412-555-0142",
                Some("number") => "1",
                _ if kind == Some("date") || tag.has("data-date") => "2026-03-18",
                _ => "sampletext",
            };
            (Some(tag.get("value").unwrap_or_default()), plausible.into())
        }
        _ => return None,
    };
    Some(Control { name, untouched, plausible })
}

fn choice(tags: &[Tag]) -> (Option<String>, String) {
    let inside = tags.iter().take_while(|tag| tag.name != "/select");
    let options: Vec<_> = inside.filter(|tag| tag.name == "option").collect();
    let value = |it: &&Tag| it.get("value").unwrap_or_else(|| unescaped(it.text_after.trim()));
    let first = options.first().filter(|_| !tags[0].has("multiple"));
    let untouched = options.iter().find(|option| option.has("selected")).or(first).map(value);
    (untouched, options.iter().map(value).find(|it| !it.is_empty()).unwrap_or_default())
}
