//! What is known of the task while its author acts or picks, and how its template writes things.

use serde_json::Value;
use tiltyard_model::{Check, Evidence, Rules, Task, Verdict};
use tiltyard_task::slots::{Variables, has_words, literal, plain};

pub(crate) use crate::parameters::Addition as Entry;
use crate::{parameters::slotted, wording::quoted_up_to};

pub struct Backdrop<'a> {
    pub template: &'a Value,
    /// The instance that is being tried.
    pub task: &'a Task,
    /// All of its draw's.
    pub parameters: &'a Variables,
    /// Each of the task's sites, in its order, with its base URL.
    pub sites: Vec<(String, String)>,
    /// Masks the passwords that were typed, but for those that the intent shows.
    pub scrub: &'a dyn Fn(&str) -> String,
}

impl Backdrop<'_> {
    /// As a template writes it. Absent if it is on none of the task's sites.
    pub fn address(&self, url: &str) -> Option<String> {
        let on_site = self.sites.iter().enumerate().filter_map(|(at, (site, base))| {
            let rest = url.strip_prefix(base.as_str())?;
            (rest.is_empty() || rest.starts_with(['/', '?', '#'])).then_some((at, site, rest))
        });
        let (at, site, rest) = on_site.min_by_key(|(.., rest)| rest.len())?;
        let site = if at == 0 { String::new() } else { format!("{site}:") };
        let slash = if rest.starts_with('/') { "" } else { "/" };
        Some(format!("{site}{slash}{}", literal(rest)))
    }

    pub(crate) fn shows(&self, words: &str) -> bool {
        words.contains(char::is_alphanumeric) && has_words(&self.task.intent, words)
    }

    /// The part of a text that the intent shows, if it is more than a word in common.
    pub(crate) fn shown_part(&self, text: &str) -> Option<String> {
        if self.shows(text) {
            return Some(text.to_owned());
        }
        let values = self.parameters.values().filter_map(plain);
        let values = values.filter(|it| it.len() > 2 && self.shows(it) && has_words(text, it));
        values.max_by_key(String::len).or_else(|| self.longest_shown_run(text))
    }

    fn longest_shown_run(&self, text: &str) -> Option<String> {
        let words: Vec<_> = text.split([' ', '/']).filter(|it| !it.is_empty()).take(30).collect();
        let run = |start: usize| {
            let runs = (start + 1..=words.len()).map(|end| words[start..end].join(" "));
            let runs = runs.map(|run| run.trim_matches(|c: char| !c.is_alphanumeric()).to_owned());
            runs.take_while(|run| self.shows(run) && has_words(text, run)).last()
        };
        let tells = |run: &String| {
            let is_name = run.len() > 3
                && (run.contains(['-', '_'])
                    || run.starts_with(char::is_uppercase)
                        && self.task.intent.contains(&format!(" {run}")));
            is_name
                || run.matches(char::is_numeric).count() > 2
                || run.split(' ').filter(|word| word.len() > 3).count() > 1
        };
        (0..words.len()).filter_map(run).filter(tells).max_by_key(String::len)
    }

    pub fn passes(&self, check: Check, evidence: &Evidence) -> bool {
        let task = Task { checks: vec![check], ..self.task.clone() };
        tiltyard_score::check(&task, 0, evidence, Rules::Fair).verdict == Verdict::Pass
    }

    /// An entry of one of the template's lists as it is saved: with slots, and with no password.
    pub(crate) fn finished(&self, what: Entry, mut entry: Value) -> Value {
        self.mask(&mut entry);
        slotted(self.template, self.parameters, what, &entry)
    }

    fn mask(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = (self.scrub)(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask(item)),
            Value::Object(table) => table.values_mut().for_each(|item| self.mask(item)),
            _ => {}
        }
    }
}

/// A page's text within a sentence.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    quoted_up_to(text, LONGEST)
}

/// For patterns written in this crate, all of which its tests compile.
pub(crate) fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is valid")
}
