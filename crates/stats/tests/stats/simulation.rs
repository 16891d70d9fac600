//! Studies drawn from a population whose true rates are known.
//!
//! An attempt passes if a standard normal sum of effects falls below the quantile of the true rate.
//! The effects are its template's, its task's, its participant's and its own luck, and each
//! simulated study draws them all afresh.

use statrs::distribution::{ContinuousCDF, Normal};
use tiltyard_stats::{Clustered, Observation, Paired};

#[derive(Debug, Clone, Copy)]
pub struct Design {
    pub name: &'static str,
    pub templates: usize,
    /// Templates have from 1 to this many tasks, in turn.
    pub most_tasks: usize,
    /// By different people.
    pub attempts: usize,
    pub agent_attempts: usize,
    /// Every fourth participant leaves after a third of their tasks.
    pub drop_outs: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Population {
    pub people_rate: f64,
    pub agent_rate: f64,
    /// The shares of the people's variance that come from the task and from the participant.
    pub of_task: f64,
    pub of_participant: f64,
}

/// Of a task's effect, the share that its whole template has.
const OF_TEMPLATE: f64 = 0.75;
/// An agent is steadier on a task than people are, and finds partly other tasks hard.
const AGENT_OF_TASK: f64 = 0.6;
const SHARED_DIFFICULTY: f64 = 0.5;

/// How often each interval held the truth, in percent.
#[derive(Debug, Clone, Copy, Default)]
pub struct Coverage {
    pub rate: f64,
    pub difference: f64,
    pub share: f64,
    /// Wilson's interval on the attempts, which ignores the clusters.
    pub unclustered: f64,
}

/// For each template, for each of its tasks, who attempts it.
type Assignment = Vec<Vec<Vec<usize>>>;

/// SplitMix64, so that no library's release changes the draws.
struct Draws(u64);

pub fn coverage(design: Design, truth: Population, participants: usize, studies: u32) -> Coverage {
    let mut draws = Draws(1);
    let assignment = assign(design, participants, &mut draws);
    let tasks = assignment.iter().map(Vec::len).sum();
    let mut covered = Coverage::default();
    let hit = |[low, high]: [f64; 2], truth: f64| {
        f64::from(low <= truth && truth <= high) * 100.0 / f64::from(studies)
    };
    for _ in 0..studies {
        let [by_task, agent] = study(design, truth, &assignment, participants, &mut draws);
        let by_attempt =
            Vec::from_iter(by_task.iter().map(|it| Observation { weight: 1.0, ..*it }));
        let [people, by_task, agent] =
            [&by_attempt, &by_task, &agent].map(|side| Clustered::of(side).unwrap());
        let paired = Paired::of(&agent, &by_task, tasks);
        let unclustered = tiltyard_stats::wilson(people.rate, by_attempt.len() as f64);
        let share = paired.ratio.map_or([0.0, f64::INFINITY], |(_, interval)| interval);
        covered.rate += hit(people.interval, truth.people_rate);
        covered.difference += hit(paired.interval, truth.agent_rate - truth.people_rate);
        covered.share += hit(share, truth.agent_rate / truth.people_rate);
        covered.unclustered += hit(unclustered, truth.people_rate);
    }
    covered
}

/// Shares are even, and nobody meets a template twice.
fn assign(design: Design, participants: usize, draws: &mut Draws) -> Assignment {
    let (mut loads, mut assignment) = (vec![0; participants], Assignment::new());
    let share = design.templates * (design.most_tasks + 1) / 2 * design.attempts / participants;
    for template in 0..design.templates {
        let mut people: Vec<_> = (0..participants).collect();
        people.sort_by_cached_key(|person| (loads[*person], draws.next()));
        people.truncate((1 + template % design.most_tasks) * design.attempts);
        people.iter().for_each(|person| loads[*person] += 1);
        let has_left =
            |person: usize| design.drop_outs && person % 4 == 3 && loads[person] > share / 3;
        let tasks = people.chunks(design.attempts);
        let tasks =
            tasks.map(|task| Vec::from_iter(task.iter().copied().filter(|it| !has_left(*it))));
        assignment.push(tasks.filter(|people| !people.is_empty()).collect());
    }
    assignment
}

/// The people's attempts and the agent's, weighed so that each task counts once.
fn study(
    design: Design,
    truth: Population,
    assignment: &Assignment,
    participants: usize,
    draws: &mut Draws,
) -> [Vec<Observation>; 2] {
    let [people_bar, agent_bar] =
        [truth.people_rate, truth.agent_rate].map(|rate| Normal::standard().inverse_cdf(rate));
    let clumsiness: Vec<_> = (0..participants).map(|_| draws.normal()).collect();
    let luck = (1.0 - truth.of_task - truth.of_participant).sqrt();
    let (mut people, mut agent) = (Vec::new(), Vec::new());
    for (template, tasks) in assignment.iter().enumerate() {
        let of_template = [draws.normal(), draws.normal()];
        for attempters in tasks {
            let [for_people, other] = of_template.map(|it| mix(it, draws.normal(), OF_TEMPLATE));
            let weight = 1.0 / attempters.len() as f64;
            people.extend(attempters.iter().map(|&participant| {
                let sum = truth.of_task.sqrt() * for_people
                    + truth.of_participant.sqrt() * clumsiness[participant]
                    + luck * draws.normal();
                Observation { template, participant, passed: sum < people_bar, weight }
            }));
            let for_agent = mix(for_people, other, SHARED_DIFFICULTY);
            agent.extend((0..design.agent_attempts).map(|_| {
                let passed = mix(for_agent, draws.normal(), AGENT_OF_TASK) < agent_bar;
                Observation { template, participant: 0, passed, weight: 1.0 }
            }));
        }
    }
    [people, agent]
}

/// A standard normal that has `share` of its variance from the first.
fn mix(first: f64, second: f64, share: f64) -> f64 {
    share.sqrt() * first + (1.0 - share).sqrt() * second
}

impl Draws {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// By Box and Muller's method.
    fn normal(&mut self) -> f64 {
        let [radius, turn] =
            [(); 2].map(|()| ((self.next() >> 11) + 1) as f64 / (1_u64 << 53) as f64);
        (-2.0 * radius.ln()).sqrt() * (std::f64::consts::TAU * turn).cos()
    }
}
