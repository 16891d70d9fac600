//! One task's checks as the harness's `eval`, with all that is lost on the way.

use serde_json::{Map, Value, json};
use tiltyard_model::{Check, Evidence, Expect, ExpectedAddress, Rules, Source, Task, Verdict};
use tiltyard_task::written::{references_form, webarena_form};

use super::{Candidate, Origin, address, answer, page};
use crate::{Difference, How};

const ONE_ADDRESS: &str = "The format has room for one check on the address.";

/// How a check differs, and in what.
pub(super) type Note = (How, String);

#[derive(Default)]
pub(super) struct Eval {
    references: Map<String, Value>,
    urls: Vec<String>,
    pages: Vec<Value>,
    pub differences: Vec<Difference>,
    /// A dropped check is not known to hold before anything is done.
    pub lost_a_deciding_check: bool,
    /// By its answer or its address. Nothing is known of its pages.
    pub fails_doing_nothing: bool,
}

impl Eval {
    pub fn of(candidate: &Candidate, origin: &Origin) -> Self {
        let task = candidate.task;
        let mut eval = Self::default();
        let (references, mut on_answers) = answer::references(task);
        eval.fails_doing_nothing = !references.is_empty();
        eval.references = references_form(&references);
        for (index, check) in task.checks.iter().enumerate() {
            let notes = match on_answers.remove(&index) {
                Some(notes) => notes,
                None => eval.add(candidate, index, origin),
            };
            let difference = |(how, detail)| Difference {
                check: index + 1,
                label: check.label.clone(),
                how,
                detail,
            };
            eval.differences.extend(notes.into_iter().map(difference));
        }
        eval
    }

    pub fn has_pages(&self) -> bool {
        !self.pages.is_empty()
    }

    pub fn to_json(&self) -> Value {
        // Page checks move the tab, so the address is read before them.
        let types = [
            (!self.references.is_empty()).then_some("string_match"),
            (!self.urls.is_empty()).then_some("url_match"),
            self.has_pages().then_some("program_html"),
        ];
        let mut answers = self.references.clone();
        let reason = answers.shift_remove("string_note").unwrap_or_else(|| "".into());
        json!({
            "eval_types": Vec::from_iter(types.into_iter().flatten()),
            "reference_answers": (!answers.is_empty()).then_some(answers),
            "reference_url": self.urls.join(address::OR),
            "url_note": "GOLD in PRED",
            "program_html": self.pages,
            "string_note": reason,
        })
    }

    /// Any check but a template's own on the answer.
    fn add(&mut self, candidate: &Candidate, index: usize, origin: &Origin) -> Vec<Note> {
        let Candidate { task, untouched, .. } = *candidate;
        let holds_at_first =
            || tiltyard_score::check(task, index, untouched, Rules::Fair).verdict == Verdict::Pass;
        let check @ Check { source, expect, .. } = &task.checks[index];
        let added = match (source, expect) {
            (_, Expect::Verified(_)) => {
                Err("The format has nothing like WebArena-Verified's evaluators.".to_owned())
            }
            (_, Expect::StringMatch(_) | Expect::UrlMatch(_))
            | (_, Expect::ExactMatch(_) | Expect::MustInclude(_)) => {
                let form = webarena_form(check, origin.addresses).unwrap_or_default();
                self.add_as_it_is(form, holds_at_first()).map(|()| Vec::new())
            }
            (_, Expect::Address(expected)) => {
                self.add_address(task, expected, holds_at_first(), origin)
            }
            (Source::Page(probe), expect) => {
                page::entry(probe, expect, |url| origin.written(url, task)).map(|(page, notes)| {
                    self.pages.push(page);
                    notes
                })
            }
            (Source::State { query, .. }, _) if tiltyard_data::inline_sql(query).is_none() => {
                Err(format!("The format cannot run the pack's query `{query}`."))
            }
            _ => Err("The format cannot query the site's data.".to_owned()),
        };
        added.unwrap_or_else(|why| {
            if holds_at_first() {
                let loss = "The check holds at the start, and breaking it goes unnoticed.";
                return vec![(How::Dropped, format!("{why} {loss}"))];
            }
            self.lost_a_deciding_check = true;
            vec![(How::Dropped, why)]
        })
    }

    /// A check that the template took over from one of WebArena's tasks.
    fn add_as_it_is(&mut self, form: Value, holds_at_first: bool) -> Result<(), String> {
        match form {
            page if page.get("locator").is_some() => {
                self.pages.push(page);
                return Ok(());
            }
            Value::Object(form) if !form.contains_key("reference_url") => {
                if !self.references.is_empty() {
                    return Err("The format has room for one set of references.".to_owned());
                }
                self.references = form;
            }
            _ if !self.urls.is_empty() => return Err(ONE_ADDRESS.to_owned()),
            form => self.urls.extend(form["reference_url"].as_str().map(str::to_owned)),
        }
        self.fails_doing_nothing |= !holds_at_first;
        Ok(())
    }

    fn add_address(
        &mut self,
        task: &Task,
        expected: &ExpectedAddress,
        holds_at_first: bool,
        origin: &Origin,
    ) -> Result<Vec<Note>, String> {
        if !self.urls.is_empty() {
            return Err(ONE_ADDRESS.to_owned());
        }
        let (urls, notes) = address::references(task, expected)?;
        let takes_a_start = task.start_urls.iter().any(|url| address::accepts(task, &urls, url));
        if takes_a_start && !holds_at_first {
            return Err("`url_match` would accept a start page.".to_owned());
        }
        self.fails_doing_nothing |= !takes_a_start;
        self.urls = urls.iter().map(|url| origin.written(url, task)).collect();
        Ok(notes)
    }
}

/// Whether the harness passes this check of the task without asking its language model.
pub(super) fn passes(task: &Task, source: Source, expect: Expect, evidence: &Evidence) -> bool {
    let checks = vec![Check { label: String::new(), source, expect }];
    let task = Task { checks, ..task.clone() };
    tiltyard_score::check(&task, 0, evidence, Rules::Webarena).verdict == Verdict::Pass
}
