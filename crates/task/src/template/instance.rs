//! Makes a template's tasks, trying draws until enough are unambiguous.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use tiltyard_model::{Solution, Task};

use super::draw::Dice;
use super::ground::World;
use super::{Template, Unmade, unknown_parameter};
use crate::slots::{self, Variables, has_words};
use crate::{Place, Problems};

const MOST_TURNS: usize = 500;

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
}

impl Template {
    pub(super) fn tasks(&self, world: World, seed: u64) -> Result<Vec<Task>, Problems> {
        let dice = Dice::new(&self.draws, world, seed, &self.name)?;
        let mut tasks: Vec<Task> = Vec::new();
        let mut tried = BTreeSet::new();
        let mut rejections = BTreeMap::<String, usize>::new();
        for turn in (0..MOST_TURNS).take_while(|&turn| dice.has_more(turn)) {
            let made = match dice.parameters(turn) {
                Ok(drawn) if !tried.insert(Value::from(drawn.clone()).to_string()) => continue,
                drawn => drawn.and_then(|drawn| self.task(world, drawn, tasks.len())),
            };
            match made {
                Ok(task) if tasks.iter().any(|other| looks_the_same(other, &task)) => {}
                Ok(task) => tasks.push(task),
                Err(Unmade::Rejected(why)) => *rejections.entry(why).or_default() += 1,
                Err(Unmade::Broken(problems)) => return Err(problems),
            }
            if tasks.len() == self.instances {
                break;
            }
        }
        if tasks.is_empty() {
            let why: Vec<_> = rejections.iter().map(|(why, n)| format!("{why} ({n}×)")).collect();
            let message = format!("every draw on seed {seed} was rejected: {}", why.join("; "));
            return Err(self.place.problem(message).hint("widen its draws").into());
        }
        Ok(tasks)
    }

    fn task(&self, world: World, drawn: Variables, number: usize) -> Result<Task, Unmade> {
        for sql in &self.require {
            let rows = sql.run(world, &drawn)?.rows;
            if !matches!(&rows[..], [row] if row.first().is_some_and(is_true)) {
                return Err(Unmade::rejected(&sql.place, "was not true"));
            }
        }
        let intent = self.intent.render(&drawn)?.trim().to_owned();
        let mut shown = drawn.clone();
        shown.retain(|name, value| self.intent.names.contains(name) && is_shown(&intent, value));
        let instance = Instance { world, parameters: drawn, intent, shown };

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
        for (name, place) in self.solution.iter().flat_map(|steps| &steps.parameters) {
            problems.keep(instance.check_shown(name, place));
        }
        problems.or(())?;
        rejection.map_or(Ok(()), Err)?;
        if already_done {
            return Err(Unmade::Rejected("every check already holds".to_owned()));
        }
        Ok(Task {
            id: format!("{}.{number}", self.name),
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
                parameters: instance.shown,
                addresses: BTreeMap::new(),
                steps: steps.instructions.clone(),
            }),
        })
    }
}

fn looks_the_same(a: &Task, b: &Task) -> bool {
    a.intent == b.intent && a.start_urls == b.start_urls
}

fn is_true(value: &Value) -> bool {
    value.as_f64().is_some_and(|number| number != 0.0)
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
