//! Ties the values that a draft spells out to what is known of its parameter's row. A wrong tie
//! would give wrong verdicts, so what may be chance is left alone.

use serde_json::Value;
use tiltyard_data::DataTable;
use tiltyard_task::slots;

use super::{
    DrawChoice, DrawCondition, Specimen,
    conditions::OWNERS,
    data::ReadingSort,
    facts::Fact,
    fields::{Field, Syntax},
    finds::Needle,
    forms::{is_amount, is_slight, slot},
    words::{cues, is_flag, listed},
};

pub(super) struct Ties {
    pub specimen: Specimen,
    /// The draw's parameters. The first is the one that is being bound.
    pub columns: Vec<(String, Fact)>,
    pub words: Vec<String>,
    pub answers: Vec<String>,
    pub answer: Option<String>,
    pub conditions: Vec<DrawCondition>,
}

const LONGEST_VALUE: usize = 300;

pub(super) fn amount(value: &Value) -> Option<f64> {
    slots::plain(value)?.parse().ok()
}

impl Ties {
    pub fn new(mut specimen: Specimen, parameter: &str) -> Result<Self, String> {
        specimen.loosen(parameter, &[])?;
        let (columns, words, answers, conditions) = Default::default();
        Ok(Self { specimen, columns, words, answers, answer: None, conditions })
    }

    pub fn tie(
        &mut self,
        parameter: &str,
        own: Fact,
        facts: &[Fact],
        choice: &DrawChoice,
        table: &DataTable,
    ) {
        self.give(parameter, &own);
        let shown = self.specimen.shown();
        for draw in self.specimen.draws().iter().filter(|draw| draw.is_one_value()) {
            for name in draw.names.iter().filter(|it| *it != parameter && shown.contains(*it)) {
                self.tie_parameter(name, facts);
            }
        }
        self.tie_answers(facts, choice);
        self.conditions = self.likenesses(facts, choice, table);
        for fact in facts {
            self.tie_literals(fact);
        }
    }

    /// The column gives the parameter, through another one if it has the value in another form.
    fn give(&mut self, parameter: &str, fact: &Fact) {
        let stored = self.specimen.free_name(&format!("{parameter} stored"));
        let needle = Needle::new(&stored, &fact.value, Default::default());
        let form = self.specimen.tried.get(parameter).and_then(|it| needle.form_equal_to(it, None));
        match form.filter(|form| !form.sort.is_empty()) {
            Some(form) => {
                self.specimen.undraw(&[parameter.to_owned()]);
                self.specimen.derive(parameter, form);
                self.keep(stored, fact);
            }
            None => self.keep(parameter.to_owned(), fact),
        }
    }

    fn keep(&mut self, name: String, fact: &Fact) {
        self.specimen.tried.insert(name.clone(), fact.value.clone());
        self.columns.push((name, fact.clone()));
    }

    fn name_of(&self, fact: &Fact) -> Option<&String> {
        self.columns.iter().find(|(_, it)| it.sql == fact.sql).map(|(name, _)| name)
    }

    fn tie_parameter(&mut self, name: &str, facts: &[Fact]) {
        let Some(value) = self.specimen.tried.get(name) else { return };
        let own = self.specimen.needle(name, value);
        let gives = |fact: &&Fact| {
            (!own.is_slight || !own.cues.is_disjoint(&fact.cues))
                && self.name_of(fact).is_none()
                && Needle::new(name, &fact.value, Default::default())
                    .form_equal_to(value, None)
                    .is_some()
        };
        if let Some(fact) = facts.iter().find(gives) {
            self.words.push(format!("`{name}` is {}", fact.label));
            self.give(name, fact);
        }
    }

    fn tie_answers(&mut self, facts: &[Fact], choice: &DrawChoice) {
        let asked = cues(self.specimen.intent());
        let asks_for_count = self.specimen.intent().to_lowercase().contains("how many");
        let is_open = |field: &Field| {
            field.is_answer() && field.pointer.ends_with("/value") && field.names().is_empty()
        };
        for field in self.specimen.fields().into_iter().filter(is_open) {
            let kind = self.specimen.template.pointer(&field.pointer.replace("/value", "/answer"));
            let kind = kind.and_then(Value::as_str).unwrap_or_default().to_owned();
            let mut equal =
                Vec::from_iter(facts.iter().filter(|fact| is_answer(fact, &kind, &field.value)));
            let cued = |fact: &Fact| fact.cues.iter().filter(|cue| asked.contains(*cue)).count();
            equal.sort_by_key(|fact| {
                let is_count = fact.name.ends_with("count");
                let is_no_money = kind == "money" && fact.sort != ReadingSort::Dollars;
                (
                    fact.is_key,
                    is_no_money,
                    std::cmp::Reverse(cued(fact)),
                    asks_for_count != is_count,
                )
            });
            self.answers.extend(equal.iter().map(|fact| fact.label.clone()));
            let may_be_chance = is_slight(&field.value) || kind == "yes_no";
            let likeliest = equal.first().filter(|fact| {
                let is_money = fact.sort == ReadingSort::Dollars;
                // Where the intent offers a choice, another instance's answer may be the other one.
                self.name_of(fact).is_none()
                    && (!may_be_chance || is_money || cued(fact) > 0 && !fact.is_key)
            });
            let chosen = equal.iter().find(|fact| Some(&fact.label) == choice.answer.as_ref());
            if let Some(fact) = chosen.or(likeliest) {
                let name = self.specimen.free_name("expected");
                self.specimen.put(&field.pointer, slot(&name).into());
                self.words.push(format!("The expected answer is {}", fact.label));
                self.answer.get_or_insert(fact.label.clone());
                self.keep(name, fact);
            }
        }
    }

    /// Whether a value in the draft that equals the fact is likely to be something else.
    fn is_misleading(&self, fact: &Fact, text: &str) -> bool {
        let is_held_still =
            |it: &DrawCondition| it.is_on && Some(&it.column) == fact.own_column.as_ref();
        let is_tied = |(_, it): &(String, Fact)| {
            let is_alike = slots::plain(&it.value).is_some_and(|it| it.eq_ignore_ascii_case(text));
            it.sql == fact.sql || is_alike && (it.cues == fact.cues || !fact.joins.is_empty())
        };
        // The task's account stays the same, whoever's row is drawn.
        let is_account = is_slight(&fact.value)
            && OWNERS.iter().any(|owner| !cues(owner).is_disjoint(&fact.cues))
            && fact.own_column.as_deref() != Some("id");
        // What the intent says in so many words stays as it says.
        let is_said = slots::has_words(self.specimen.intent(), text);
        self.conditions.iter().any(is_held_still)
            || self.columns.iter().any(is_tied)
            || if fact.is_key { is_account } else { is_said || is_slight(&fact.value) }
    }

    fn tie_literals(&mut self, fact: &Fact) {
        let text = slots::plain(&fact.value).unwrap_or_default();
        if text.len() > LONGEST_VALUE || self.is_misleading(fact, &text) {
            return;
        }
        let name = self.specimen.free_name(&fact.name);
        let mut needle = Needle::new(&name, &fact.value, fact.cues.clone());
        let is_own_key = fact.is_key && fact.joins.is_empty();
        needle.is_slight |=
            is_amount(&fact.value) && !is_own_key && fact.sort != ReadingSort::Dollars;
        let standing = self.specimen.standing(&needle);
        let is_there = |(field, finds): &(Field, Vec<super::finds::Find>)| {
            let is_in_address = is_own_key && field.syntax == Syntax::Address;
            field.key != "value" && (is_in_address || finds.iter().any(|find| find.is_sure))
        };
        if !standing.iter().any(is_there) {
            return;
        }
        self.keep(name.clone(), fact);
        let flowed = self.specimen.flow(&needle, |field, find| {
            find.is_sure && !field.takes_only_shown() && field.key != "value"
        });
        if !flowed.is_empty() {
            let places = listed(flowed.iter().map(Field::place));
            self.words.push(format!("“{text}” in {places} is {}", fact.label));
        }
    }
}

/// Whether the fact, as an expected answer of this type, is just `value`.
fn is_answer(fact: &Fact, kind: &str, value: &Value) -> bool {
    let is_same_amount = amount(value).is_some() && amount(&fact.value) == amount(value);
    let is_in_small_units = fact.sort == ReadingSort::Stored
        && (fact.sql.contains("cents") || fact.sql.contains("tenths"));
    match kind {
        "money" => is_same_amount && !fact.is_key && !is_in_small_units,
        "number" => is_same_amount && !is_in_small_units,
        "yes_no" => {
            let is_yes = ["1", "true", "yes"]
                .contains(&slots::plain(value).unwrap_or_default().to_lowercase().as_str());
            fact.own_column.as_deref().is_some_and(is_flag)
                && amount(&fact.value) == Some(f64::from(u8::from(is_yes)))
        }
        _ => slots::plain(&fact.value) == slots::plain(value),
    }
}
