//! Sorts what a person did into the steps of a login, without their slips and detours.

use tiltyard_pack::{Control, LoginStep};

use super::{Handle, path_under, steady};

const ACCOUNT: &str = "{{account}}";
const PASSWORD: &str = "{{password}}";

pub enum Deed {
    Type {
        text: String,
        is_password: bool,
    },
    Click,
    /// In a field.
    Enter,
}

/// It holds the password, so it cannot be printed or stored.
#[derive(Default)]
pub struct LoginRecord {
    done: Vec<Done>,
}

struct Done {
    url: String,
    handle: Handle,
    deed: Deed,
}

/// The password is in `password` alone.
#[derive(Clone)]
pub struct RecordedLogin {
    /// As a pack writes it.
    pub page: String,
    pub steps: Vec<LoginStep>,
    /// The same by CSS, as far as that can be had.
    pub steps_by_css: Vec<LoginStep>,
    /// Absent if the site asks only for a password.
    pub account: Option<String>,
    pub password: String,
}

impl Done {
    fn sends(&self) -> bool {
        matches!(self.deed, Deed::Enter) || matches!(self.deed, Deed::Click) && self.handle.may_send
    }

    fn typed(&self, password: bool) -> Option<&String> {
        let Deed::Type { text, is_password } = &self.deed else { return None };
        (*is_password == password && !text.is_empty()).then_some(text)
    }
}

impl LoginRecord {
    /// `url` is the page on which it was done.
    pub fn note(&mut self, url: &str, handle: Handle, deed: Deed) {
        let is_same = |done: &Done| {
            done.handle.control == handle.control && matches!(done.deed, Deed::Type { .. })
        };
        match (&deed, self.done.iter().position(is_same)) {
            (Deed::Click, _) if handle.is_field => {}
            // A second try: what was sent since then did not work, or only showed the password.
            (Deed::Type { .. }, Some(at)) => {
                let sent = self.done[at..].iter().position(Done::sends);
                self.done.truncate(sent.map_or(self.done.len(), |after| at + after));
                self.done[at].deed = deed;
            }
            _ => self.done.push(Done { url: url.to_owned(), handle, deed }),
        }
    }

    pub fn has_password(&self) -> bool {
        self.done.iter().any(|done| done.typed(true).is_some())
    }

    /// The steps so far, for the person to follow. What was typed is not shown until it is known
    /// not to be the password.
    pub fn in_words(&self) -> Vec<String> {
        let words = |done: &Done| {
            let (Control::Label(name) | Control::Placeholder(name) | Control::Css(name)) =
                &done.handle.control;
            match done.deed {
                Deed::Type { is_password: true, .. } => format!("Type the password into `{name}`"),
                Deed::Type { .. } => format!("Fill in `{name}`"),
                Deed::Enter if done.handle.is_field => format!("Press Enter in `{name}`"),
                Deed::Click | Deed::Enter => format!("Click `{name}`"),
            }
        };
        self.done.iter().map(words).collect()
    }

    /// The error is a sentence for the person. `address` is the site's.
    pub fn login(&self, address: &str) -> Result<RecordedLogin, String> {
        let all = &self.done;
        let typed = all.iter().enumerate().find_map(|(at, done)| Some((at, done.typed(true)?)));
        let (secret, password) = typed.ok_or("No password has been typed yet. Log in first.")?;
        let sends = all.iter().enumerate().skip(secret).filter(|(_, done)| done.sends());
        let end = sends.map(|(at, _)| at).find(|&at| !shows_password(&all[at].handle.control));
        let end = end.unwrap_or(secret);
        let is_name = |done: &Done| done.typed(false).is_some();
        let named = all[..secret].iter().rposition(is_name).or(all[..end].iter().position(is_name));
        // The form may lie behind a button, or on another host that a page of the site leads to.
        let from = named.unwrap_or(secret).min(secret);
        let first = all[..=from].iter().rev().find(|done| path_under(&done.url, address).is_some());
        let url = &first.ok_or("Begin the login on one of the site's own pages.")?.url;
        let on_page = all[..=from].iter().rposition(|done| done.url == *url).unwrap_or_default();
        let start = all[..on_page].iter().rposition(|done| done.url != *url).map_or(0, |at| at + 1);

        let (mut steps, mut steps_by_css) = (Vec::new(), Vec::new());
        for (at, done) in all.iter().enumerate().take(end + 1).skip(start) {
            let text = match &done.deed {
                Deed::Type { is_password: true, .. } => Some(PASSWORD),
                Deed::Type { text, .. } if text.is_empty() => continue,
                Deed::Type { text, .. } if Some(at) != named && text.contains(password) => continue,
                Deed::Type { .. } if Some(at) == named => Some(ACCOUNT),
                Deed::Type { text, .. } => Some(text.as_str()),
                Deed::Click if shows_password(&done.handle.control) => continue,
                // A login's click on a field is a press of Enter there.
                Deed::Click | Deed::Enter => None,
            };
            let step = |control: &Control| match text {
                Some(text) => LoginStep::Fill(control.clone(), text.to_owned()),
                None => LoginStep::Click(control.clone()),
            };
            steps.push(step(&done.handle.control));
            steps_by_css.push(step(done.handle.css.as_ref().unwrap_or(&done.handle.control)));
        }
        Ok(RecordedLogin {
            page: path_under(&steady(url, password), address).unwrap_or_default(),
            steps,
            steps_by_css,
            account: named.and_then(|at| all[at].typed(false)).map(|name| name.trim().to_owned()),
            password: password.clone(),
        })
    }
}

fn shows_password(control: &Control) -> bool {
    let (Control::Label(name) | Control::Placeholder(name) | Control::Css(name)) = control;
    let name = name.to_lowercase();
    ["show", "hide", "reveal", "toggle", "visib"].iter().any(|word| name.contains(word))
}
