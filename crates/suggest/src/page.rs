//! A picked element as a check on a page.

use serde_json::json;
use tiltyard_browser::{Picked, PickedSort};
use tiltyard_model::{Check, Expect, Locator, PageChoice, PageProbe, Source};
use tiltyard_task::slots::literal;

use crate::{
    Addition, Backdrop, Offer,
    backdrop::{Entry, quoted},
};

/// Of a longer text, only the start is compared.
const MOST_WORDS: usize = 25;

#[derive(Debug, Clone, PartialEq)]
pub struct PageCheck {
    locator: String,
    text: String,
    is_whole: bool,
    words: String,
}

impl PageCheck {
    /// `Err` is a sentence for the author.
    pub fn of(picked: &Picked) -> Result<Self, String> {
        if picked.secret {
            return Err("A password field cannot be checked, since passwords are not saved.".into());
        }
        let locator = picked.locator.clone().ok_or(
            "No check can reach this element: it has nothing sturdy to be found by, or is in a \
             frame of another site. Pick what holds it.",
        )?;
        let all: Vec<_> = picked.value.split_whitespace().collect();
        let is_cut = picked.sort == PickedSort::Text && all.len() > MOST_WORDS;
        let text = if is_cut { all[..MOST_WORDS].join(" ") } else { picked.value.clone() };
        let is_whole = picked.whole && !is_cut;
        let words = match (picked.sort, text.as_str()) {
            (PickedSort::State, "true") => "This is checked".to_owned(),
            (PickedSort::State, _) => "This is not checked".to_owned(),
            (PickedSort::Value, _) if all.is_empty() => "This field is empty".to_owned(),
            (PickedSort::Value, _) => format!("This has the value {}", quoted(&text)),
            (PickedSort::Text, _) if is_whole => format!("This reads {}", quoted(&text)),
            (PickedSort::Text, _) => format!("This part of the page has {}", quoted(&text)),
        };
        if text.contains(char::is_alphanumeric) {
            return Ok(Self { locator, text, is_whole, words });
        }
        // Texts are compared by their words, and an element that is missing has none either.
        let sign = json!(text.trim());
        let test = match is_whole {
            true => format!("{locator}.trim() === {sign}"),
            false => format!("{locator}.includes({sign})"),
        };
        Ok(Self { locator: format!("String({test})"), text: "true".into(), is_whole: true, words })
    }

    /// As a task would have it, to try it out.
    pub fn on(&self, page: PageChoice) -> Check {
        let (locator, text) = (Locator::Script(self.locator.clone()), self.text.clone());
        let (equals, contains) =
            if self.is_whole { (Some(text), vec![]) } else { (None, vec![text]) };
        Check {
            label: String::new(),
            source: Source::Page(PageProbe { page, prepare: Vec::new(), locator }),
            expect: Expect::Text { equals, contains, lacks: Vec::new() },
        }
    }

    /// `address` is absent if only the page that is open shows it.
    pub fn offer(&self, address: Option<String>, backdrop: &Backdrop) -> Offer {
        let detail = match &address {
            Some(address) => format!("It is read on {address}, wherever the attempt ends."),
            None => "Loading the page anew does not show this, so it is read on the page that \
                     the attempt ends on."
                .to_owned(),
        };
        let page = address.unwrap_or_else(|| "last".into());
        let mut check = json!({ "page": page, "locator": literal(&self.locator) });
        check[if self.is_whole { "equals" } else { "contains" }] = literal(&self.text).into();
        Offer {
            name: "page",
            words: (backdrop.scrub)(&self.words),
            detail: Some((backdrop.scrub)(&detail)),
            recommended: true,
            addition: Addition::Page(backdrop.finished(Entry::Check, check)),
        }
    }
}
