//! Chains: tasks that one actor takes in order, each on the world that the one before left.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use tiltyard_engine::Terms;
use tiltyard_model::{Rubrics, Slot, Suite, Task, Verdict};
use tiltyard_store::Lineage;
use tiltyard_task::Selection;

use crate::{App, AppError, Catalog, views::ChainPlace};

/// The chain of each selected task that has one, as its ids in order.
#[derive(Default)]
pub(crate) struct Chains(HashMap<String, Vec<String>>);

/// Why a later task cannot begin.
pub(crate) struct Unready {
    /// The task to do first.
    pub earlier: String,
    pub state: Earlier,
}

#[derive(PartialEq)]
pub(crate) enum Earlier {
    Unattempted,
    Running,
    Undecided,
}

impl Chains {
    pub fn of(tasks: &[Arc<Task>], rubrics: &Rubrics) -> Self {
        let mut chains = HashMap::new();
        // The last task knows the whole chain, and so has the last word.
        for task in tasks.iter().filter(|task| !follows(rubrics, &task.id).is_empty()) {
            let ids = [follows(rubrics, &task.id), std::slice::from_ref(&task.id)].concat();
            chains.extend(ids.iter().map(|id| (id.clone(), ids.clone())));
        }
        Self(chains)
    }
}

impl Catalog {
    pub fn chain(&self, task: &Task) -> Option<ChainPlace> {
        let tasks = self.chains.0.get(&task.id)?.clone();
        let position = tasks.iter().position(|id| *id == task.id)?;
        Some(ChainPlace { name: task.template.clone(), tasks, position })
    }

    /// The intent, unless it holds what a later task must remember and could so look up instead.
    pub fn listed_intent(&self, task: &Task) -> String {
        match self.chain(task).filter(|chain| chain.position + 1 < chain.tasks.len()) {
            None => task.intent.clone(),
            Some(ChainPlace { tasks, position, .. }) => format!(
                "Task {} of {} in a chain. Its intent is given when an attempt at it begins.",
                position + 1,
                tasks.len()
            ),
        }
    }

    /// Slots that must be taken in order stay together. Any two groups may run at once.
    pub(crate) fn in_groups<'a>(&self, slots: &'a [Slot]) -> Vec<Vec<&'a Slot>> {
        grouped(slots, |slot| (head(&self.rubrics, &slot.task).to_owned(), slot.repeat))
    }
}

/// The selected tasks with those before them in their chains, and how many those add. A shard
/// takes a chain whole.
pub(crate) fn select(
    suite: &Suite,
    rubrics: &Rubrics,
    selection: &Selection,
) -> Result<(Vec<Arc<Task>>, usize), AppError> {
    let (index, count) = selection.shard.unwrap_or((0, 1));
    // A shard that does not exist is left in, to be refused.
    let shard = selection.shard.filter(|_| index >= count);
    let picked = Selection { shard, ..selection.clone() }.apply(suite)?;
    let picked: HashSet<_> = picked.iter().map(|task| &task.id).collect();
    let earlier: HashSet<_> = picked.iter().flat_map(|id| follows(rubrics, id)).collect();
    let is_wanted = |task: &&Task| picked.contains(&task.id) || earlier.contains(&task.id);
    let groups =
        grouped(suite.tasks.iter().filter(is_wanted), |task| head(rubrics, &task.id).to_owned());
    let share = groups.into_iter().skip(index as usize).step_by(count as usize).flatten();
    let tasks: Vec<_> = share.cloned().map(Arc::new).collect();
    let added = tasks.iter().filter(|task| !picked.contains(&task.id)).count();
    Ok((tasks, added))
}

impl App {
    /// The task's terms, with what the actor's attempt at the task before it left.
    pub(crate) async fn terms(
        &self,
        catalog: &Catalog,
        task: &str,
        lineage: &Lineage,
        told_of_impossible: bool,
    ) -> Result<(Terms, Option<Unready>), AppError> {
        if matches!(lineage, Lineage::Run(..)) {
            let ids = || catalog.whole_suite.iter().map(|task| task.id.clone()).collect();
            self.store.note_suite(&catalog.id.hash, ids).await?;
        }
        let mut terms = Terms::new(catalog.rubric(task), Vec::new());
        terms.told_of_impossible = told_of_impossible;
        terms.assessor = self.assessing().shared();
        let mut unready = None;
        for earlier in follows(&catalog.rubrics, task).iter().rev() {
            let state = match self.store.attempt_at(lineage, earlier).await? {
                None => Earlier::Unattempted,
                Some((_, None)) => Earlier::Running,
                Some((_, Some(Verdict::Undecided))) => Earlier::Undecided,
                Some(_) if unready.is_some() => break,
                Some((id, _)) => {
                    (terms.follows, terms.inherited) = (Some(id), self.store.legacy(id).await?);
                    break;
                }
            };
            unready = Some(Unready { earlier: earlier.clone(), state });
        }
        Ok((terms, unready))
    }
}

impl Unready {
    /// Why an attempt that a run owes is undecided.
    pub fn cause(&self) -> String {
        format!(
            "It was not begun, because `{}`, earlier in its chain, {}.",
            self.earlier,
            self.how()
        )
    }

    pub fn refusal(&self, task: &str) -> AppError {
        let (earlier, how) = (&self.earlier, self.how());
        let remedy = if self.state == Earlier::Running { "finish" } else { "attempt" };
        AppError::Conflict(format!(
            "`{task}` goes on in the world that the earlier tasks of its chain leave, and \
             `{earlier}` {how}; {remedy} `{earlier}` first"
        ))
    }

    fn how(&self) -> &'static str {
        match self.state {
            Earlier::Unattempted => "has not been done in this round",
            Earlier::Running => "has not ended",
            Earlier::Undecided => "was left undecided",
        }
    }
}

fn follows<'a>(rubrics: &'a Rubrics, id: &str) -> &'a [String] {
    rubrics.get(id).map_or(&[], |rubric| &rubric.follows)
}

/// The first task of the chain, or the task itself.
fn head<'a>(rubrics: &'a Rubrics, id: &'a str) -> &'a str {
    follows(rubrics, id).first().map_or(id, String::as_str)
}

/// In the order of each group's first item.
pub(crate) fn grouped<Item, Key: Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = Item>,
    key: impl Fn(&Item) -> Key,
) -> Vec<Vec<Item>> {
    let (mut groups, mut places) = (Vec::<Vec<Item>>::new(), HashMap::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(item);
    }
    groups
}
