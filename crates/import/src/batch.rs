//! One source's results on one suite.

use std::collections::{HashMap, HashSet};

use serde_json::json;
use sha2::{Digest, Sha256};
use tiltyard_model::{ActorName, AttemptId, Rules, SuiteId, Task, Verdict};
use tiltyard_task::{Place, Problems};

use crate::{text::quoted, unless_any};

/// The name and the hash of the suite of results that name none.
pub const NO_SUITE: &str = "imported";

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Batch {
    pub suite: String,
    pub suite_hash: String,
    pub results: Vec<ReadResult>,
    /// What was skipped or assumed, for the user to check.
    pub notes: Vec<String>,
    /// The rules that its source is known to have been scored under.
    pub(crate) rules: Option<Rules>,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ReadResult {
    pub place: Place,
    pub actor: ActorName,
    pub task: String,
    pub template: Option<String>,
    pub verdict: Verdict,
    pub elapsed_ms: Option<u64>,
    pub steps: Option<u32>,
    pub cost_usd: Option<f64>,
    /// The attempt that it is of, in a table that Tiltyard exported.
    pub attempt: Option<AttemptId>,
    /// The participant's id, in such a table.
    pub participant: Option<String>,
    /// Such a table says that it had been imported before.
    pub was_imported: bool,
}

impl Batch {
    pub(crate) fn new(suite: &str, suite_hash: &str) -> Self {
        let (suite, suite_hash) = (suite.to_owned(), suite_hash.to_owned());
        Self { suite, suite_hash, results: Vec::new(), notes: Vec::new(), rules: None }
    }

    /// The same for the same results, however they were saved and in whatever order.
    pub fn id(&self) -> String {
        let line = |it: &ReadResult| {
            let ReadResult { actor, task, template, verdict, elapsed_ms, steps, cost_usd, .. } = it;
            let (name, kind) = (&actor.name, actor.kind);
            let ids = (it.attempt, &it.participant);
            json!([name, kind, task, template, verdict, elapsed_ms, steps, cost_usd, ids])
                .to_string()
        };
        let mut lines: Vec<String> = self.results.iter().map(line).collect();
        lines.sort_unstable();
        hex::encode(Sha256::digest(format!("{}\n{}", self.suite_hash, lines.join("\n"))))
    }

    /// Makes these results of that suite, with its templates.
    pub fn tie_to(
        &mut self,
        suite: &SuiteId,
        rules: Rules,
        tasks: &[Task],
    ) -> Result<(), Problems> {
        let states_another =
            !self.suite_hash.starts_with(NO_SUITE) && self.suite_hash != suite.hash;
        if states_another || self.rules.is_some_and(|own| own != rules) {
            let message = format!(
                "these results are on {}, which is another suite than {}, and suites are never \
                 pooled",
                quoted(&self.suite),
                quoted(&suite.name)
            );
            let hint = "choose the suite and the seed that they were made on, or none";
            return Err(Place::default().problem(message).hint(hint).into());
        }
        let templates: HashMap<&str, &String> =
            tasks.iter().map(|task| (task.id.as_str(), &task.template)).collect();
        let (mut unknown, mut problems) = (HashSet::new(), Vec::new());
        for result in &mut self.results {
            match templates.get(result.task.as_str()) {
                Some(&template) => result.template = Some(template.clone()),
                None if unknown.insert(result.task.clone()) => {
                    let (suite, task) = (quoted(&suite.name), quoted(&result.task));
                    problems.push(result.place.problem(format!("{suite} has no task {task}")));
                }
                None => {}
            }
        }
        if let (Some(first), Some(example)) = (problems.first_mut(), tasks.first()) {
            first.hint = Some(format!("the suite's ids look like {}", quoted(&example.id)));
        }
        (self.suite, self.suite_hash) = (suite.name.clone(), suite.hash.clone());
        unless_any(problems, ())
    }

    /// How many results are of an actor on a task that an earlier result has too.
    pub fn repeats(&self) -> usize {
        let mut seen = HashSet::new();
        self.results.iter().filter(|it| !seen.insert((&it.actor.name, &it.task))).count()
    }

    /// Gives the batch's one actor another name.
    pub fn rename_actor(&mut self, name: &str) -> Result<(), Problems> {
        if let Some([one, other]) = self.results.windows(2).find(|it| it[0].actor != it[1].actor) {
            let (one_name, other_name) = (quoted(&one.actor.name), quoted(&other.actor.name));
            let message = format!("{one_name} and {other_name} cannot be given one name");
            return Err(other.place.problem(message).hint("import each actor apart").into());
        }
        self.results.iter_mut().for_each(|result| name.clone_into(&mut result.actor.name));
        Ok(())
    }
}
