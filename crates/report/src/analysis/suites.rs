//! Divides outcomes into suites and cohorts.

use tiltyard_model::SuiteId;
use tiltyard_store::outcomes::{Entrant, Outcome, Outcomes};

use super::{Analysis, Cohort, CohortRole, Comparison, Side, SuiteAnalysis, TaskFigures, counted};

/// The side of a comparison, and the cohort, that is all people.
pub const HUMANS: &str = "humans";
/// The same for all scripted participants.
pub const SCRIPTED: &str = "scripted";

impl Analysis {
    /// It has no scope, labels or studies yet, since outcomes do not tell them.
    pub fn of(all: &Outcomes) -> Self {
        let mut members = vec![Vec::new(); all.suites.len()];
        for (entrant, rows) in all.entrants.iter().zip(all.by_entrant()) {
            members[entrant.suite].push((entrant, rows));
        }
        let suites = all.suites.iter().zip(members).zip(task_figures(all));
        let suites = suites.map(|((id, members), tasks)| suite(all, id, members, tasks));
        Self { suites: suites.collect(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.suites.is_empty() && self.studies.is_empty()
    }

    /// Drops the suites that neither side is on, with their studies.
    pub fn keep_suites_of(&mut self, Comparison { a, b, .. }: &Comparison) {
        let is_theirs = |hash: &String| *hash == a.suite_hash || *hash == b.suite_hash;
        self.suites.retain(|suite| is_theirs(&suite.suite_hash));
        self.studies.retain(|study| is_theirs(&study.suite_hash));
    }

    /// Puts it in place of all other comparisons, under A's suite.
    pub fn compare_only(&mut self, comparison: Comparison) {
        self.suites.iter_mut().for_each(|suite| suite.comparisons.clear());
        let (suite, suite_hash) = (comparison.a.suite.clone(), comparison.a.suite_hash.clone());
        let comparisons = vec![comparison];
        match self.suites.iter_mut().find(|it| it.suite_hash == suite_hash) {
            Some(known) => known.comparisons = comparisons,
            None => self.suites.push(SuiteAnalysis {
                suite,
                suite_hash,
                comparisons,
                ..Default::default()
            }),
        }
    }
}

impl CohortRole {
    pub fn of(entrant: &Entrant) -> Self {
        match entrant {
            _ if entrant.scripted => Self::ScriptedParticipant,
            _ if entrant.is_person() => Self::Person,
            _ => Self::Agent,
        }
    }

    pub fn is_pool(self) -> bool {
        matches!(self, Self::Humans | Self::Scripted)
    }
}

fn suite<'a>(
    all: &'a Outcomes,
    id: &SuiteId,
    mut members: Vec<(&Entrant, Vec<&'a Outcome>)>,
    tasks: Vec<TaskFigures>,
) -> SuiteAnalysis {
    members.sort_by_key(|(entrant, _)| CohortRole::of(entrant) as u8);
    let having = |role| members.iter().filter(move |(entrant, _)| CohortRole::of(entrant) == role);
    let (mut cohorts, mut pools) = (Vec::new(), Vec::new());
    for (name, role, of_members) in [
        (HUMANS, CohortRole::Humans, CohortRole::Person),
        (SCRIPTED, CohortRole::Scripted, CohortRole::ScriptedParticipant),
    ] {
        let rows: Vec<_> = having(of_members).flat_map(|(_, rows)| rows).copied().collect();
        if !rows.is_empty() {
            cohorts.push(Cohort::of(all, name, role, &rows));
            pools.extend(Side::new(all, name, role, &rows));
        }
    }
    cohorts.extend(members.iter().map(|(entrant, rows)| Cohort {
        study: entrant.study.clone(),
        ..Cohort::of(all, &entrant.actor.name, CohortRole::of(entrant), rows)
    }));
    let agents = having(CohortRole::Agent).filter(|_| !pools.is_empty());
    let mut comparisons = Vec::new();
    let side = |(entrant, rows): &(&Entrant, Vec<&'a Outcome>)| {
        Side::new(all, &entrant.actor.name, CohortRole::Agent, rows)
    };
    for agent in agents.filter_map(side) {
        comparisons.extend(pools.iter().filter_map(|pool| Comparison::of(&agent, pool)));
    }
    let all_failed =
        |task: &&TaskFigures| task.humans.passed == 0 && task.humans.n > task.humans.undecided;
    let mut suspect_tasks: Vec<_> = tasks.iter().filter(all_failed).cloned().collect();
    suspect_tasks.sort_by_key(|task| std::cmp::Reverse(task.humans.n));
    SuiteAnalysis {
        suite: id.name.clone(),
        suite_hash: id.hash.clone(),
        seed: id.seed.map(|seed| seed.to_string()),
        label: None,
        cohorts,
        comparisons,
        tasks,
        suspect_tasks,
    }
}

/// For each suite.
fn task_figures(all: &Outcomes) -> Vec<Vec<TaskFigures>> {
    let mut passes = vec![[super::Passes::default(); 3]; all.tasks.len()];
    for row in counted(&all.rows) {
        let [humans, scripted, agents] = &mut passes[row.task];
        match CohortRole::of(&all.entrants[row.entrant]) {
            CohortRole::Person => humans.add(row.verdict),
            CohortRole::ScriptedParticipant => scripted.add(row.verdict),
            _ => agents.add(row.verdict),
        }
    }
    let mut suites = vec![Vec::new(); all.suites.len()];
    for (task, [humans, scripted, agents]) in all.tasks.iter().zip(passes) {
        if humans.n + scripted.n + agents.n > 0 {
            suites[task.suite].push(TaskFigures {
                task: task.id.clone(),
                template: task.template.clone().unwrap_or_default(),
                intent: task.intent.clone(),
                kind: task.kind,
                sites: task.sites.clone(),
                humans,
                scripted,
                agents,
            });
        }
    }
    for tasks in &mut suites {
        tasks.sort_by_cached_key(|figures| super::task_order(&figures.task));
    }
    suites
}
