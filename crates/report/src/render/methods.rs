//! A report's methods section.

use tiltyard_store::outcomes::UNKNOWN_SUITE;

use super::{
    Block, Section,
    cell::{count, counted},
    conduct, sheet, studies, suite_heading,
    who::Entry,
};
use crate::analysis::{Analysis, Cohort, CohortRole, SuiteAnalysis};

const STATISTICS: [&str; 7] = [
    "A rate is passes over counted attempts. Undecided attempts, where the harness, a site or a judge \
     failed, are counted as not passed and are shown. Results on different suites are never pooled.",
    "Pilot, practice, excluded and assisted attempts are in no rate, and nor are a participant’s \
     interrupted or broken ones. An agent’s attempt that ended in a fault is retried, and the first \
     that is decided counts.",
    "Every interval is a 95% one. Wilson’s takes attempts to be independent, which those at one \
     template or by one participant are not. The clustered interval is the one to quote: it is \
     Wilson’s on an effective sample size, from a two-way cluster-robust variance by template and \
     participant, with Student’s t. With fewer than 20 participants it is widened further, \
     and errs wide. For a single actor it speaks of that actor alone.",
    "A comparison is on the tasks that both sides attempted, and each task weighs the same, so its \
     rates may differ from the overall ones. The intervals of the difference and of the share are \
     recovered from the two clustered intervals and their correlation (MOVER: Newcombe’s for the \
     difference, and Donner and Zou’s for the share).",
    "McNemar’s test is exact and two-sided. Where a task has several attempts, it is generalised \
     to the exact sign-flip test on the tasks’ differences. It does not allow for clustering.",
    "pass@k is the chance that any of k attempts at a task passes, and pass^k that all of them do. \
     Both are estimated without bias for each task, and averaged over tasks.",
    "No interval and no p value is corrected for the number of comparisons or breakdowns.",
];

const NOT_MEASURED: [&str; 5] = [
    "The live web. The sites are self-hosted copies with fixed data, and the tasks come from a \
     limited set of templates.",
    "How a task was done. A verdict rests on the answer and on the state that was left behind. \
     Side effects, time and cost are reported apart and never alter it.",
    "Whether the checks are right. A check can fail a good answer or pass a bad one.",
    "Work under other limits, prompts, tools or browsers than those stated here.",
    "Whether an agent had met these tasks in training.",
];

const OTHER_PEOPLE: &str = "People in general. The intervals speak of people like those who took \
    part, doing tasks that they had not chosen.";

pub(super) fn section(analysis: &Analysis) -> Section {
    let mut blocks = Vec::new();
    for study in &analysis.studies {
        blocks.push(Block::Heading(format!("Study: {}", study.name)));
        blocks.extend(studies::blocks(study));
    }
    for suite in &analysis.suites {
        let (entries, _) = Entry::all(&suite.cohorts);
        blocks.push(Block::Heading(suite_heading(suite)));
        blocks.push(Block::Points(who_is_counted(suite)));
        if !suite.suite_hash.starts_with(UNKNOWN_SUITE) {
            blocks.push(Block::Facts(vec![("Suite’s hash", suite.suite_hash.clone())]));
        }
        let tables = [conduct::apart(&entries), conduct::conditions(&entries)];
        blocks.extend(tables.iter().filter_map(|table| sheet(table, None)).map(Block::Table));
    }
    blocks.extend([
        Block::Heading("Statistics".into()),
        Block::Points(STATISTICS.map(String::from).into()),
        Block::Heading("What the score does not measure".into()),
        Block::Points(not_measured(analysis)),
    ]);
    Section { title: "Methods".into(), blocks }
}

fn who_is_counted(suite: &SuiteAnalysis) -> Vec<String> {
    let attempts = |holds: &dyn Fn(&Cohort) -> bool| {
        let cohorts = suite.cohorts.iter().filter(|it| it.estimate.rate.n > 0 && holds(it));
        cohorts.fold((0, 0), |(actors, n), it| (actors + 1, n + it.estimate.rate.n))
    };
    let is_person = |it: &Cohort| it.role == CohortRole::Person;
    let is_agent = |it: &Cohort| it.role == CohortRole::Agent;
    let elsewhere =
        "in imported results, which were scored elsewhere under conditions that are not known here";
    let groups = [
        (attempts(&|it| is_person(it) && it.study.is_some()), "person", "under a study’s protocol"),
        (
            attempts(&|it| is_person(it) && it.study.is_none() && it.imported == 0),
            "person",
            "outside any study: they chose their own tasks, and may have seen or repeated them",
        ),
        (attempts(&|it| is_person(it) && it.imported > 0), "person", elsewhere),
        (
            attempts(&|it| it.role == CohortRole::ScriptedParticipant),
            "scripted participant",
            "whose input a program gave: this is not human data",
        ),
        (attempts(&|it| is_agent(it) && it.imported == 0), "agent", "run in Tiltyard"),
        (attempts(&|it| is_agent(it) && it.imported > 0), "agent", elsewhere),
    ];
    let sentence = |((actors, n), noun, how): ((u32, u32), &str, &str)| {
        (actors > 0).then(|| {
            format!("{} by {} {how}.", counted(n, "counted attempt"), counted(actors, noun))
        })
    };
    let tasks = format!("Tasks with a counted attempt: {}.", count(suite.tasks.len() as u64));
    groups.into_iter().filter_map(sentence).chain([tasks]).collect()
}

fn not_measured(analysis: &Analysis) -> Vec<String> {
    let mut cohorts = analysis.suites.iter().flat_map(|suite| &suite.cohorts);
    let has_people = cohorts.any(|it| it.role == CohortRole::Humans);
    let label = analysis.suites.iter().find_map(|suite| suite.label.as_deref());
    let points = NOT_MEASURED.into_iter().chain(has_people.then_some(OTHER_PEOPLE)).chain(label);
    points.map(String::from).collect()
}
