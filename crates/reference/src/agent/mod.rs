//! One attempt's agent. Each turn it takes in what happened, carries out the calls that it still
//! has, and asks the model when they are used up. A turn can be dropped at any `await`, so all
//! that must last is in the struct by then.

mod agenda;
mod consult;
mod journal;
mod perceive;
mod perform;
mod prompt;
mod steer;

use std::{
    collections::{HashSet, VecDeque},
    sync::Arc,
    time::{Duration, Instant},
};

use agenda::Agenda;
use async_trait::async_trait;
use journal::Journal;
use tiltyard_model::{Agent, ModelCall, Move, Sight, Turn};

use crate::{
    Brief, Memory, Part, Parts, Settings,
    budget::{Budget, Spent},
    model::{Line, Model},
    passwords::Passwords,
    paths::{Departure, Graph, Journey, Loops},
    reply::{Call, Conclusion, Role},
    text::clip,
};

const MOST_REASONING_TOKENS: usize = 2500;
/// A watched attempt's clock stands still while it is paused, and the agent is not told of pauses.
const LONGEST_WATCHED_STEP: Duration = Duration::from_secs(6);

pub(crate) struct Mind {
    settings: Arc<Settings>,
    brief: Brief,
    /// Those that are on just now.
    parts: Parts,
    model: Model,
    budget: Budget,
    clock_read_at: Option<Instant>,
    memory: Memory,
    /// The name of each saved table, with each address that gave it rows.
    saved_from: HashSet<(String, String)>,
    passwords: Passwords,
    journal: Journal,
    agenda: Agenda,
    graph: Graph,
    loops: Loops,

    role: Role,
    /// What is left of the last reply.
    queue: VecDeque<Call>,
    journey: Option<Journey>,
    /// The step whose outcome the next sight shows.
    taken: Option<Taken>,
    page: PageState,
    results: Vec<Finding>,
    /// For the next prompt only.
    notices: Vec<String>,
    person_notes: Vec<String>,
    /// The model's reasoning since the last step.
    thoughts: Vec<(Role, String)>,
    /// The best answer so far.
    draft: Option<Conclusion>,
    /// Why the next reply must be the answer.
    spent: Option<Spent>,
    counts: Counts,
}

struct Taken {
    /// For the journal.
    told: String,
    /// `None` if no action was carried out.
    departure: Option<Departure>,
}

#[derive(Default)]
struct PageState {
    address: String,
    fingerprint: u64,
    has_typed: bool,
    /// The text and controls, for an agent with only the DOM to go by.
    overview: Vec<tiltyard_model::Found>,
}

/// The result of a call that is not a step.
struct Finding {
    text: String,
    step: u32,
    was_shown: bool,
}

#[derive(Default)]
struct Counts {
    /// Replies since the last step, and those of them in the current role.
    replies: u32,
    replies_in_role: u32,
    /// Replies in a row that could not be used.
    misses: u32,
    /// Steps in a row that went by with replies but no action.
    stalls: u32,
    questions: u32,
    is_asking: bool,
    has_passed_planner: bool,
}

impl Mind {
    pub fn new(line: Arc<Line>, settings: Arc<Settings>, brief: Brief, memory: Memory) -> Self {
        let parts = if brief.watched { settings.parts } else { settings.parts.without(Part::Help) };
        let memory = if parts.has(Part::Memory) { memory } else { Memory::default() };
        memory.begin_task(&brief.intent);
        Self {
            model: Model::new(line, settings.clone()),
            budget: Budget::new(settings.budgets, brief.limits),
            role: if parts.has(Part::Planner) { Role::Plan } else { Role::Browse },
            settings,
            brief,
            parts,
            memory,
            clock_read_at: None,
            saved_from: HashSet::new(),
            passwords: Passwords::default(),
            journal: Journal::default(),
            agenda: Agenda::default(),
            graph: Graph::default(),
            loops: Loops::default(),
            queue: VecDeque::new(),
            journey: None,
            taken: None,
            page: PageState::default(),
            results: Vec::new(),
            notices: Vec::new(),
            person_notes: Vec::new(),
            thoughts: Vec::new(),
            draft: None,
            spent: None,
            counts: Counts::default(),
        }
    }

    async fn decide(&mut self, sight: Sight<'_>) -> Move {
        self.mind_budget();
        loop {
            let chosen = if self.journey.is_some() {
                self.travel_on(sight)
            } else if let Some(call) = self.queue.pop_front() {
                self.perform(call, sight).await
            } else {
                self.consult(sight).await
            };
            if let Some(chosen) = chosen {
                return chosen;
            }
        }
    }

    /// Near the end of a budget, drops all else for the answer.
    fn mind_budget(&mut self) {
        self.read_clock(Duration::MAX);
        let stalled = (self.counts.stalls >= 2).then_some(Spent::Patience);
        self.spent = self.spent.or(self.budget.nearly_spent()).or(stalled);
        if self.spent.is_some() {
            self.drop_plans();
            self.agenda.finish("It was broken off.".into(), self.budget.steps_taken);
            let roles = [(Part::AnswerPass, Role::Answer), (Part::Planner, Role::Plan)];
            let role = roles.into_iter().find(|it| self.parts.has(it.0));
            self.role = role.map_or(Role::Browse, |it| it.1);
        }
    }

    fn read_clock(&mut self, most: Duration) {
        let now = Instant::now();
        let since = self.clock_read_at.replace(now).map(|then| now - then);
        self.budget.elapsed += since.unwrap_or_default().min(most);
    }

    fn drop_plans(&mut self) {
        self.queue.clear();
        self.journey = None;
    }

    fn hand_to(&mut self, role: Role) {
        self.drop_plans();
        self.role = role;
        self.counts.replies_in_role = 0;
    }

    /// What the browser is to do: its goal, or else the task without the notice that follows it.
    fn aim(&self) -> &str {
        let task = self.brief.intent.split("\n\n").next().unwrap_or_default();
        self.agenda.goal.as_ref().map_or(task, |goal| &goal.text)
    }

    /// Counts a step, and gives it the reasoning and the bill since the last one.
    fn turn(&mut self, action: String, taken: Taken) -> Turn {
        self.taken = Some(taken);
        self.budget.steps_taken += 1;
        (self.counts.replies, self.counts.replies_in_role) = (0, 0);
        let is_mixed = self.thoughts.iter().any(|(role, _)| *role != Role::Browse);
        let each = MOST_REASONING_TOKENS / self.thoughts.len().max(1);
        let thoughts = self.thoughts.drain(..).map(|(role, thought)| match is_mixed {
            true => format!("{}: {}", role.title(), clip(&thought, each)),
            false => clip(&thought, each),
        });
        let mut reasoning = thoughts.collect::<Vec<_>>().join("\n\n");
        self.passwords.mask(&mut reasoning);
        let (tokens, cost) = std::mem::take(&mut self.model.bill);
        Turn { action, reasoning: Some(reasoning).filter(|it| !it.is_empty()), tokens, cost }
    }
}

#[async_trait]
impl Agent for Mind {
    async fn next(&mut self, sight: Sight<'_>) -> Move {
        let may_have_paused = self.brief.watched || sight.handback.is_some();
        self.read_clock(if may_have_paused { LONGEST_WATCHED_STEP } else { Duration::MAX });
        self.perceive(sight).await;
        let chosen = self.decide(sight).await;
        self.read_clock(Duration::MAX);
        chosen
    }

    fn take_calls(&mut self) -> Vec<ModelCall> {
        let mut calls = std::mem::take(&mut self.model.calls);
        calls.iter_mut().for_each(|call| self.passwords.mask_call(call));
        calls
    }
}
