//! What a template measures beside the verdict: the changes that it asks for, and its checkpoints.

use tiltyard_model::{Ask, Checkpoint, Rubric, Sign};

use super::instance::Instance;
use super::{Address, Sql, Text, Unmade};
use crate::fields::{Field, Table};
use crate::slots::Variables;
use crate::{Place, Problems};

const MOST_TIMES: u32 = 10_000;

#[derive(Debug, Clone)]
pub(super) struct RubricTemplate {
    asks: Option<Vec<AskTemplate>>,
    checkpoints: Vec<CheckpointTemplate>,
    /// Of the first of its keys, if it has any.
    pub place: Option<Place>,
}

#[derive(Debug, Clone)]
struct AskTemplate {
    effect: String,
    rows: Option<Sql>,
    times: u32,
}

#[derive(Debug, Clone)]
struct CheckpointTemplate {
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
            place: table.get("asks").or(table.get("checkpoint")).map(|field| field.place()),
        }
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
            return Some(Self { effect: effect_name(field)?, rows: None, times: 1 });
        }
        let table = field.table()?;
        let effect = table.required("effect", effect_name);
        let rows = table.optional("sql", Sql::read);
        let times = table.optional("times", |times| times.whole(1..=MOST_TIMES));
        table.refuse_unknown_keys();
        Some(Self { effect: effect?, rows, times: times.unwrap_or(1) })
    }

    fn make(&self, instance: &Instance) -> Result<Vec<Ask>, Problems> {
        let ask = |row| Ask { effect: self.effect.clone(), row, times: self.times };
        let Some(sql) = &self.rows else { return Ok(vec![ask(Variables::new())]) };
        let found = sql.run(instance.world, &instance.parameters)?;
        let named = |row| ask(found.columns.iter().cloned().zip(row).collect());
        Ok(found.rows.into_iter().map(named).collect())
    }
}

fn effect_name(field: &Field) -> Option<String> {
    let name = field.filled_text()?.trim().to_owned();
    let has_site = name.split_once('/').is_some_and(|parts| !parts.0.is_empty());
    if has_site { Some(name) } else { field.must_be("a site's effect, such as `shop/wish-added`") }
}

impl CheckpointTemplate {
    fn read(field: &Field, sites: &[String]) -> Option<Self> {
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
        let Instance { world, parameters, .. } = instance;
        let sign = match &self.sign {
            SignTemplate::Visited(urls) => {
                let urls = urls.iter().map(|url| url.render(parameters));
                Sign::Visited(urls.collect::<Result<_, _>>()?)
            }
            SignTemplate::Holds(sql) if sql.is_true(*world, parameters)? => {
                return Err(Unmade::rejected(
                    &sql.place,
                    "already holds",
                    "make it ask for what an attempt changes",
                ));
            }
            SignTemplate::Holds(sql) => Sign::Holds { sql: sql.with_literals(parameters)? },
        };
        Ok(Checkpoint { label: instance.label(&self.label)?, sign })
    }
}
