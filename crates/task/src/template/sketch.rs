//! Makes tasks of an unfinished template, so that its author can try them. Where the template is
//! whole, they are the very tasks of its suite.

use std::collections::{BTreeMap, BTreeSet};

use tiltyard_model::{Check, Checkpoint, Rubric, Solution, Task};

use super::check::CheckTemplate;
use super::draw::Dice;
use super::ground::{Ground, World};
use super::rough::{RoughTask, RoughTemplate};
use super::{Sql, Unmade, give_addresses};
use crate::Problems;
use crate::slots::Variables;

/// Beyond the wanted number. The strict reading has tried many more.
const SPARE_TURNS: usize = 40;

/// One draw of a template, as far as it can be made.
#[derive(Debug, Clone)]
pub struct Sketch {
    /// It has those of the checks that could be made, which may be none.
    pub task: Task,
    pub rubric: Rubric,
    pub parameters: Variables,
    /// In the template's order: each one, or why there is none.
    pub checks: Vec<Result<Check, String>>,
    pub checkpoints: Vec<Result<Checkpoint, String>>,
    /// Which of a chain's tasks it is.
    pub link: Option<usize>,
    /// No draw, `require` or check speaks against it.
    is_sound: bool,
}

#[derive(Debug, Clone)]
pub struct Sketches {
    /// Never empty.
    pub all: Vec<Sketch>,
    /// Why draws were rejected on the way to a whole template's tasks, and how many.
    pub rejections: Vec<(String, usize)>,
}

impl RoughTemplate {
    /// Fails only for an unknown site.
    pub fn sketches(&self, ground: &Ground) -> Result<Sketches, Problems> {
        self.tasks.iter().try_for_each(|task| ground.has_sites(&task.frame))?;
        let Some(Ok(made)) = self.whole.as_ref().map(|whole| whole.tasks(ground)) else {
            return Ok(Sketches { all: self.search(ground), rejections: Vec::new() });
        };
        let rejections = made.first().map(|one| one.rejections.clone()).unwrap_or_default();
        let each = made.into_iter().enumerate().map(|(number, mut made)| {
            let link = if self.is_chain { number } else { 0 };
            let mut sketch = self.sketch(ground, &made.parameters, number).swap_remove(link);
            if made.task.kind != sketch.task.kind {
                let why = "is left out of this instance, which `[impossible]` makes impossible";
                sketch.checks.fill(Err(why.into()));
                sketch.checkpoints.fill(Err(why.into()));
            }
            give_addresses(&mut made.task, Some(&mut made.rubric), ground.addresses);
            Sketch { task: made.task, rubric: made.rubric, ..sketch }
        });
        Ok(Sketches { all: each.collect(), rejections })
    }

    /// The task of the draw whose rows agree most with `pinned`. None for a chain, or if there is
    /// no such draw.
    pub fn sketch_near(
        &self,
        ground: &Ground,
        pinned: &Variables,
        number: usize,
    ) -> Option<Sketch> {
        let dice = Dice::new(&self.draws, self.world(ground), ground.seed, &self.name).ok()?;
        let drawn = dice.parameters_near(number, pinned).ok().filter(|_| !self.is_chain)?;
        self.sketch(ground, &drawn, number).pop()
    }

    fn world<'a>(&self, ground: &Ground<'a>) -> World<'a> {
        ground.world_of(&self.sites()).map(|(world, _)| world)
    }

    /// In the order of the strict search, so that finishing the template seldom changes the draw.
    fn search(&self, ground: &Ground) -> Vec<Sketch> {
        let wanted = if self.is_chain { 1 } else { self.instances };
        let (mut sound, mut unsound) = (Vec::new(), Vec::new());
        let mut seen = BTreeSet::new();
        for drawn in self.draws_in_turn(ground) {
            let sketches = self.sketch(ground, &drawn, 0);
            let is_sound = sketches.iter().all(|sketch| sketch.is_sound);
            let looks =
                (is_sound, sketches[0].task.intent.clone(), sketches[0].task.start_urls.clone());
            if seen.insert(looks) {
                if is_sound { &mut sound } else { &mut unsound }.push(drawn);
            }
            if sound.len() == wanted {
                break;
            }
        }
        let found = if sound.is_empty() { unsound } else { sound };
        let each = found.iter().take(wanted).enumerate();
        each.flat_map(|(number, drawn)| self.sketch(ground, drawn, number)).collect()
    }

    /// Never empty: if the last draws give nothing, it goes without them.
    fn draws_in_turn(&self, ground: &Ground) -> Vec<Variables> {
        let with_first = |count| {
            let dice = Dice::new(&self.draws[..count], self.world(ground), ground.seed, &self.name);
            let dice = dice.ok()?;
            let turns = (0..self.instances + SPARE_TURNS).take_while(|&turn| dice.has_more(turn));
            let mut drawn = Vec::new();
            for turn in turns {
                match dice.parameters(turn) {
                    Ok(one) if !drawn.contains(&one) => drawn.push(one),
                    Err(Unmade::Broken(_)) => break,
                    _ => {}
                }
            }
            Some(drawn).filter(|drawn| !drawn.is_empty())
        };
        (1..=self.draws.len()).rev().find_map(with_first).unwrap_or_else(|| vec![Variables::new()])
    }

    /// One for each of its tasks.
    fn sketch(&self, ground: &Ground, drawn: &Variables, number: usize) -> Vec<Sketch> {
        let world = self.world(ground);
        let is_refused =
            matches!(Sql::require(&self.require, world, drawn), Err(Unmade::Rejected(_)))
                || self.impossible_when.iter().any(|when| when.is_true(world, drawn) == Ok(true));
        let mut told = Variables::new();
        let each = self.tasks.iter().enumerate().map(|(link, task)| {
            let mut sketch = task.sketch(ground, world, drawn, &mut told);
            sketch.link = self.is_chain.then_some(link);
            sketch.task.id = format!("{}.{}", self.name, sketch.link.unwrap_or(number));
            sketch.is_sound &= !is_refused;
            sketch
        });
        each.collect()
    }
}

impl RoughTask {
    fn sketch(
        &self,
        ground: &Ground,
        world: World,
        drawn: &Variables,
        told: &mut Variables,
    ) -> Sketch {
        let frame = &self.frame;
        let intent = frame.intent.render(drawn).unwrap_or_else(|_| frame.intent.source.clone());
        let instance = frame.instance(world, drawn.clone(), &intent, told);
        let make = |check: &CheckTemplate| check.on(ground)?.make(&instance);
        let checks = Vec::from_iter(self.checks.iter().map(|check| make(&check.clone()?)));
        let checkpoints = self.checkpoints.iter().map(|checkpoint| {
            checkpoint.clone()?.make_whether_reached(&instance).map_err(Unmade::from)
        });
        let checkpoints = Vec::from_iter(checkpoints);
        let is_done = !checks.is_empty() && checks.iter().all(|it| matches!(it, Ok((_, true))));
        let is_sound = !is_done
            && !checks.iter().any(|check| matches!(check, Err(Unmade::Rejected(_))))
            && !checkpoints.iter().any(|checkpoint| matches!(checkpoint, Ok((_, true))));
        let (mut checks, mut checkpoints) = (in_words(checks), in_words(checkpoints));

        let starts = frame.start.iter().filter_map(|address| address.render(drawn).ok());
        let mut start_urls = Vec::from_iter(starts);
        if start_urls.is_empty() {
            start_urls.extend(frame.sites.first().map(|site| format!("{site}:/")));
        }
        let mut task = Task {
            id: String::new(),
            template: frame.name.clone(),
            sites: frame.sites.clone(),
            intent: instance.intent.clone(),
            kind: frame.kind,
            covers: frame.covers.clone(),
            start_urls,
            logins: frame.logins.clone(),
            geolocation: frame.geolocation,
            checks: checks.iter().flatten().cloned().collect(),
            solution: frame.solution.as_ref().map(|steps| Solution {
                parameters: told.clone(),
                addresses: BTreeMap::new(),
                steps: steps.instructions.clone(),
            }),
        };
        let mut rubric = frame.rubric.make(&instance).unwrap_or_default();
        rubric.checkpoints = checkpoints.iter().flatten().cloned().collect();
        give_addresses(&mut task, Some(&mut rubric), ground.addresses);
        checks
            .iter_mut()
            .flatten()
            .zip(&task.checks)
            .for_each(|(own, placed)| own.clone_from(placed));
        let placed = checkpoints.iter_mut().flatten().zip(&rubric.checkpoints);
        placed.for_each(|(own, placed)| own.clone_from(placed));
        let reason = self.reason.clone().map(CheckTemplate::impossible);
        task.checks.splice(..0, reason.and_then(|it| make(&it).ok()).map(|(check, _)| check));
        Sketch {
            task,
            rubric,
            parameters: drawn.clone(),
            checks,
            checkpoints,
            link: None,
            is_sound,
        }
    }
}

fn in_words<T>(made: Vec<Result<(T, bool), Unmade>>) -> Vec<Result<T, String>> {
    let words = |unmade| match unmade {
        Unmade::Rejected(rejection) => format!("{}; {}", rejection.why, rejection.fix),
        Unmade::Broken(Problems(problems)) => {
            let each = problems.into_iter().map(|problem| {
                let field = problem.place.field.map(|field| format!("`{field}`: "));
                let hint = problem.hint.map(|hint| format!("; {hint}"));
                String::from_iter([field, Some(problem.message), hint].into_iter().flatten())
            });
            Vec::from_iter(each).join("\n")
        }
    };
    made.into_iter().map(|one| one.map(|(made, _)| made).map_err(words)).collect()
}
