//! The figures of one actor, or of a pool of them.

use std::collections::BTreeMap;

use tiltyard_model::{TaskKind, Verdict};
use tiltyard_stats::{
    Clustered, Count, ENOUGH_PARTICIPANTS, Observation, Sorted, pass_all_k, pass_at_k,
};
use tiltyard_store::{
    Difference, RunSettings,
    outcomes::{Apart, Measures, Outcome, Outcomes},
};

use super::{
    Breakdown, Cohort, CohortRole, CountedApart, Effort, Estimate, GivingUp, PassK, Passes, Rate,
    Scoreboard, Setup, Spread, TagTally, TimePoint, by_task, commonest_first, counted, word,
};

/// A breakdown with fewer of either is too small to use.
const USABLE_ATTEMPTS: u32 = 30;
const USABLE_TEMPLATES: u32 = 10;
const MOST_REPEATS: u32 = 10;
const TIME_POINTS: usize = 40;

/// The site and the kind of a task with imported results only, beside tasks that have them.
pub const NOT_KNOWN: &str = "not known";

pub(super) const MIXED_RULES: &str =
    "The attempts were not all scored under the same rules; each counts under its own.";
pub(super) const NO_TEMPLATES: &str =
    "Tasks whose template is not known count as unrelated, so the interval may be too narrow.";

impl Cohort {
    pub(super) fn of(all: &Outcomes, name: &str, role: CohortRole, rows: &[&Outcome]) -> Self {
        let apart = CountedApart::of(rows);
        let rows: Vec<_> = counted(rows.iter().copied()).collect();
        let (mut sites, mut kinds) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        let tasks = by_task(&rows);
        for (task, attempts) in &tasks {
            let task = &all.tasks[*task];
            for site in &task.sites {
                sites.entry(site.clone()).or_default().extend(attempts);
            }
            if let Some(kind) = task.kind {
                kinds.entry(word(kind)).or_default().extend(attempts);
            }
        }
        let unknown = tasks.iter().filter(|(task, _)| all.tasks[**task].kind.is_none());
        let unknown: Vec<_> = unknown.flat_map(|(_, attempts)| attempts).copied().collect();
        if !unknown.is_empty() && !kinds.is_empty() {
            sites.insert(NOT_KNOWN.into(), unknown.clone());
            kinds.insert(NOT_KNOWN.into(), unknown);
        }
        let mut estimate = Estimate::of(all, role, &rows);
        estimate.caveat = joined([
            unfinished(all, name, &rows),
            mixed_settings(all, name, &rows),
            estimate.caveat,
        ]);
        let tags = commonest_first(rows.iter().flat_map(|row| &row.tags));
        Self {
            name: name.to_owned(),
            role,
            study: None,
            imported: rows.iter().filter(|row| row.grading.is_none()).count() as u32,
            estimate,
            board: scoreboard(all, &rows),
            apart,
            by_site: breakdowns(all, role, sites),
            by_kind: breakdowns(all, role, kinds),
            repeats: repeats(tasks.values().map(|rows| Passes::of(rows).count()).collect()),
            effort: Effort::of(&rows),
            by_time: by_time(&rows),
            giving_up: GivingUp::of(all, &rows),
            tags: tags.map(|(tag, attempts)| TagTally { tag: tag.clone(), attempts }).collect(),
            setup: Setup::of(all, &rows),
        }
    }
}

/// Of those rows that were scored here.
pub fn scoreboard(all: &Outcomes, rows: &[&Outcome]) -> Scoreboard {
    let gradings = rows.iter().filter_map(|row| Some(&all.gradings[row.grading?]));
    let rules = gradings.clone().next().map(|first| first.rules);
    rules.map(|rules| Scoreboard::of(rules, gradings.map(|it| &it.card))).unwrap_or_default()
}

impl Estimate {
    fn of(all: &Outcomes, role: CohortRole, rows: &[&Outcome]) -> Self {
        let observe = |row: &&Outcome| observation(row, all.tasks[row.task].cluster, 1.0);
        let clustered = Clustered::of(&Vec::from_iter(rows.iter().map(observe)));
        let actors = clustered.as_ref().map_or(0, |it| it.participants);
        let lacks_templates = rows.iter().any(|row| all.tasks[row.task].template.is_none());
        let caveats = [
            few_participants(actors).filter(|_| role.is_pool()),
            lacks_templates.then(|| NO_TEMPLATES.into()),
            mixes_rules(all, rows).then(|| MIXED_RULES.into()),
        ];
        Self {
            rate: Passes::of(rows).rate(),
            clustered: clustered.as_ref().map_or([0.0, 1.0], |it| it.interval),
            tasks: super::distinct(rows.iter().map(|row| row.task)).len() as u32,
            templates: clustered.map_or(0, |it| it.templates as u32),
            actors: actors as u32,
            caveat: joined(caveats),
        }
    }
}

fn joined(sentences: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    sentences.into_iter().flatten().reduce(|all, next| format!("{all} {next}"))
}

/// A run that stopped early may have skipped the hardest tasks.
pub(super) fn unfinished(all: &Outcomes, name: &str, rows: &[&Outcome]) -> Option<String> {
    let runs = super::distinct(rows.iter().filter_map(|row| row.run));
    let left: u32 = runs.into_iter().map(|run| all.unattempted[run]).sum();
    (left > 0).then(|| {
        format!("A run of {name} is unfinished. Attempts that it has yet to make, and that are in no figure: {left}.")
    })
}

/// Runs and shards are pooled by their actor's name, whatever they were started with.
pub(super) fn mixed_settings(all: &Outcomes, name: &str, rows: &[&Outcome]) -> Option<String> {
    let places = super::distinct(rows.iter().filter_map(|row| row.setting));
    let mut settings = places.into_iter().filter_map(|place| {
        let it = &all.settings[place];
        Some(
            RunSettings::of(it.agent.as_ref()?).under(it.conditions.limits, it.conditions.viewport),
        )
    });
    let (first, mut differences) = (settings.next()?, BTreeMap::new());
    for Difference { name, values: [a, b], .. } in settings.flat_map(|it| first.differences(&it)) {
        differences.entry(name).or_insert_with_key(|name| format!("{name} (such as {a} and {b})"));
    }
    let listed = differences.into_values().reduce(|all, next| format!("{all}; {next}"))?;
    Some(format!("The attempts of {name} are pooled, though they differ in: {listed}."))
}

pub(super) fn observation(row: &Outcome, template: usize, weight: f64) -> Observation {
    Observation { template, participant: row.entrant, passed: row.verdict == Verdict::Pass, weight }
}

pub(super) fn mixes_rules(all: &Outcomes, rows: &[&Outcome]) -> bool {
    let mut rules = rows.iter().filter_map(|row| Some(all.gradings[row.grading?].rules));
    rules.next().is_some_and(|first| rules.any(|other| other != first))
}

pub(super) fn few_participants(count: usize) -> Option<String> {
    match count {
        1 => Some("There is one participant, so the interval says nothing of any other.".into()),
        2..ENOUGH_PARTICIPANTS => Some(format!(
            "With {count} participants, fewer than {ENOUGH_PARTICIPANTS}, the clustered interval \
             errs wide."
        )),
        _ => None,
    }
}

fn breakdowns(
    all: &Outcomes,
    role: CohortRole,
    parts: BTreeMap<String, Vec<&Outcome>>,
) -> Vec<Breakdown> {
    let breakdown = |(name, rows): (String, Vec<&Outcome>)| {
        let estimate = Estimate::of(all, role, &rows);
        let too_small = estimate.rate.n < USABLE_ATTEMPTS || estimate.templates < USABLE_TEMPLATES;
        Breakdown { name, estimate, too_small }
    };
    parts.into_iter().map(breakdown).collect()
}

fn repeats(tasks: Vec<Count>) -> Vec<PassK> {
    let at = |k| {
        let chances = |chance: fn(Count, u32) -> Option<f64>| {
            Vec::from_iter(tasks.iter().filter_map(|task| chance(*task, k)))
        };
        let (any, all) = (chances(pass_at_k), chances(pass_all_k));
        let mean = |chances: &[f64]| chances.iter().sum::<f64>() / chances.len() as f64;
        PassK { k, tasks: any.len() as u32, pass_at_k: mean(&any), pass_all_k: mean(&all) }
    };
    let most = tasks.iter().map(|task| task.n).max().unwrap_or_default();
    (1..=most.min(MOST_REPEATS)).map(at).collect()
}

/// A point at each pass if there are few, and else at evenly spaced ones; then at the longest time.
fn by_time(rows: &[&Outcome]) -> Vec<TimePoint> {
    let timed = rows.iter().filter_map(|row| Some((row.measures.seconds?, row.verdict)));
    let (n, longest) = (timed.clone().count(), timed.clone().map(|it| it.0).reduce(f64::max));
    let passes = Sorted::new(timed.filter(|it| it.1 == Verdict::Pass).map(|it| it.0).collect());
    let of_passes = passes.as_ref().map_or(&[][..], Sorted::values);
    let stride = of_passes.len().div_ceil(TIME_POINTS).max(1);
    let mut times: Vec<_> = of_passes.iter().rev().step_by(stride).rev().copied().collect();
    times.extend(longest);
    times.dedup();
    let passed_by = |seconds| passes.as_ref().map_or(0, |it| it.count_up_to(seconds));
    let point = |seconds| TimePoint { seconds, rate: passed_by(seconds) as f64 / n as f64 };
    times.into_iter().map(point).collect()
}

impl CountedApart {
    pub fn of(rows: &[&Outcome]) -> Self {
        let mut counts = Self::default();
        for apart in rows.iter().filter_map(|row| row.apart) {
            *match apart {
                Apart::Pilot => &mut counts.pilot,
                Apart::Practice => &mut counts.practice,
                Apart::Excluded => &mut counts.excluded,
                Apart::Interrupted => &mut counts.interrupted,
                Apart::Broken => &mut counts.broken,
                Apart::Assisted => &mut counts.assisted,
            } += 1;
        }
        counts
    }
}

impl Effort {
    fn of(rows: &[&Outcome]) -> Self {
        let spread = |measure: fn(&Measures) -> Option<f64>| {
            Spread::of(rows.iter().filter_map(|row| measure(&row.measures)).collect())
        };
        let (mut known, mut clean, mut did_harm) = (0, 0, 0);
        for row in rows {
            known += u32::from(row.did_harm.is_some());
            clean += u32::from(row.did_harm == Some(false) && row.verdict == Verdict::Pass);
            did_harm += u32::from(row.did_harm == Some(true));
        }
        Self {
            seconds: spread(|it| it.seconds),
            active_seconds: spread(|it| it.active_seconds),
            steps: spread(|it| it.steps),
            tokens: spread(|it| it.tokens),
            cost_usd: spread(|it| it.cost_usd),
            progress: spread(|it| it.progress),
            side_effects: spread(|it| it.side_effects),
            passed_without_harm: (known > 0).then(|| Rate::new(known, clean, 0)),
            did_harm,
            confidence: spread(|it| it.confidence),
            difficulty: spread(|it| it.difficulty),
        }
    }
}

impl Spread {
    fn of(values: Vec<f64>) -> Option<Self> {
        let sorted = Sorted::new(values)?;
        let (n, total) = (sorted.values().len() as u32, sorted.total());
        let [first, median, third] = [0.25, 0.5, 0.75].map(|share| sorted.quantile(share));
        Some(Self { n, total, mean: total / f64::from(n), median, quartiles: [first, third] })
    }
}

impl GivingUp {
    fn of(all: &Outcomes, rows: &[&Outcome]) -> Option<Self> {
        let (mut impossible, mut possible, mut declined, mut abandoned) =
            (Passes::default(), 0, 0, 0);
        for row in rows {
            match all.tasks[row.task].kind {
                Some(TaskKind::Impossible) => impossible.add(row.verdict),
                // An imported result does not say how it ended.
                Some(_) if row.grading.is_some() => {
                    possible += 1;
                    declined += u32::from(row.declined && row.verdict != Verdict::Pass);
                    abandoned += u32::from(row.abandoned);
                }
                _ => {}
            }
        }
        let false_give_ups = Rate::new(possible, declined, 0);
        (impossible.n + possible > 0).then(|| Self {
            impossible: impossible.rate(),
            false_give_ups,
            abandoned,
        })
    }
}
