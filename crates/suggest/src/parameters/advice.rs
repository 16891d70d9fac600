//! What would make a template's other instances wrong, though the tried one is right.

use std::collections::BTreeSet;

use serde::Serialize;
use ts_rs::TS;
use utoipa::ToSchema;

use super::{
    Specimen,
    draws::{Draw, shown_cell},
    fields::{Field, Part, items},
    words::{cues, listed, once_each},
};
use crate::names::is_id;

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct ParameterWarning {
    /// As the draft stands, some instance would get a wrong verdict.
    pub is_grave: bool,
    pub words: String,
}

fn warning(is_grave: bool, words: String) -> ParameterWarning {
    ParameterWarning { is_grave, words }
}

fn named<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    listed(names.into_iter().map(|name| format!("`{name}`")))
}

impl Specimen {
    /// The grave ones first.
    pub fn warnings(&self) -> Vec<ParameterWarning> {
        let draws = Vec::from_iter(self.draws().into_iter().filter(|draw| !draw.is_derived()));
        let mut all = self.of_answers(&draws);
        let has_fixed_answer = !all.is_empty();
        for draw in &draws {
            all.extend(self.of_reach(draw, has_fixed_answer));
            all.extend(self.of_fixed_ids(draw));
            all.extend(of_empty_cells(draw));
        }
        all.extend(self.of_other_names());
        all.extend(self.of_hidden_values());
        all.sort_by_key(|it| !it.is_grave);
        once_each(all)
    }

    /// The draw's parameters that the intent shows, themselves or in another form.
    fn shown_of(&self, draw: &Draw) -> BTreeSet<String> {
        &self.with_dependants(&draw.names) & &self.shown()
    }

    fn of_answers(&self, draws: &[Draw]) -> Vec<ParameterWarning> {
        let shown = BTreeSet::from_iter(draws.iter().flat_map(|draw| self.shown_of(draw)));
        let varies = draws.iter().any(|draw| draw.varies() && !self.shown_of(draw).is_empty());
        let fields = Vec::from_iter(self.fields().into_iter().filter(Field::is_answer));
        let of_check = |part: Part| {
            let own = Vec::from_iter(fields.iter().filter(|field| field.part == part));
            if shown.is_empty() || own.iter().any(|field| !field.names().is_empty()) {
                return None;
            }
            let values =
                own.iter().filter(|it| it.key == "value").map(|it| format!(", “{}”", it.source()));
            Some(warning(
                varies,
                format!(
                    "Every instance would expect the same answer{}: it does not follow {}. Find a query \
                 that gives it too, or add it to the list as a column.",
                    String::from_iter(values.take(3)),
                    named(&shown),
                ),
            ))
        };
        once_each(fields.iter().map(|field| field.part)).into_iter().filter_map(of_check).collect()
    }

    fn of_reach(&self, draw: &Draw, has_fixed_answer: bool) -> Vec<ParameterWarning> {
        let (family, shown) = (self.with_dependants(&draw.names), self.shown_of(draw));
        let reaches = |wanted: &dyn Fn(&Field) -> bool| !self.names_in(wanted).is_disjoint(&family);
        let has =
            |key: &str| self.template.pointer(key).is_some_and(|it| !items(it, "").is_empty());
        let (in_checks, at_start) =
            (reaches(&Field::decides), reaches(&|it| it.part == Part::Start));
        let mut all = Vec::new();
        if shown.is_empty() {
            let is_chance = draw.varies() && draw.sql.is_none() && draw.needs.is_empty();
            if is_chance && in_checks && !at_start {
                all.push(warning(true, format!(
                    "The checks vary with {}, but the intent does not, so nobody could know what is asked.",
                    named(&draw.names)
                )));
            }
            return all;
        }
        if self.template["kind"] == "impossible" {
            return all;
        }
        // A column beside it in a list may stand for it, but one that the intent shows does not.
        let others_shown =
            |name: &String| BTreeSet::from_iter(shown.iter().filter(|it| *it != name).cloned());
        let in_checks = self.names_in(Field::decides);
        let unchecked =
            shown.iter().filter(|name| (&family - &others_shown(name)).is_disjoint(&in_checks));
        let unchecked = Vec::from_iter(unchecked);
        let sources = Vec::from_iter(draw.needs.iter().cloned());
        let is_drawn_from_checked = !self.with_dependants(&sources).is_disjoint(&in_checks);
        if !unchecked.is_empty() && !has_fixed_answer && !is_drawn_from_checked {
            all.push(warning(draw.varies() && has("/check") && family.is_disjoint(&in_checks), format!(
                "No check uses {}, so an attempt would be judged the same whatever its value. Find a \
                 query that ties it to the checks, or add a column or a check for it.",
                named(unchecked)
            )));
        }
        if has("/solution/steps") && !at_start && !reaches(&|it| matches!(it.part, Part::Step(_))) {
            all.push(warning(false, format!(
                "No step uses {}, so the solution would do the same in every instance. Record it \
                 again, searching for the value or clicking it by name.",
                named(&shown)
            )));
        }
        all
    }

    /// As `product_id = 17` beside a varying `product`.
    fn of_fixed_ids(&self, draw: &Draw) -> Vec<ParameterWarning> {
        let shown = self.shown_of(draw);
        let of_literal = |literal: super::literals::Literal| {
            let column = literal.column.filter(|it| is_id(it) && literal.field.decides())?;
            let name = shown.iter().find(|name| !cues(name).is_disjoint(&cues(&column)))?;
            Some(warning(
                false,
                format!(
                    "In {}, `{column}` is always {}, whatever `{name}` is. If it should follow, find a \
                 query, or add it to the list as a column.",
                    literal.field.place(),
                    shown_cell(&literal.value),
                ),
            ))
        };
        let is_told_of =
            self.names_in(Field::decides).is_disjoint(&self.with_dependants(&draw.names));
        self.literals().into_iter().filter(|_| !is_told_of).filter_map(of_literal).collect()
    }

    fn of_other_names(&self) -> Vec<ParameterWarning> {
        let (fields, varies) = (self.fields(), self.draws().iter().any(Draw::varies));
        let follows = |part| {
            fields.iter().any(|it| it.part == part && it.is_answer() && !it.names().is_empty())
        };
        let fixed = fields
            .iter()
            .filter(|it| it.key == "also" && it.names().is_empty() && follows(it.part));
        let words = |field: &Field| {
            format!(
                "Every instance would also accept “{}” as its answer. Take it out of the answer's other names.",
                field.source()
            )
        };
        fixed.map(|field| warning(varies, words(field))).collect()
    }

    /// Values that only the checks may know.
    fn of_hidden_values(&self) -> Vec<ParameterWarning> {
        let (shown, mut all) = (self.shown(), Vec::new());
        for needle in self.needles().iter().filter(|needle| !shown.contains(&needle.name)) {
            for (field, finds) in self.standing(needle) {
                let is_answer =
                    field.key == "answer" && finds[0].range.len() == field.source().len();
                if !field.takes_only_shown() || !is_answer && !finds.iter().any(|it| it.is_sure) {
                    continue;
                }
                let way_out = match field.key.as_str() {
                    "label" => "Reword the label.",
                    "answer" => {
                        "Select the answer on the page during a take, so that the solution reads it."
                    }
                    "goto" => {
                        "Record the step again by searching or clicking, or start on that page."
                    }
                    _ => {
                        "Aim the step by words of the intent, read the value from a page first, or \
                          say it in the intent."
                    }
                };
                all.push(warning(false, format!(
                    "In {}, “{}” is this instance's `{}`. The intent does not show it, so it cannot \
                     follow there. {way_out}",
                    field.place(),
                    shown_cell(&needle.value),
                    needle.name,
                )));
            }
        }
        all
    }
}

fn of_empty_cells(draw: &Draw) -> Vec<ParameterWarning> {
    let of_column = |(column, name): (usize, &String)| {
        let empty =
            (0..draw.rows.len()).filter(|&at| shown_cell(&draw.rows[at][column]).is_empty());
        let empty = Vec::from_iter(empty.map(|at| (at + 1).to_string()));
        let rows = match empty.len() {
            0 => return None,
            1 => format!("Row {} has", empty[0]),
            2..=5 => format!("Rows {} have", listed(empty)),
            many => format!("{many} rows have"),
        };
        Some(warning(true, format!("{rows} no `{name}`. Fill in every cell of the list.")))
    };
    draw.names.iter().enumerate().filter_map(of_column).collect()
}
