//! Two sides on the tasks that both attempted.

use std::{
    collections::{BTreeMap, HashSet},
    ptr,
};

use tiltyard_model::{SuiteId, Verdict};
use tiltyard_stats::{Clustered, Paired, sign_flip};
use tiltyard_store::outcomes::{AttemptedTask, Entrant, Outcome, Outcomes};

use super::{
    Cohort, CohortRole, ComparedSide, Comparison, Flip, Passes, by_task,
    cohort::{
        MIXED_RULES, NO_TEMPLATES, few_participants, mixed_settings, mixes_rules, observation,
        unfinished,
    },
    counted,
    setup::mismatches,
    task_order,
};

/// Some counted attempts on one suite. There is at least one.
pub struct Side<'a> {
    all: &'a Outcomes,
    name: String,
    role: CohortRole,
    entrant: &'a Entrant,
    tasks: BTreeMap<&'a str, SideTask<'a>>,
}

struct SideTask<'a> {
    task: &'a AttemptedTask,
    rows: Vec<&'a Outcome>,
    passes: Passes,
}

struct SharedTask<'a> {
    /// Absent if neither side knows its template.
    template: Option<&'a str>,
    sides: [&'a SideTask<'a>; 2],
}

impl<'a> Side<'a> {
    /// `rows` are on one suite. Absent if none of them counts.
    pub fn new(
        all: &'a Outcomes,
        name: &str,
        role: CohortRole,
        rows: &[&'a Outcome],
    ) -> Option<Self> {
        let rows: Vec<_> = counted(rows.iter().copied()).collect();
        let entrant = &all.entrants[rows.first()?.entrant];
        let tasks = by_task(&rows).into_iter().map(|(task, rows)| {
            let task = &all.tasks[task];
            (task.id.as_str(), SideTask { task, passes: Passes::of(&rows), rows })
        });
        Some(Self { all, name: name.to_owned(), role, entrant, tasks: tasks.collect() })
    }

    pub fn suite(&self) -> &'a SuiteId {
        &self.all.suites[self.entrant.suite]
    }

    pub fn rows(&self) -> impl Iterator<Item = &'a Outcome> {
        self.tasks.values().flat_map(|task| &task.rows).copied()
    }

    /// Tasks are matched by id.
    pub fn tasks_shared_with(&self, other: &Self) -> usize {
        self.tasks.keys().filter(|id| other.tasks.contains_key(*id)).count()
    }

    fn summary(&self, rows: &[&Outcome], estimate: &Clustered, shared: usize) -> ComparedSide {
        let is_run = rows[0].run.is_some_and(|at| self.all.runs[at].to_string() == self.name);
        ComparedSide {
            name: self.name.clone(),
            run_by: is_run.then(|| self.entrant.actor.name.clone()),
            kind: self.entrant.actor.kind,
            scripted: self.entrant.scripted,
            suite: self.suite().name.clone(),
            suite_hash: self.suite().hash.clone(),
            rate: estimate.rate,
            interval: estimate.interval,
            attempts: Passes::of(rows),
            imported: rows.iter().filter(|row| row.grading.is_none()).count() as u32,
            actors: estimate.participants as u32,
            unshared_tasks: (self.tasks.len() - shared) as u32,
            figures: None,
        }
    }

    fn caveats(&self, summary: &ComparedSide, rows: &[&Outcome]) -> Vec<String> {
        let is_casual = |it: &Entrant| it.is_person() && !it.imported && it.study.is_none();
        let casual = rows.iter().filter(|row| is_casual(&self.all.entrants[row.entrant])).count();
        let (name, undecided) = (&self.name, summary.attempts.undecided);
        let caveats = [
            (summary.scripted)
                .then(|| format!("A program gave the input of {name}: it is not human data.")),
            unfinished(self.all, name, rows),
            mixed_settings(self.all, name, rows),
            few_participants(summary.actors as usize).filter(|_| self.role.is_pool()),
            mixes_rules(self.all, rows).then(|| format!("Of {name}: {MIXED_RULES}")),
            (casual > 0).then(|| {
                format!(
                    "Attempts of {name} that were made outside any study, at tasks that the person \
                     chose and may have practised: {casual}."
                )
            }),
            (undecided > 0).then(|| {
                format!("Undecided attempts of {name}, which count as not passed: {undecided}.")
            }),
        ];
        caveats.into_iter().flatten().collect()
    }
}

impl Comparison {
    /// Absent if they share no task.
    pub fn of(a: &Side<'_>, b: &Side<'_>) -> Option<Self> {
        let shared = shared_tasks(a, b);
        let (of_a, of_b) = (estimate(&shared, 0)?, estimate(&shared, 1)?);
        let paired = Paired::of(&of_a, &of_b, shared.len());
        let rows = [rows_of(&shared, 0), rows_of(&shared, 1)];
        let mut flipped: Vec<_> = shared.iter().filter_map(flip).collect();
        flipped.sort_by_cached_key(|flip| task_order(&flip.task));
        let a_better = flipped.iter().filter(|flip| flip.a == Verdict::Pass).count() as u32;
        let counts = shared.iter().map(|task| task.sides.map(|side| side.passes.count()));
        let summaries =
            [a.summary(&rows[0], &of_a, shared.len()), b.summary(&rows[1], &of_b, shared.len())];
        let mut caveats = a.caveats(&summaries[0], &rows[0]);
        caveats.extend(b.caveats(&summaries[1], &rows[1]));
        caveats.extend(remarks(&shared, &rows, of_a.templates));
        let [a_summary, b_summary] = summaries;
        Some(Self {
            a: a_summary,
            b: b_summary,
            n: shared.len() as u32,
            templates: of_a.templates as u32,
            difference: paired.difference,
            interval: paired.interval,
            mcnemar_p: sign_flip(&Vec::from_iter(counts)),
            a_better,
            b_better: flipped.len() as u32 - a_better,
            share: paired.ratio.map(|(share, _)| share),
            share_interval: paired.ratio.map(|(_, interval)| interval),
            flipped,
            differences: mismatches(a.all, [&rows[0], &rows[1]]),
            caveats,
        })
    }

    /// The same, with each side's `figures`.
    pub fn in_detail(a: &Side<'_>, b: &Side<'_>) -> Option<Self> {
        let (mut comparison, shared) = (Self::of(a, b)?, shared_tasks(a, b));
        let rows = [rows_of(&shared, 0), rows_of(&shared, 1)];
        let figures = |side: &Side<'_>, rows: &[&Outcome]| {
            Some(Box::new(Cohort::of(side.all, &side.name, side.role, rows)))
        };
        (comparison.a.figures, comparison.b.figures) = (figures(a, &rows[0]), figures(b, &rows[1]));
        // As with an actor and one of its runs, or a person and all people.
        let of_a: HashSet<_> = rows[0].iter().map(|row| ptr::from_ref(*row)).collect();
        if rows[1].iter().any(|row| of_a.contains(&ptr::from_ref(*row))) {
            let caveat = "Some attempts are on both sides, which draws the difference towards 0.";
            comparison.caveats.push(caveat.into());
        }
        Some(comparison)
    }

    /// Whether a side attempted a task more than once, so that `mcnemar_p` weighs the tasks.
    pub fn has_repeats(&self) -> bool {
        self.a.attempts.n.max(self.b.attempts.n) > self.n
    }
}

fn remarks(shared: &[SharedTask<'_>], rows: &[Vec<&Outcome>; 2], templates: usize) -> Vec<String> {
    let is_pool = |rows: &Vec<&Outcome>| rows.iter().any(|row| row.entrant != rows[0].entrant);
    let remarks = [
        (
            rows.iter().flatten().any(|row| row.grading.is_none()),
            "Imported results were scored elsewhere, under rules and limits that are not known \
             here. Their tasks are matched by id.",
        ),
        (shared.iter().any(|task| task.template.is_none()), NO_TEMPLATES),
        (
            shared.len() > templates || rows.iter().any(is_pool),
            "McNemar's test takes tasks to be independent, though some share a template or a \
             participant. Where it disagrees with the interval, go by the interval.",
        ),
    ];
    remarks.iter().filter(|(holds, _)| *holds).map(|(_, text)| (*text).to_owned()).collect()
}

/// Those of a template are next to each other.
fn shared_tasks<'a>(a: &'a Side<'_>, b: &'a Side<'_>) -> Vec<SharedTask<'a>> {
    let shared = a.tasks.iter().filter_map(|(id, of_a)| {
        let sides = [of_a, b.tasks.get(id)?];
        // The lesser of two, so that the order of the sides does not matter.
        let template = sides.iter().filter_map(|side| side.task.template.as_deref()).min();
        Some(SharedTask { template, sides })
    });
    let mut shared: Vec<_> = shared.collect();
    shared.sort_by_key(|task| task.template);
    shared
}

fn rows_of<'a>(shared: &[SharedTask<'a>], side: usize) -> Vec<&'a Outcome> {
    let mut rows = Vec::new();
    for task in shared {
        rows.extend_from_slice(&task.sides[side].rows);
    }
    rows
}

/// A task's attempts share its weight, so that a task counts once however often it was attempted.
fn estimate(shared: &[SharedTask<'_>], side: usize) -> Option<Clustered> {
    let templates = shared.chunk_by(|a, b| a.template.is_some() && a.template == b.template);
    let mut observations = Vec::new();
    for (template, tasks) in templates.enumerate() {
        for rows in tasks.iter().map(|task| &task.sides[side].rows) {
            let weight = 1.0 / rows.len() as f64;
            observations.extend(rows.iter().map(|row| observation(row, template, weight)));
        }
    }
    Clustered::of(&observations)
}

fn flip(SharedTask { sides: [of_a, of_b], .. }: &SharedTask<'_>) -> Option<Flip> {
    let (a, b) = (usual_verdict(of_a.passes)?, usual_verdict(of_b.passes)?);
    let example = |side: &SideTask<'_>, verdict| {
        side.rows.iter().filter(|row| row.verdict == verdict).find_map(|row| row.attempt)
    };
    ((a == Verdict::Pass) != (b == Verdict::Pass)).then(|| Flip {
        task: of_a.task.id.clone(),
        intent: of_a.task.intent.clone().or_else(|| of_b.task.intent.clone()),
        a,
        b,
        attempts: [example(of_a, a), example(of_b, b)],
    })
}

/// Absent if exactly half passed.
fn usual_verdict(Passes { n, passed, undecided }: Passes) -> Option<Verdict> {
    let not_passed = if passed + undecided == n { Verdict::Undecided } else { Verdict::Fail };
    (passed * 2 != n).then_some(if passed * 2 > n { Verdict::Pass } else { not_passed })
}
