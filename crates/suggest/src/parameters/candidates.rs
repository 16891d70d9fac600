//! Words of the intent that are likely to be parameters, and a name for one.

use std::ops::Range;

use regex::RegexBuilder;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;
use utoipa::ToSchema;

use super::{
    Sighting, Specimen,
    fields::{Field, Part},
    forms::{filtered, is_amount, is_slight},
    words::{cues, cues_beside, is_idle, plain_words},
};
use crate::{
    names::noun,
    words::{overlap, quotations},
};

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct MarkCandidate {
    pub words: String,
    /// As an intent's word has it.
    pub at: usize,
    /// Such as `typed in step 1`.
    pub why: String,
}

const MOST_CANDIDATES: usize = 8;
const NAME_COLUMNS: [&str; 5] = ["name", "title", "id", "username", "label"];

impl Specimen {
    /// In the intent's order. Of two that overlap, the longer is offered.
    pub fn candidates(&self) -> Vec<MarkCandidate> {
        let mut found = Vec::new();
        for field in self.fields() {
            let why = self.deed(&field).map(|deed| format!("{deed} in {}", field.place()));
            found.extend(why.and_then(|why| Some((self.in_any_case(&field.source())?, why))));
        }
        for literal in self.literals().iter().filter(|it| !is_slight(&it.value)) {
            let text = super::draws::shown_cell(&literal.value).replace('_', " ");
            found.extend(
                self.in_any_case(&text).map(|at| (at, format!("in {}", literal.field.place()))),
            );
        }
        for words in quotations(self.intent()) {
            found.extend(self.in_any_case(words.trim()).map(|at| (at, "in quotes".into())));
        }
        found.sort_by_key(|(at, _)| std::cmp::Reverse(at.len()));
        let mut kept = Vec::<(Range<usize>, String)>::new();
        for (at, why) in found {
            if kept.len() < MOST_CANDIDATES && !kept.iter().any(|(other, _)| overlap(other, &at)) {
                kept.push((at, why));
            }
        }
        kept.sort_by_key(|(at, _)| at.start);
        let candidate = |(at, why): (Range<usize>, String)| MarkCandidate {
            words: self.intent()[at.clone()].to_owned(),
            at: at.start,
            why,
        };
        kept.into_iter().map(candidate).collect()
    }

    /// A button's or a field's name belongs to the site, and would not vary.
    fn deed(&self, field: &Field) -> Option<&'static str> {
        let Part::Step(at) = field.part else { return None };
        let step = &self.template["solution"]["steps"][at];
        match field.key.as_str() {
            "text" => Some("typed"),
            "option" | "file" => Some("chosen"),
            "has" => Some("looked for"),
            "name" | "contains" if step.get("check").is_some() => Some("chosen"),
            "name" | "contains" => {
                step["click"].as_str().filter(|role| *role != "button").map(|_| "clicked")
            }
            _ => None,
        }
    }

    fn in_any_case(&self, words: &str) -> Option<Range<usize>> {
        let words = Some(words.trim()).filter(|it| it.contains(char::is_alphanumeric))?;
        if words.len() > 2 * self.intent().len() {
            return None;
        }
        let any_case =
            RegexBuilder::new(&regex::escape(words)).case_insensitive(true).build().ok()?;
        let mut spellings = any_case.find_iter(self.intent());
        spellings.find_map(|it| self.in_intent(it.as_str()).into_iter().next())
    }

    /// `seen` is where the site's data has these words, the likeliest first.
    pub fn suggested_name(&self, words: &str, seen: &[Sighting]) -> String {
        let (words, value) = (words.trim(), Value::from(words.trim()));
        let at = self.in_intent(words).into_iter().next().unwrap_or_default();
        let (before, after) =
            (plain_words(&self.intent()[..at.start]), plain_words(&self.intent()[at.end..]));
        let beside = cues_beside(self.intent(), &at);
        // A number is in many columns by chance.
        let is_it = |it: &&Sighting| match is_amount(&value) {
            true => !beside.is_disjoint(&cues(&format!("{} {}", it.table, it.column))),
            false => !is_slight(&value),
        };
        let from_data = self.on_own_sites(seen.to_vec()).iter().find(is_it).map(|it| {
            let is_its_name = NAME_COLUMNS.contains(&it.column.as_str());
            if is_its_name { noun(&it.table) } else { it.column.replace("_cents", "") }
        });
        let from_shape = match () {
            () if words.contains('@') && !words.contains(' ') => Some("email"),
            () if words.starts_with('$') && is_amount(&value) => Some("amount"),
            () if words.parse().is_ok_and(|year: u16| (1800..2100).contains(&year)) => Some("year"),
            () if !is_amount(&value) && filtered(&value, "date").is_some() => Some("date"),
            () => None,
        };
        let from_intent = match &before[..] {
            [.., noun, word] if ["called", "named", "titled"].contains(&word.as_str()) => {
                Some(noun)
            }
            [.., word, noun] if ["the", "a", "an", "my"].contains(&word.as_str()) => Some(noun),
            [_, .., noun] if is_amount(&value) && !is_slight(&value) => Some(noun),
            _ => None,
        };
        let controls = self.typed_into(words);
        let is_search = controls.iter().any(|name| cues(name).contains("search"));
        let from_control =
            controls.first().filter(|_| !is_search).and_then(|it| plain_words(it).pop());
        let counted = after.first().filter(|_| is_amount(&value));
        let plain = if is_amount(&value) {
            "number"
        } else if is_search {
            "term"
        } else {
            "name"
        };
        let choices = [
            from_data,
            from_shape.map(Into::into),
            from_intent.cloned(),
            from_control,
            counted.cloned(),
        ];
        let name = choices.into_iter().flatten().find(|name| !is_idle(name) && name.is_ascii());
        self.free_name(name.as_deref().unwrap_or(plain))
    }
}
