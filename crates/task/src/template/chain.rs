//! A chain: tasks in a row on one continuing world, where a later one needs what an earlier one
//! said.

use super::draw::Draw;
use super::ground::Ground;
use super::instance::Made;
use super::parse;
use super::search::Search;
use super::{Sql, Template, Unmade};
use crate::fields::{Field, Table};
use crate::slots::Variables;
use crate::{Place, Problems};

const MOST_TASKS: usize = 20;

#[derive(Debug, Clone)]
pub(super) struct Chain {
    pub name: String,
    pub place: Place,
    draws: Vec<Draw>,
    require: Vec<Sql>,
    pub links: Vec<Template>,
}

impl Chain {
    pub fn read(table: &Table, name: String) -> Option<Self> {
        let draws = table.several("draw", Draw::read);
        let require = table.several("require", Sql::read);
        let links = table.required("task", |tasks| {
            let links = tasks.several(|task| link(task, &name))?;
            match links.len() {
                2..=MOST_TASKS => Some(links),
                _ => tasks.refuse(format!("a chain has from 2 to {MOST_TASKS} tasks")),
            }
        });
        table.refuse_unknown_keys();
        Some(Self { name, place: table.field.place(), draws, require, links: links? })
    }

    pub fn tasks(&self, ground: &Ground) -> Result<Vec<Made>, Problems> {
        let mut links = self.links.clone();
        for link in &mut links {
            ground.fit(link)?;
            ground.require_built_in(link, &link.sites_place, "a chain")?;
        }
        let world = ground.world.map(|(world, _)| world);
        let mut search = Search::new(&self.draws, world, ground.seed, &self.name)?;
        let mut make = |drawn: Variables| {
            Sql::require(&self.require, world, &drawn)?;
            let (mut told, mut tasks) = (Variables::new(), Vec::<Made>::new());
            for link in &links {
                let mut made = link.task(world, drawn.clone(), &mut told)?;
                made.task.id = format!("{}.{}", self.name, tasks.len());
                made.rubric.follows = tasks.iter().map(|made| made.task.id.clone()).collect();
                tasks.push(made);
            }
            Ok::<_, Unmade>(tasks)
        };
        search.next(&mut make)?.ok_or_else(|| search.failure(&self.place))
    }
}

fn link(field: &Field, name: &str) -> Option<Template> {
    let table = field.table()?;
    let link = parse::task(&table, name.to_owned());
    table.refuse_unknown_keys();
    link
}
