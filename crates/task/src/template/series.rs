//! A template's tasks as a whole: how many, which of them are impossible, and that they differ.

use rust_decimal::Decimal;
use tiltyard_model::{Expect, ExpectedAnswer, Task, TaskKind};

use super::check::CheckTemplate;
use super::draw::Draw;
use super::ground::World;
use super::instance::Made;
use super::rubric::RubricTemplate;
use super::search::Search;
use super::{Sql, Template, Text, Unmade, parse};
use crate::Problems;
use crate::fields::{Field, Table};
use crate::slots::Variables;

const MOST_INSTANCES: usize = 100;

#[derive(Debug, Clone)]
pub(super) struct Series {
    pub template: Template,
    instances: usize,
    draws: Vec<Draw>,
    require: Vec<Sql>,
    distinct: bool,
    impossible: Option<Impossible>,
}

#[derive(Debug, Clone)]
struct Impossible {
    when: Sql,
    instances: usize,
    /// The same intent and solution, with no check but that on the answer.
    template: Template,
}

impl Series {
    pub fn read(table: &Table, name: String) -> Option<Self> {
        let template = parse::task(table, name);
        let instances = table.optional("instances", |count| count.whole(1..=MOST_INSTANCES));
        let instances = instances.unwrap_or(1);
        let draws = table.several("draw", Draw::read);
        let require = table.several("require", Sql::read);
        let distinct = table.flag("distinct");
        let impossible = table
            .optional("impossible", |field| Impossible::read(field, template.as_ref()?, instances));
        table.refuse_unknown_keys();
        Some(Self { template: template?, instances, draws, require, distinct, impossible })
    }

    pub fn tasks(&self, world: World, seed: u64) -> Result<Vec<Made>, Problems> {
        let name = &self.template.name;
        let mut search = Search::new(&self.draws, world, seed, name)?;
        let mut found = Vec::new();
        while found.len() < self.instances
            && let Some(made) = search.next(|drawn| self.task(world, drawn, &found))?
        {
            found.push(made);
        }
        if found.is_empty() {
            return Err(search.failure(&self.template.place));
        }
        // Impossible draws are rare, so they would be found last, and their ids would tell.
        if self.impossible.is_some() {
            found.sort_by_cached_key(|made| {
                search.dice.roll(&format!("{} {:?}", made.task.intent, made.task.start_urls))
            });
        }
        for (number, made) in found.iter_mut().enumerate() {
            made.task.id = format!("{name}.{number}");
            made.rejections = search.rejections();
        }
        Ok(found)
    }

    fn task(&self, world: World, drawn: Variables, found: &[Made]) -> Result<Made, Unmade> {
        let mut template = &self.template;
        if let Some(impossible) = &self.impossible {
            let mut wanted = self.instances - impossible.instances;
            if impossible.when.is_true(world, &drawn)? {
                (template, wanted) = (&impossible.template, impossible.instances);
            }
            if found.iter().filter(|made| made.task.kind == template.kind).count() == wanted {
                return Err(Unmade::unwanted("there are enough of its kind"));
            }
        }
        if template.kind == self.template.kind {
            Sql::require(&self.require, world, &drawn)?;
        }
        let made = template.task(world, drawn, &mut Variables::new())?;
        let repeats = |other: &Made| {
            looks_the_same(&other.task, &made.task)
                || self.distinct && has_the_same_answer(&other.task, &made.task)
        };
        match found.iter().any(repeats) {
            true => Err(Unmade::unwanted("it repeats another task")),
            false => Ok(made),
        }
    }
}

impl Impossible {
    fn read(field: &Field, possible: &Template, of: usize) -> Option<Self> {
        let table = field.table()?;
        let when = table.required("when", Sql::read);
        let reason = table.required("reason", Text::read_filled);
        let instances = table.optional("instances", |count| count.whole(1..=MOST_INSTANCES));
        let rubric = RubricTemplate::read(&table, &possible.sites, false);
        table.refuse_unknown_keys();
        let instances = instances.unwrap_or(1);
        if possible.kind == TaskKind::Impossible {
            return field.refuse("is for a template that also has possible tasks; change `kind`");
        }
        if instances >= of {
            let problem = field.place().problem("would leave the template no possible task");
            return field.note(problem.hint(format!("raise its `instances` above {instances}")));
        }
        let checks = vec![CheckTemplate::impossible(reason?)];
        let template = Template { kind: TaskKind::Impossible, checks, rubric, ..possible.clone() };
        Some(Self { when: when?, instances, template })
    }
}

fn looks_the_same(a: &Task, b: &Task) -> bool {
    a.intent == b.intent && a.start_urls == b.start_urls
}

fn has_the_same_answer(a: &Task, b: &Task) -> bool {
    fn answers(task: &Task) -> Vec<&ExpectedAnswer> {
        let expects = task.checks.iter().map(|check| &check.expect);
        expects
            .filter_map(|one| if let Expect::Answer(it) = one { Some(it) } else { None })
            .collect()
    }
    let (a, b) = (answers(a), answers(b));
    !a.is_empty() && a.len() == b.len() && a.iter().zip(b).all(|(a, b)| could_share_an_answer(a, b))
}

fn could_share_an_answer(a: &ExpectedAnswer, b: &ExpectedAnswer) -> bool {
    let number = |text: &str| text.parse::<Decimal>().ok();
    let reach = a.tolerance.as_deref().and_then(number).map(|one| one.saturating_add(one));
    let is_near = |(a, b): (&String, &String)| match (reach, number(a), number(b)) {
        (Some(reach), Some(a), Some(b)) => a.saturating_sub(b).abs() <= reach,
        _ => a == b,
    };
    a.values.len() == b.values.len() && a.values.iter().zip(&b.values).all(is_near)
}
