//! Makes one task from one draw.

use std::collections::BTreeMap;

use serde_json::Value;
use tiltyard_model::{Rubric, Solution, Task};

use super::ground::World;
use super::{Rejection, Template, Text, Unmade, unknown_parameter};
use crate::slots::{self, Variables, has_words};
use crate::{Place, Problems};

/// The task has no id yet, and its addresses read `site:/path`.
pub(super) struct Made {
    pub task: Task,
    pub rubric: Rubric,
    pub parameters: Variables,
    /// Why the search for its template's tasks rejected draws, and how many.
    pub rejections: Vec<(String, usize)>,
}

/// One draw, on its way to being a task.
pub(super) struct Instance<'a> {
    pub world: World<'a>,
    pub parameters: Variables,
    pub intent: String,
    /// The parameters that the intent shows word for word.
    pub shown: Variables,
}

impl Instance<'_> {
    /// Refuses a use, at `place`, of anything that the actor is not told.
    pub fn check_shown(&self, name: &str, place: &Place) -> Result<(), Problems> {
        if self.shown.contains_key(name) {
            return Ok(());
        }
        if !self.parameters.contains_key(name) {
            return Err(unknown_parameter(place, name, &self.shown).into());
        }
        let problem = place.problem(format!("uses `{name}`, which the intent does not show"));
        Err(problem.hint("use only parameters whose value is in the intent, word for word").into())
    }

    /// The actor may see a label, so it can use only what the intent shows.
    pub fn label(&self, label: &Text) -> Result<String, Problems> {
        label.names.iter().try_for_each(|name| self.check_shown(name, &label.place))?;
        label.render(&self.shown)
    }
}

impl Template {
    /// `told` is what earlier intents of its chain showed. What this one shows is added.
    pub(super) fn instance<'a>(
        &self,
        world: World<'a>,
        drawn: Variables,
        intent: &str,
        told: &mut Variables,
    ) -> Instance<'a> {
        let intent = intent.trim().to_owned();
        let mut shown = drawn.clone();
        shown.retain(|name, value| self.intent.names.contains(name) && is_shown(&intent, value));
        told.extend(shown.clone());
        Instance { world, parameters: drawn, intent, shown }
    }

    pub(super) fn task(
        &self,
        world: World,
        drawn: Variables,
        told: &mut Variables,
    ) -> Result<Made, Unmade> {
        let intent = self.intent.render(&drawn)?;
        let instance = self.instance(world, drawn, &intent, told);

        let mut problems = Problems::default();
        let mut rejection = None;
        let (mut checks, mut already_done) = (Vec::new(), true);
        for check in &self.checks {
            match check.make(&instance) {
                Ok((check, already_holds)) => {
                    checks.push(check);
                    already_done &= already_holds;
                }
                Err(Unmade::Broken(found)) => problems.0.extend(found.0),
                Err(rejected) => rejection = rejection.or(Some(rejected)),
            }
        }
        let start = self.start.iter().map(|address| address.render(&instance.parameters));
        let mut start_urls: Vec<_> = start.filter_map(|url| problems.keep(url)).collect();
        if start_urls.is_empty() {
            start_urls.extend(self.sites.first().map(|site| format!("{site}:/")));
        }
        let used =
            self.solution.iter().flat_map(|it| it.parameters.iter().map(move |one| (it, one)));
        for (steps, (name, place)) in used {
            if !told.contains_key(name) {
                let checked = instance.check_shown(name, place);
                problems.keep(checked.map_err(|found| steps.or_variable(name, found)));
            }
        }
        self.solution.iter().for_each(|steps| steps.warn_of_single_braces(&instance.parameters));
        problems.or(())?;
        rejection.map_or(Ok(()), Err)?;
        if already_done {
            return Err(Unmade::Rejected(Rejection {
                why: "every check already holds".to_owned(),
                line: self.checks.iter().find_map(|check| check.query_place()?.line),
                fix: "add a check that fails until the task is done",
            }));
        }
        let rubric = self.rubric.make(&instance)?;
        let task = Task {
            id: String::new(),
            template: self.name.clone(),
            sites: self.sites.clone(),
            intent: instance.intent,
            kind: self.kind,
            covers: self.covers.clone(),
            start_urls,
            logins: self.logins.clone(),
            geolocation: self.geolocation,
            checks,
            solution: self.solution.as_ref().map(|steps| Solution {
                parameters: told.clone(),
                addresses: BTreeMap::new(),
                steps: steps.instructions.clone(),
            }),
        };
        Ok(Made { task, rubric, parameters: instance.parameters, rejections: Vec::new() })
    }
}

fn is_shown(intent: &str, value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(|item| is_shown(intent, item)),
        // The `money` filter pads and groups a number, and still shows it whole.
        Value::Number(_) if slots::as_money(value).is_some_and(|sum| has_words(intent, &sum)) => {
            true
        }
        scalar => slots::plain(scalar).is_some_and(|text| has_words(intent, &text)),
    }
}
