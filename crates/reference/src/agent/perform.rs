//! Carries out one call.

use tiltyard_browser::Action;
use tiltyard_model::{Found, Lookup, Move, NodeId, Sight};

use super::{Finding, Mind, Taken};
use crate::{
    Part,
    memory::Table,
    passwords::Passwords,
    reply::{Call, Command, Conclusion, Role},
    text::{clip, one_line, tokens},
    view::{found, tree::Tree},
};

const MOST_QUESTIONS: u32 = 3;
const MOST_RESULT_TOKENS: usize = 12_000;

impl Mind {
    /// `None` if the call is no step.
    pub(super) async fn perform(&mut self, call: Call, sight: Sight<'_>) -> Option<Move> {
        let Call { source, command } = call;
        let room = self.room_for_result();
        let tree = || Tree::new(&sight.observation.nodes, "");
        let result = match command {
            Command::Page(action) => {
                let typed = Passwords::typed_by(&action, sight).await;
                self.passwords.extend(&typed);
                self.memory.withhold(&typed);
                return self.act_unless_looping(action, &source, sight);
            }
            Command::LookUp { lookup, skip } => {
                sight.page.look_up(&lookup).await.map(|it| found::describe(&it, skip, room))
            }
            Command::Find(words) => Ok(tree().find(&words)),
            Command::ReadTree(id) => tree().read_from(id, room),
            Command::SaveTable { name, id } => self.save_table(&name, id, sight).await,
            Command::Memory(operation) => self.memory.apply(&operation),
            Command::Travel(label) => match self.set_out(label.as_deref()) {
                Ok(()) => return None,
                Err(problem) => Err(problem),
            },
            Command::Rate { label, promise } => self.graph.target(&label).map(|target| {
                self.graph.rate(target, promise);
                "Rated.".into()
            }),
            other => return self.direct(other),
        };
        self.file(&source, result);
        None
    }

    /// The results of one reply share a quarter of the prompt, so that each is seen uncut.
    fn room_for_result(&self) -> usize {
        let unseen = self.results.iter().filter(|it| !it.was_shown).map(|it| tokens(&it.text));
        let left = (self.room().prompt / 4).saturating_sub(unseen.sum());
        let is_reading = |call: &&Call| call.command.reveals() && !call.command.takes_steps();
        (left / (1 + self.queue.iter().filter(is_reading).count())).min(MOST_RESULT_TOKENS)
    }

    /// Keeps a result in view for a while, and a line about it in the history for good.
    pub(super) fn file(&mut self, source: &str, result: Result<String, String>) {
        let source = clip(&one_line(source), 60);
        if result.is_err() {
            self.check_queue(true, false);
        }
        let text = result.unwrap_or_else(|problem| format!("failed: {problem}"));
        let line = clip(&text, 60).replace('\n', " / ");
        self.journal.record(&format!("{source} -> {line}"));
        if line != text {
            let text = format!("{source}, after step {}:\n{text}", self.budget.steps_taken);
            self.results.retain(|earlier| earlier.text != text);
            self.results.push(Finding { text, step: self.budget.steps_taken, was_shown: false });
        }
    }

    async fn save_table(
        &mut self,
        name: &str,
        id: Option<NodeId>,
        sight: Sight<'_>,
    ) -> Result<String, String> {
        let found = sight.page.look_up(&Lookup::Table { id }).await?;
        let Found::Table { columns, rows, truncated } = found else {
            return Err("there is no table there".into());
        };
        let is_same_page = !self.saved_from.insert((name.into(), self.page.address.clone()));
        let said = self.memory.add_rows(name, Table::new(&columns, &rows), is_same_page)?;
        Ok(if truncated {
            format!("Beware: the page has more rows than were read. {said}")
        } else {
            said
        })
    }

    /// The calls that pass the word between the planner, the browser, the answer pass and a person.
    fn direct(&mut self, command: Command) -> Option<Move> {
        let is_delegated = self.role == Role::Browse && self.parts.has(Part::Planner);
        match command {
            Command::Plan(items) => self.agenda.replan(&items),
            Command::Prefer(items) => self.agenda.prefer(&items),
            Command::Browse { goal, steps } => {
                self.thoughts.push((Role::Plan, format!("The next goal: {goal}")));
                self.journal.record(&format!("New goal: {}", clip(&goal, 40)));
                self.agenda.begin(&goal, steps, self.budget.steps_taken);
                self.graph.forget_ratings();
                self.hand_to(Role::Browse);
            }
            Command::Report(text) => {
                self.draft = None;
                self.agenda.last_report = Some(text.clone());
                self.return_to_planner(text);
            }
            Command::Conclude(conclusion) if self.has_last_word() => {
                return Some(self.end_with(conclusion));
            }
            Command::Conclude(conclusion) => {
                match is_delegated {
                    true => self.return_to_planner(conclusion.in_words()),
                    false => self.hand_to(Role::Answer),
                }
                self.draft = Some(conclusion);
            }
            Command::AskForHelp(mut question) => {
                self.passwords.mask(&mut question);
                self.journal.record(&format!("You asked a person: {question}"));
                self.counts.is_asking = true;
                self.counts.questions += 1;
                if self.counts.questions == MOST_QUESTIONS {
                    self.parts = self.parts.without(Part::Help);
                }
                return Some(Move::AskForHelp(question));
            }
            _ => {}
        }
        None
    }

    pub(super) fn return_to_planner(&mut self, result: String) {
        self.agenda.finish(result, self.budget.steps_taken);
        self.hand_to(Role::Plan);
    }

    /// The planner gets a say when a goal has had its steps.
    pub(super) fn mind_goal(&mut self) {
        if self.agenda.is_overdue(self.budget.steps_taken) {
            let thought = self.journal.last_thought().unwrap_or_default();
            self.return_to_planner(format!("Its steps were used up before it reported. {thought}"));
        }
    }

    /// Whether an answer in the current role ends the attempt.
    pub(super) fn has_last_word(&self) -> bool {
        match self.role {
            Role::Answer => true,
            Role::Plan => !self.parts.has(Part::AnswerPass),
            Role::Browse => !self.parts.has(Part::AnswerPass) && !self.parts.has(Part::Planner),
        }
    }

    pub(super) fn end_with(&mut self, conclusion: Conclusion) -> Move {
        self.memory.end_task(Some(conclusion.in_words()));
        let action = match conclusion {
            Conclusion::Answer(text) => Action::Stop(text),
            Conclusion::Infeasible(reason) => Action::Infeasible(reason),
        };
        let told = action.to_string();
        Move::Act(self.turn(told.clone(), Taken { told, departure: None }))
    }
}
