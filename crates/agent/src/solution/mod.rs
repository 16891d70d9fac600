//! Plays a task's solution. It runs steps until one needs the browser, and goes on from there
//! with the next observation.

mod act;
mod find;
mod read;

use std::collections::{BTreeMap, VecDeque};

use async_trait::async_trait;
use serde_json::Value;
use tiltyard_model::{Actor, Condition, Instruction, Observation, Selector, Solution, Stuck, Turn};
use tiltyard_task::slots::{self, Escape, Variables};

pub use self::find::Finder;
use crate::action::{call, stop};
use crate::tree::{Tree, is_disabled};

const MOST_ROUNDS: usize = 500;
/// Between two actions. It bounds loops within loops.
const MOST_STEPS: usize = 20_000;
const LONGEST_LIST: usize = 20_000;

pub struct Player {
    variables: Variables,
    addresses: BTreeMap<String, String>,
    /// The solution, and the branches and loops that are open in it, innermost last.
    blocks: Vec<Block>,
    unsent: VecDeque<String>,
    last_action: String,
}

struct Block {
    steps: Vec<Instruction>,
    /// How many have been started in this round.
    started: usize,
    rounds: usize,
    repeat: Repeat,
}

enum Repeat {
    Never,
    While(Condition),
    For { variable: String, items: std::vec::IntoIter<Value> },
    Pages(Box<Selector>),
}

impl Player {
    pub fn new(solution: Solution) -> Self {
        let mut player = Self {
            variables: solution.parameters,
            addresses: solution.addresses,
            blocks: Vec::new(),
            unsent: VecDeque::new(),
            last_action: String::new(),
        };
        player.open(solution.steps, Repeat::Never);
        player
    }

    /// How many of the solution's outermost steps it has begun. Absent once they have run out.
    pub fn steps_begun(&self) -> Option<usize> {
        self.blocks.first().map(|block| block.started)
    }

    fn next_action(&mut self, observation: &Observation) -> Result<String, String> {
        for _ in 0..MOST_STEPS {
            if let Some(action) = self.unsent.pop_front() {
                return Ok(action);
            }
            let Some(block) = self.blocks.last_mut() else { return Ok(stop("")) };
            match block.steps.get(block.started).cloned() {
                Some(step) => {
                    block.started += 1;
                    self.run(step, observation)?;
                }
                None => self.repeat_or_close(observation)?,
            }
        }
        Err(format!("it ran {MOST_STEPS} steps without acting"))
    }

    fn open(&mut self, steps: Vec<Instruction>, repeat: Repeat) {
        // These decide whether there is a first round as they decide any other.
        let decides_first = matches!(repeat, Repeat::While(_) | Repeat::For { .. });
        let started = if decides_first { steps.len() } else { 0 };
        self.blocks.push(Block { steps, started, rounds: usize::from(!decides_first), repeat });
    }

    fn repeat_or_close(&mut self, observation: &Observation) -> Result<(), String> {
        let Some(mut block) = self.blocks.pop() else { return Ok(()) };
        let again = match &mut block.repeat {
            Repeat::Never => false,
            Repeat::While(condition) => holds(condition, &self.finder(observation))?,
            Repeat::For { variable, items } => {
                items.next().map(|item| self.variables.insert(variable.clone(), item)).is_some()
            }
            Repeat::Pages(next) => {
                let first =
                    self.finder(observation).all(next)?.first().map(|&at| &observation.nodes[at]);
                let link = first.filter(|node| !is_disabled(node));
                self.unsent.extend(link.map(|node| format!("click [{}]", node.id)));
                link.is_some()
            }
        };
        if again {
            if block.rounds == MOST_ROUNDS {
                return Err(format!("the loop has run {MOST_ROUNDS} times"));
            }
            self.blocks.push(Block { started: 0, rounds: block.rounds + 1, ..block });
        }
        Ok(())
    }

    fn run(&mut self, step: Instruction, observation: &Observation) -> Result<(), String> {
        let finder = Finder { tree: Tree::new(&observation.nodes), variables: &self.variables };
        let text = |source: &str| slots::render(source, &self.variables, Escape::None);
        let mut send = |action| self.unsent.push_back(action);
        match step {
            Instruction::Act { on, gesture } => {
                let id = observation.nodes[finder.one(&on)?].id;
                act::gesture(id, &gesture, &self.variables)?.into_iter().for_each(send);
            }
            Instruction::Press(key) => send(format!("press [{}]", text(&key)?)),
            Instruction::Goto { site, path } => {
                let base = self.addresses.get(&site).ok_or(format!("`{site}` has no address"))?;
                send(act::goto(base, &path, &self.variables)?);
            }
            Instruction::Browser(command) => send(act::command(command).to_owned()),
            Instruction::FocusTab(index) => send(format!("tab_focus [{}]", text(&index)?)),
            Instruction::Dialog { accept: false, .. } => send(call("dismiss_dialog", &[])),
            Instruction::Dialog { text: reply, .. } => {
                let reply = reply.map(|reply| text(&reply)).transpose()?.map(Value::from);
                send(call("accept_dialog", reply.as_slice()));
            }
            Instruction::Wait { ms } => send(call("noop", &[ms.into()])),
            Instruction::Answer(answer) => send(stop(&text(&answer)?)),
            Instruction::Impossible(why) => send(call("report_infeasible", &[text(&why)?.into()])),
            Instruction::Read { from, regex, variable, append: false } => {
                let value = read::one(&from, regex.as_deref(), observation, &finder)?;
                self.variables.insert(variable, value);
            }
            Instruction::Read { from, regex, variable, append: true } => {
                let found = read::all(&from, regex.as_deref(), observation, &finder)?;
                self.append(&variable, found)?;
            }
            Instruction::Set { variable, expression } => {
                let value = slots::evaluate(&expression, &self.variables)?;
                self.variables.insert(variable, value);
            }
            Instruction::If { condition, then, otherwise } => {
                let branch = if holds(&condition, &finder)? { then } else { otherwise };
                self.open(branch, Repeat::Never);
            }
            Instruction::While { condition, body } => self.open(body, Repeat::While(condition)),
            Instruction::For { variable, list, body } => {
                let Value::Array(items) = slots::evaluate(&list, &self.variables)? else {
                    return Err(format!("`{list}` is not a list"));
                };
                self.open(body, Repeat::For { variable, items: items.into_iter() });
            }
            Instruction::Pages { next, body } => self.open(body, Repeat::Pages(Box::new(next))),
            Instruction::Break(condition) => {
                if holds(&condition, &finder)? {
                    let is_loop = |block: &Block| !matches!(block.repeat, Repeat::Never);
                    self.blocks.truncate(self.blocks.iter().rposition(is_loop).unwrap_or(0));
                }
            }
            Instruction::Expect(condition) => match (holds(&condition, &finder)?, condition) {
                (true, _) => {}
                (_, Condition::Present(selector)) => return Err(finder.missing(&selector)),
                (_, Condition::Expression(source)) => return Err(format!("`{source}` is false")),
            },
        }
        Ok(())
    }

    fn append(&mut self, variable: &str, found: Vec<Value>) -> Result<(), String> {
        match self.variables.entry(variable).or_insert(Value::Array(Vec::new())) {
            Value::Array(list) if list.len() + found.len() <= LONGEST_LIST => list.extend(found),
            _ => {
                return Err(format!("`{variable}` must be a list of {LONGEST_LIST} items at most"));
            }
        }
        Ok(())
    }

    fn finder<'a>(&'a self, observation: &'a Observation) -> Finder<'a> {
        Finder { tree: Tree::new(&observation.nodes), variables: &self.variables }
    }

    /// Such as `step 3.2`: the second step inside the third.
    fn position(&self) -> String {
        let started = self.blocks.iter().map(|block| block.started).filter(|&count| count > 0);
        let numbers: Vec<_> = started.map(|count| count.to_string()).collect();
        if numbers.is_empty() {
            "the end".to_owned()
        } else {
            format!("step {}", numbers.join("."))
        }
    }
}

#[async_trait]
impl Actor for Player {
    async fn next(
        &mut self,
        observation: &Observation,
        error: Option<&str>,
    ) -> Result<Turn, Stuck> {
        let action = match error {
            Some(error) => Err(format!("`{}` failed: {error}", self.last_action)),
            None => self.next_action(observation),
        };
        let position = self.position();
        self.last_action = action.map_err(|why| {
            Stuck(format!("the solution is stuck at {position}, on {}: {why}", observation.url))
        })?;
        let reasoning = Some(format!("Scripted: {position} of the solution"));
        Ok(Turn { reasoning, ..Turn::of(&self.last_action) })
    }
}

fn holds(condition: &Condition, finder: &Finder) -> Result<bool, String> {
    match condition {
        Condition::Expression(source) => slots::holds(source, finder.variables),
        Condition::Present(selector) => Ok(!finder.all(selector)?.is_empty()),
    }
}

fn excerpt(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or(text.to_owned(), |(at, _)| format!("{}…", &text[..at]))
}
