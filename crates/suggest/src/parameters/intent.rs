//! The intent's words, and marking some of them as a parameter.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;
use serde::Serialize;
use serde_json::{Value, json};
use tiltyard_task::slots::{self, Escape};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{
    Specimen,
    fields::{Part, Syntax, slots_in},
    forms::{is_slight, slot, whole_number},
    sql,
    words::spliced,
};
use crate::{
    backdrop::pattern,
    words::{Bars, hits},
};

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct IntentWord {
    /// A slot's is its value in the instance that is being tried.
    pub text: String,
    /// The white space before it.
    pub gap: String,
    /// In bytes, in the intent as it is written.
    pub at: usize,
    /// The expression, if it is a slot.
    pub slot: Option<String>,
}

static WORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\$?\d+(?:[.,:/-]\d+)+\w*|\$?\w+(?:[.@+-]\w+)*|\S"));

impl Specimen {
    pub(super) fn intent(&self) -> &str {
        self.template["intent"].as_str().unwrap_or_default()
    }

    /// Where `words` stand in the intent, outside its slots.
    pub(super) fn in_intent(&self, words: &str) -> Vec<Range<usize>> {
        let closed = slots_in(self.intent()).into_iter().map(|(range, _)| range).collect();
        hits(self.intent(), words, &Bars { closed, escapes: Vec::new() })
    }

    pub fn intent_words(&self) -> Vec<IntentWord> {
        let intent = self.intent();
        let (mut found, mut from) = (Vec::new(), 0);
        let slots = slots_in(intent).into_iter().map(|(range, inner)| (range, Some(inner)));
        for (range, inner) in slots.chain([(intent.len()..intent.len(), None)]) {
            let plain = WORD.find_iter(&intent[from..range.start]);
            found.extend(plain.map(|word| (from + word.start()..from + word.end(), None)));
            from = range.end;
            found.extend(inner.map(|inner| (range, Some(inner))));
        }
        let mut end = 0;
        let word = |(range, inner): (Range<usize>, Option<&str>)| {
            let written = &intent[range.clone()];
            let filled = inner.and_then(|_| slots::render(written, &self.tried, Escape::None).ok());
            IntentWord {
                text: filled.unwrap_or_else(|| written.to_owned()),
                gap: intent[std::mem::replace(&mut end, range.end)..range.start].to_owned(),
                at: range.start,
                slot: inner.map(str::to_owned),
            }
        };
        found.into_iter().map(word).collect()
    }

    /// `at` says which of several is meant, as [`IntentWord::at`] does.
    pub fn mark(&mut self, words: &str, at: Option<usize>, name: &str) -> Result<(), String> {
        self.require_free(name)?;
        let (words, intent) = (words.trim(), self.intent().to_owned());
        if !words.contains(char::is_alphanumeric) {
            return Err("a parameter needs a word or a number of the intent".into());
        }
        let mut places = self.in_intent(words);
        places.retain(|place| !intent[..place.start].ends_with('{'));
        let meant = places.iter().find(|place| Some(place.start) == at).or(places.first());
        let meant = meant.cloned().ok_or_else(|| {
            format!("the intent does not have “{words}” as whole words outside its parameters")
        })?;
        let value = self.typed(words);
        if is_slight(&value) {
            places = vec![meant];
        }
        let slots = places.into_iter().map(|place| (place, slot(name)));
        self.template["intent"] = spliced(&intent, slots.collect()).into();
        self.tried.insert(name.to_owned(), value.clone());
        let draw = json!({"name": name, "values": [super::draws::cell(&value)]});
        self.change_draws(|draws| draws.push(draw));
        let needle = self.needle(name, &value);
        // The intent may say it again in another form, as at the start of a sentence.
        if let Some(field) =
            self.fields().iter().find(|it| it.part == Part::Intent && !needle.is_slight)
        {
            let again = needle.finds(field).into_iter().map(|find| (find.range, find.replacement));
            self.template["intent"] = spliced(&field.source(), again.collect()).into();
        }
        self.flow(&needle, |_, find| find.is_sure);
        Ok(())
    }

    /// Digits are a number, unless the checks have them only as text, as they do a postcode.
    fn typed(&self, words: &str) -> Value {
        let Some(number) = whole_number(words) else { return words.into() };
        let mut values = Vec::new();
        for field in self.fields() {
            match field.syntax {
                Syntax::Cell => values.push(field.value),
                Syntax::Sql(kind) => {
                    values.extend(
                        sql::constants(&field.source(), kind).into_iter().map(|it| it.value),
                    );
                }
                _ => {}
            }
        }
        let is_text = !values.contains(&number) && values.contains(&words.into());
        if is_text { words.into() } else { number }
    }
}
