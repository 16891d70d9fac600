//! Asks the model, and queues the calls of its reply or makes a move of what went wrong.

use tiltyard_chat::{Finish, Reply, excerpt};
use tiltyard_model::{Move, Sight};

use super::{Mind, Taken};
use crate::{
    Part,
    budget::Spent,
    model::{CUT_OFF, Failure},
    reply::{self, Call, Command, Conclusion, Reading, Role},
    text::{clip, defuse},
};

/// Lookups and sums are not steps, so the replies between two steps are bounded.
const MOST_REPLIES_IN_ROLE: u32 = 6;
const MOST_REPLIES: u32 = 16;
const MOST_RESIZES: u32 = 8;
/// After so many unusable replies in a row, the planner or the answer pass is passed by.
const MOST_MISSES: u32 = 2;
/// With fewer tokens left, no prompt is worth sending.
const FEWEST_TOKENS: u64 = 1000;

impl Mind {
    pub(super) async fn consult(&mut self, sight: Sight<'_>) -> Option<Move> {
        self.mind_budget();
        self.mind_goal();
        if self.spent == Some(Spent::Time) && self.budget.is_spoilt() {
            return Some(self.out_of_time());
        }
        if self.spent.is_some() && self.budget.tokens_left().is_some_and(|it| it < FEWEST_TOKENS) {
            return Some(self.settle());
        }
        if self.counts.replies >= MOST_REPLIES && self.spent.is_none() {
            self.counts.stalls += 1;
            return Some(self.unusable("", format!("{MOST_REPLIES} replies led to no action")));
        }
        let must_act = self.counts.replies_in_role + 1 >= MOST_REPLIES_IN_ROLE;
        if must_act {
            self.notices.push("You have looked enough: this reply must act or conclude.".into());
        }
        let reply = match self.ask(sight).await {
            Ok(reply) => reply,
            Err(Failure::Declined(cause)) => return Some(self.miss("", cause)),
            Err(Failure::OutOfTime) => return Some(self.out_of_time()),
            Err(Failure::Outage(cause) | Failure::TooLong(cause)) => {
                return Some(Move::Outage(cause));
            }
            Err(Failure::Fatal(cause)) => return Some(Move::Fatal(cause)),
        };
        self.notices.clear();
        self.results.iter_mut().for_each(|result| result.was_shown = true);
        self.counts.replies += 1;
        self.counts.replies_in_role += 1;

        let Reading { reasoning, calls } = reply::read(&reply.text, self.role, self.parts);
        if !reasoning.is_empty() {
            self.thoughts.push((self.role, reasoning.clone()));
        }
        let calls = match reply.finish {
            Finish::CutOff => Err(CUT_OFF.into()),
            Finish::Refused => Err("it was a refusal, and no call".into()),
            _ => calls.and_then(|calls| self.vet(calls, must_act)),
        };
        match calls {
            Ok(calls) => {
                self.counts.misses = 0;
                self.journal.think(&reasoning);
                self.queue = calls.into();
                self.watch_for_passwords(sight).await;
                None
            }
            Err(problem) => {
                if let Some(call) = self.model.calls.last_mut() {
                    call.error = Some(format!("the reply could not be used: {problem}"));
                }
                Some(self.miss(&reply.text, problem))
            }
        }
    }

    /// A prompt that proves too long is made shorter and sent again.
    async fn ask(&mut self, sight: Sight<'_>) -> Result<Reply, Failure> {
        let mut resizes = 0;
        loop {
            self.read_clock(std::time::Duration::MAX);
            let room = self.room();
            let prompt = self.prompt(sight, room).map_err(|error| Failure::Fatal(error.0))?;
            match self.model.ask(self.role, &prompt, room, &mut self.budget).await {
                Err(Failure::TooLong(cause)) if resizes == MOST_RESIZES => {
                    let cause = format!("{cause}, even for the shortest prompt; raise the context");
                    return Err(self.model.outage(cause));
                }
                Err(Failure::TooLong(_)) => resizes += 1,
                other => return other,
            }
        }
    }

    /// Drops what cannot be meant: a conclusion about results not yet seen, and all that follows one.
    fn vet(&mut self, mut calls: Vec<Call>, must_act: bool) -> Result<Vec<Call>, String> {
        if self.spent.is_some() {
            calls.retain(|call| matches!(call.command, Command::Conclude(_)));
        }
        if let Some(last) = calls.iter().position(|call| call.command.hands_over()) {
            calls.truncate(last + 1);
            let is_goal = matches!(calls[last].command, Command::Browse { .. });
            if !is_goal && calls.iter().any(|call| call.command.reveals()) {
                let source = defuse(&clip(&calls.remove(last).source, 30));
                self.notices.push(format!(
                    "`{source}` was left out, since you had not seen what the calls before it \
                     brought. Look, and send it in a reply of its own if it holds."
                ));
            }
        }
        let moves_on = |call: &Call| call.command.takes_steps() || call.command.hands_over();
        if (must_act || self.spent.is_some()) && !calls.iter().any(moves_on) {
            self.counts.stalls += 1;
            return Err("it had to act or conclude, and did neither".into());
        }
        if let Some(Command::Conclude(conclusion)) = calls.last().map(|call| &call.command)
            && self.has_last_word()
            && self.brief.response_format.is_some()
            && !is_response(conclusion)
        {
            self.draft = self.draft.take().filter(is_response).or(Some(conclusion.clone()));
            return Err("the answer must be one JSON object in the given format".into());
        }
        Ok(calls)
    }

    async fn watch_for_passwords(&mut self, sight: Sight<'_>) {
        let actions = self.queue.iter().filter_map(|call| match &call.command {
            Command::Page(action) => Some(action),
            _ => None,
        });
        self.passwords.foresee(&actions.collect::<Vec<_>>(), sight).await;
    }

    fn miss(&mut self, reply: &str, problem: String) -> Move {
        self.counts.misses += 1;
        let is_hopeless = self.counts.misses >= MOST_MISSES && self.has_last_word();
        if self.spent.is_some() || is_hopeless && self.draft.is_some() && self.role != Role::Browse
        {
            return self.settle();
        }
        let chosen = self.unusable(reply, problem);
        if self.role == Role::Plan && self.counts.misses >= MOST_MISSES {
            self.pass_planner_by();
        }
        chosen
    }

    /// The browser gets the whole task, and what it then reports stands as the draft.
    fn pass_planner_by(&mut self) {
        if std::mem::replace(&mut self.counts.has_passed_planner, true) && self.draft.is_none() {
            self.draft = self.agenda.last_report.take().map(Conclusion::answer);
        }
        if self.draft.is_none() {
            self.agenda.last_report = None;
            let now = self.budget.steps_taken;
            self.agenda.begin("Do what is left of the task.", Some(u32::MAX), now);
            self.notices.clear();
            self.hand_to(Role::Browse);
        } else if self.parts.has(Part::AnswerPass) {
            self.notices.clear();
            self.hand_to(Role::Answer);
        }
    }

    fn unusable(&mut self, reply: &str, problem: String) -> Move {
        let mut action = excerpt(reply);
        self.passwords.mask(&mut action);
        self.notices.push(defuse(&format!("Your last reply could not be used: {problem}.")));
        let told = "a reply that could not be used".into();
        let turn = self.turn(action, Taken { told, departure: None });
        Move::Unusable { turn, problem: format!("the model's reply could not be used: {problem}") }
    }

    fn out_of_time(&mut self) -> Move {
        if self.budget.is_spoilt() {
            let lost = self.budget.lost.as_secs();
            return Move::Outage(format!(
                "the time ran out after {lost} s of waiting for a model that was limited, failing \
                 or silent"
            ));
        }
        self.spent = Some(Spent::Time);
        self.settle()
    }

    /// Ends with the best answer so far, without asking again.
    fn settle(&mut self) -> Move {
        let report = || self.agenda.last_report.clone().map(Conclusion::answer);
        match (self.draft.clone().or_else(report), self.spent) {
            (Some(conclusion), _) => self.end_with(conclusion),
            (None, spent) => {
                let why = spent.unwrap_or(Spent::Patience).in_words();
                Move::GiveUp(format!("The agent has no answer, and {why}."))
            }
        }
    }
}

fn is_response(conclusion: &Conclusion) -> bool {
    let object = serde_json::from_str::<serde_json::Map<_, _>>;
    matches!(conclusion, Conclusion::Answer(text) if object(text).is_ok())
}
