//! Agents that ship with Tiltyard. They see observations and send action text, as any agent does.

mod action;
mod random;
mod solution;
mod tree;

use async_trait::async_trait;
use tiltyard_model::{Actor, Observation, Stuck, Task, Turn};

pub use crate::{
    solution::{Finder, Player},
    tree::{Tree, tidy},
};

/// Plays the task's solution. It keeps nothing else of the task, so it cannot read the checks.
pub fn solution(task: &Task) -> Result<Box<dyn Actor>, Stuck> {
    let solution = task.solution.clone().ok_or_else(|| {
        Stuck(format!("task `{}` has no solution; only a template can give one", task.id))
    })?;
    Ok(Box::new(Player::new(solution)))
}

/// Stops at once with an empty answer.
pub fn noop() -> Box<dyn Actor> {
    Box::new(Noop)
}

/// Clicks, types, selects and scrolls a few times, then answers with some text from the page.
pub fn random(seed: u64) -> Box<dyn Actor> {
    Box::new(random::Random::new(seed))
}

struct Noop;

#[async_trait]
impl Actor for Noop {
    async fn next(&mut self, _: &Observation, _: Option<&str>) -> Result<Turn, Stuck> {
        Ok(Turn::of(action::stop("")))
    }
}
