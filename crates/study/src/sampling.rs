//! Draws a design's tasks from its suite.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use tiltyard_model::{Rubrics, Rules, Task};
use tiltyard_task::{Place, Problem, Problems};

use crate::{DesignFile, Method, Protocol, Sampling, StudyTask, lots::lot};

/// A hint compares a name with every task's, and a list for another suite is wrong throughout.
const MOST_HINTS: usize = 10;

/// All of the suite that a design names.
pub struct Population<'a> {
    pub hash: &'a str,
    pub rules: Rules,
    pub tasks: &'a [Task],
    pub rubrics: &'a Rubrics,
}

impl Population<'_> {
    /// The ids of the tasks that are part of a chain, which studies leave out.
    pub fn chained(&self) -> HashSet<String> {
        let later = self.rubrics.iter().filter(|(_, rubric)| !rubric.follows.is_empty());
        later.flat_map(|(id, rubric)| rubric.follows.iter().chain([id])).cloned().collect()
    }
}

impl DesignFile {
    pub fn draw(&self, suite: &Population) -> Result<Protocol, Problems> {
        let design = &self.design;
        let mut draw = Draw {
            file: self,
            all: suite.tasks.iter().map(StudyTask::of).collect(),
            chained: suite.chained(),
            problems: Vec::new(),
            left_out: Vec::new(),
        };
        let practice = draw.named("practice", &design.practice);
        let practised = practice.iter().map(|task| task.template.as_str()).collect();
        let drawn = match design.sampling.method {
            Method::Listed => draw.listed(&practised),
            Method::PerTemplate | Method::Stratified => draw.sampled(&practised),
        };
        let Draw { all: mut tasks, problems, left_out, .. } = draw;
        if !problems.is_empty() {
            return Err(Problems(problems));
        }
        let drawn: HashSet<_> = drawn.into_iter().map(|task| task.id).collect();
        tasks.retain(|task| drawn.contains(&task.id));
        let (suite_hash, rules) = (suite.hash.to_owned(), design.rules.unwrap_or(suite.rules));
        Ok(Protocol { design: design.clone(), suite_hash, rules, tasks, practice, left_out })
    }
}

struct Draw<'a> {
    file: &'a DesignFile,
    all: Vec<StudyTask>,
    chained: HashSet<String>,
    problems: Vec<Problem>,
    left_out: Vec<String>,
}

impl Draw<'_> {
    fn named(&mut self, field: &str, ids: &[String]) -> Vec<StudyTask> {
        let mut tasks = Vec::new();
        let known = Vec::from_iter(self.all.iter().map(|task| task.id.as_str()));
        let by_id: HashMap<_, _> = known.iter().copied().zip(&self.all).collect();
        for (index, id) in ids.iter().enumerate() {
            let place = self.file.place(&format!("{field}[{index}]"));
            match by_id.get(id.as_str()).copied() {
                Some(_) if self.chained.contains(id) => {
                    self.problems.push(place.problem(format!(
                        "`{id}` is part of a chain, and studies leave chains out"
                    )))
                }
                Some(task) => tasks.push(task.clone()),
                None => note_unknown_task(&mut self.problems, &place, id, &known),
            }
        }
        tasks
    }

    fn listed(&mut self, practised: &HashSet<&str>) -> Vec<StudyTask> {
        let design = &self.file.design;
        let tasks = self.named("sampling.ids", &design.sampling.ids);
        let place = self.file.place("sampling.ids");
        let mut counts = BTreeMap::<&str, u32>::new();
        for StudyTask { id, template, .. } in &tasks {
            *counts.entry(template).or_default() += 1;
            if practised.contains(template.as_str()) {
                let why = format!("`{id}` cannot be measured, since its template is practised");
                self.problems.push(place.problem(why).hint("practise on another template"));
            }
        }
        for (template, count) in counts {
            let needed = count.saturating_mul(design.attempts_per_task);
            if needed > design.participants {
                let why = format!(
                    "{count} tasks of the template `{template}` need {needed} participants, since \
                     nobody is measured twice on a template"
                );
                let hint = "list fewer of them, or have more participants or fewer attempts";
                self.problems.push(place.problem(why).hint(hint));
            }
        }
        tasks
    }

    fn sampled(&mut self, practised: &HashSet<&str>) -> Vec<StudyTask> {
        let design = &self.file.design;
        let (sampling, mut pool) = (&design.sampling, self.eligible(practised));
        pool.sort_by_cached_key(|task| lot(sampling.seed, &["sample", &task.id]));
        // Each template's first task comes before any template's second.
        let mut met = HashMap::<String, u32>::new();
        let mut pool = Vec::from_iter(pool.into_iter().map(|task| {
            let count = met.entry(task.template.clone()).or_default();
            *count += 1;
            (*count, task)
        }));
        pool.sort_by_key(|(round, _)| *round);
        let mut most_of_a_template = design.participants / design.attempts_per_task;
        if sampling.method == Method::PerTemplate {
            pool.retain(|(round, _)| *round == 1);
            most_of_a_template = 1;
        }
        let mut strata = BTreeMap::<_, Vec<_>>::new();
        for (round, task) in pool {
            strata.entry(task.stratum()).or_default().push((round, task));
        }

        // Sainte-Laguë's order, in which every beginning is in proportion to the strata.
        let mut queue = Vec::new();
        for stratum in strata.into_values() {
            let weight = stratum.len() as u64;
            let usable = stratum.into_iter().filter(|(round, _)| *round <= most_of_a_template);
            queue.extend((0u64..).zip(usable).map(|(rank, (_, task))| {
                (((2 * rank + 1) << 32) / weight, lot(sampling.seed, &["tie", &task.id]), task)
            }));
        }
        queue.sort_by_key(|(turn, tie, _)| (*turn, *tie));
        let size = sampling.size.map_or(queue.len(), |size| size as usize);
        if queue.is_empty() && self.problems.is_empty() {
            let problem = self.file.place("sampling").problem("leaves no task to measure");
            self.problems.push(problem.hint("allow more sites or kinds, or practise on less"));
        } else if size > queue.len() && self.problems.is_empty() {
            let why = format!(
                "can be at most {}: there are no more tasks to draw with at most \
                 {most_of_a_template} of a template, on which nobody is measured twice",
                queue.len()
            );
            self.problems.push(self.file.place("sampling.size").problem(why));
        }
        queue.into_iter().take(size).map(|(.., task)| task).collect()
    }

    fn eligible(&mut self, practised: &HashSet<&str>) -> Vec<StudyTask> {
        let Sampling { sites, kinds, skip, .. } = &self.file.design.sampling;
        let names = Vec::from_iter(self.all.iter().map(|task| task.id.as_str()));
        let ids: HashSet<_> = names.iter().copied().collect();
        for (index, id) in skip.iter().enumerate().filter(|(_, id)| !ids.contains(id.as_str())) {
            let place = self.file.place(&format!("sampling.skip[{index}]"));
            note_unknown_task(&mut self.problems, &place, id, &names);
        }
        let known: BTreeSet<_> = self.all.iter().flat_map(|task| &task.sites).collect();
        for (index, site) in sites.iter().enumerate().filter(|(_, site)| !known.contains(site)) {
            let known = Vec::from_iter(known.iter().map(|site| site.as_str()));
            let place = self.file.place(&format!("sampling.sites[{index}]"));
            self.problems.push(place.unknown("site", site, &known));
        }
        let mut pool = self.all.clone();
        let mut leave_out = |why: &str, is_out: &dyn Fn(&StudyTask) -> bool| {
            let before = pool.len();
            pool.retain(|task| !is_out(task));
            if pool.len() < before {
                self.left_out.push(format!("Tasks left out {why}: {}.", before - pool.len()));
            }
        };
        leave_out("for their site or kind", &|task| {
            !sites.is_empty() && task.sites.iter().any(|site| !sites.contains(site))
                || !kinds.is_empty() && !kinds.contains(&task.kind)
        });
        let skip: HashSet<_> = skip.iter().collect();
        leave_out("by the researcher", &|task| skip.contains(&task.id));
        leave_out("as parts of chains", &|task| self.chained.contains(&task.id));
        leave_out("as their template is practised", &|task| practised.contains(&*task.template));
        pool
    }
}

fn note_unknown_task(problems: &mut Vec<Problem>, place: &Place, id: &str, known: &[&str]) {
    let candidates = if problems.len() < MOST_HINTS { known } else { &[] };
    problems.push(place.unknown("task", id, candidates));
}
