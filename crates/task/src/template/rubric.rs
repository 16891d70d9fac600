//! What a template measures beside the verdict: the changes that it asks for, and its checkpoints.

use tiltyard_model::{Ask, Checkpoint, Rubric, Sign};

use super::ground::Ground;
use super::instance::Instance;
use super::text::Literal;
use super::{Address, Sql, Text, Unmade};
use crate::fields::{Field, Table};
use crate::slots::Variables;
use crate::{Place, Problems};

const MOST_TIMES: u32 = 10_000;

#[derive(Debug, Clone)]
pub(super) struct RubricTemplate {
    asks: Option<Vec<AskTemplate>>,
    checkpoints: Vec<CheckpointTemplate>,
    /// Absent unless they are written.
    asks_place: Option<Place>,
}

#[derive(Debug, Clone)]
struct AskTemplate {
    effect: String,
    rows: Option<Sql>,
    /// Columns that the changed row must have, besides those that `rows` gives.
    row: Vec<(String, Literal)>,
    times: u32,
}

#[derive(Debug, Clone)]
pub(super) struct CheckpointTemplate {
    label: Text,
    sign: SignTemplate,
}

#[derive(Debug, Clone)]
enum SignTemplate {
    Visited(Vec<Address>),
    Holds(Sql),
}

impl RubricTemplate {
    /// A task that is not meant to change anything asks for nothing, unless it says otherwise.
    pub fn read(table: &Table, sites: &[String], is_change: bool) -> Self {
        let asks = table.optional("asks", |asks| match asks.value.is_array() {
            true => asks.list(AskTemplate::read),
            false => asks.several(AskTemplate::read),
        });
        Self {
            asks: asks.or((!is_change).then(Vec::new)),
            checkpoints: table.several("checkpoint", |one| CheckpointTemplate::read(one, sites)),
            asks_place: table.get("asks").map(|field| field.place()),
        }
    }

    /// Whether these sites can tell what it measures.
    pub fn suits(&self, ground: &Ground, sites: &[String]) -> Result<(), Problems> {
        let mut problems = Vec::new();
        if let Some((place, site)) = self.asks_place.as_ref().zip(ground.without_database(sites)) {
            let message =
                format!("changes to `{site}` cannot be seen, as its pack names no database");
            problems.push(place.problem(message).hint("add `[database]` to the pack"));
        }
        if sites.iter().all(|site| ground.containers.contains_key(site)) {
            let misplaced = |sql: &Sql| sql.place.problem("is only for built-in sites");
            let rows = self.asks.iter().flatten().filter_map(|ask| ask.rows.as_ref());
            problems.extend(rows.map(|sql| misplaced(sql).hint("write the columns out, as `row`")));
            for checkpoint in &self.checkpoints {
                if let SignTemplate::Holds(sql) = &checkpoint.sign {
                    problems.push(misplaced(sql).hint("use `visited`, or make it a `[[check]]`"));
                }
            }
        }
        Problems(problems).or(())
    }

    pub fn make(&self, instance: &Instance) -> Result<Rubric, Unmade> {
        let mut rubric = Rubric::default();
        if let Some(asks) = &self.asks {
            let each = asks.iter().map(|ask| ask.make(instance));
            rubric.asks = Some(each.collect::<Result<Vec<_>, _>>()?.concat());
        }
        for checkpoint in &self.checkpoints {
            rubric.checkpoints.push(checkpoint.make(instance)?);
        }
        Ok(rubric)
    }
}

impl AskTemplate {
    fn read(field: &Field) -> Option<Self> {
        if !field.value.is_object() {
            return Some(Self {
                effect: effect_name(field)?,
                rows: None,
                row: Vec::new(),
                times: 1,
            });
        }
        let table = field.table()?;
        let effect = table.required("effect", effect_name);
        let rows = table.optional("sql", Sql::read);
        let row = table.optional("row", |row| {
            let row = row.table()?;
            let cell = |(column, cell): (&str, Field)| match cell.value.is_array() {
                true => cell.must_be("text or a number"),
                false => Some((column.to_owned(), Literal::read(&cell)?)),
            };
            row.entries().map(cell).collect::<Vec<_>>().into_iter().collect()
        });
        let times = table.optional("times", |times| times.whole(1..=MOST_TIMES));
        table.refuse_unknown_keys();
        Some(Self {
            effect: effect?,
            rows,
            row: row.unwrap_or_default(),
            times: times.unwrap_or(1),
        })
    }

    fn make(&self, instance: &Instance) -> Result<Vec<Ask>, Problems> {
        let ask = |row| Ask { effect: self.effect.clone(), row, times: self.times };
        let mut written = Variables::new();
        for (column, cell) in &self.row {
            written.insert(column.clone(), cell.fill(&instance.parameters)?);
        }
        let Some(sql) = &self.rows else { return Ok(vec![ask(written)]) };
        let found = sql.run(instance.world, &instance.parameters)?;
        let named =
            |row| ask(found.columns.iter().cloned().zip(row).chain(written.clone()).collect());
        Ok(found.rows.into_iter().map(named).collect())
    }
}

fn effect_name(field: &Field) -> Option<String> {
    let name = field.filled_text()?.trim().to_owned();
    let has_site = name.split_once('/').is_some_and(|parts| !parts.0.is_empty());
    if has_site { Some(name) } else { field.must_be("a site's effect, such as `shop/wish-added`") }
}

impl CheckpointTemplate {
    pub fn read(field: &Field, sites: &[String]) -> Option<Self> {
        let table = field.table()?;
        let label = table.required("label", Text::read_filled);
        let sign = match table.one_of(&["visited", "holds"])? {
            ("visited", urls) => {
                urls.several(|url| Address::read(url, sites)).map(SignTemplate::Visited)
            }
            (_, sql) => Sql::read(&sql).map(SignTemplate::Holds),
        };
        table.refuse_unknown_keys();
        Some(Self { label: label?, sign: sign? })
    }

    fn make(&self, instance: &Instance) -> Result<Checkpoint, Unmade> {
        match (self.make_whether_reached(instance)?, &self.sign) {
            ((_, true), SignTemplate::Holds(sql)) => {
                let fix = "make it ask for what an attempt changes";
                Err(Unmade::rejected(&sql.place, "already holds", fix))
            }
            ((checkpoint, _), _) => Ok(checkpoint),
        }
    }

    /// The checkpoint, and whether it is known to hold before anything is done.
    pub fn make_whether_reached(
        &self,
        instance: &Instance,
    ) -> Result<(Checkpoint, bool), Problems> {
        let Instance { world, parameters, .. } = instance;
        let (sign, is_reached) = match &self.sign {
            SignTemplate::Visited(urls) => {
                let urls = urls.iter().map(|url| url.render(parameters));
                (Sign::Visited(urls.collect::<Result<_, _>>()?), false)
            }
            SignTemplate::Holds(sql) => {
                let is_reached = sql.is_true(*world, parameters)?;
                (Sign::Holds { sql: sql.with_literals(parameters)? }, is_reached)
            }
        };
        Ok((Checkpoint { label: instance.label(&self.label)?, sign }, is_reached))
    }
}
