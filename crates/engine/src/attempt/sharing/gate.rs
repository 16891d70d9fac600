//! Shows what the agent wants next, and carries it out once nothing stands in its way.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tiltyard_model::{Handback, HandoffKind, ModelCall, Turn};

use super::{Farewell, Heard, NextAction, Proposal, Spending, Wish};
use crate::{
    attempt::{
        Account, StepReply,
        ending::Close,
        life::{Flow, Life},
    },
    response::parse_action,
    secrets::Secrets,
};

/// A run must go on though the person has walked away.
const RUNS_PATIENCE: Duration = Duration::from_secs(120);
/// A question is no step, so without this no limit would stop an agent that only asks.
const MOST_VAIN_QUESTIONS: u32 = 3;
const MAX_QUESTION_CHARS: usize = 2000;

impl Life {
    /// When the gate opens by itself.
    pub(in crate::attempt) fn gate_due(&self) -> Option<Instant> {
        let (sharing, helm) = (&self.sharing, &self.sharing.helm);
        let wait = match helm.question {
            Some(_) => (self.start.slot.is_some() && !helm.paused).then_some(RUNS_PATIENCE),
            None => (!helm.paused || sharing.may_step).then_some(sharing.pace),
        };
        Some(sharing.shown_at? + wait?)
    }

    /// Does all that can be done for the agent by now.
    pub(in crate::attempt) async fn tend_gate(&mut self) -> Flow {
        while !self.sharing.person_holds() && !self.sharing.waiting.is_empty() {
            if let Some(handback) = self.sharing.handback.take() {
                self.deliver(handback).await;
            } else if self.sharing.shown_at.is_none() {
                self.show_first().await?;
            } else if self.gate_due().is_some_and(|due| due <= Instant::now()) {
                self.carry_out_first().await?;
            } else {
                break;
            }
        }
        self.publish_helm();
        Ok(())
    }

    pub(in crate::attempt) fn close_gate(&mut self) -> Farewell {
        let _unheard = self.refuse_waiting();
        let (mut calls, (output_tokens, cost)) = (self.ledger.take(), self.sharing.unspent);
        // An outside agent reports only sums, and has no further step to count them with.
        if calls.is_empty() && (output_tokens.is_some() || cost.is_some()) {
            let purpose = "turns that became no step".into();
            calls.push(ModelCall { purpose, output_tokens, cost, ..ModelCall::default() });
        }
        self.ledger.leave(calls);
        Farewell {
            observation: self.last.clone(),
            last_word: self.sharing.last_word.take(),
            _unheard,
        }
    }

    pub(in crate::attempt) fn publish_helm(&mut self) {
        let sharing = &mut self.sharing;
        let helm = &mut sharing.helm;
        let is_showing = sharing.is_watched && sharing.shown_at.is_some();
        let stands = helm.paused || helm.person_holds || is_showing;
        if std::mem::replace(&mut helm.clock_stands, stands) != stands {
            self.clock.set_break(stands, Instant::now());
        }
        if sharing.published.send_replace(helm.clone()) != *helm && sharing.is_watched {
            self.progress.send_modify(|_| {});
        }
    }

    pub(super) async fn unshow(&mut self) {
        (self.sharing.shown_at, self.sharing.may_step) = (None, false);
        self.sharing.helm.question = None;
        if self.sharing.is_watched {
            self.session.end_preview().await;
        }
    }

    async fn show_first(&mut self) -> Flow {
        let Some(mut first) = self.sharing.waiting.pop_front() else { return Ok(()) };
        if let Wish::Help(_, turn) = &mut first.wish
            && self.sharing.vain_questions >= MOST_VAIN_QUESTIONS
        {
            let problem = "nobody has helped; take an action before you ask again";
            let account = Account { unusable: Some(problem.into()), ..Account::default() };
            first.wish = Wish::Step(std::mem::take(turn), account);
        }
        let mut question = None;
        self.sharing.shown_at = Some(Instant::now());
        self.sharing.helm.next = match &first.wish {
            Wish::Help(asked, _) => {
                question =
                    Some(self.scrubbed(asked).chars().take(MAX_QUESTION_CHARS).collect::<String>());
                None
            }
            _ if !self.sharing.is_watched => None,
            Wish::Step(turn, account) => Some(self.preview(turn, account).await),
            Wish::End(_, why) => {
                Some(NextAction { reasoning: Some(self.scrubbed(why)), ..NextAction::default() })
            }
        };
        self.sharing.waiting.push_front(first);
        let Some(question) = question else { return Ok(()) };
        self.sharing.vain_questions += 1;
        self.note_handoff(HandoffKind::AskedForHelp, Some(question.clone())).await?;
        match self.sharing.is_watched && !self.sharing.person_is_away {
            true => self.sharing.helm.question = Some(question),
            false => self.sharing.handback = Some(Handback::default()),
        }
        Ok(())
    }

    async fn preview(&mut self, turn: &Turn, account: &Account) -> NextAction {
        let parsed = parse_action(&turn.action, &self.task).ok();
        let (mut shown, mut target) = (turn.action.clone(), None);
        if let Some(action) = parsed.filter(|_| account.unusable.is_none()) {
            target = self.session.preview(&action).await;
            let (secret, masked) = (target.as_ref().map(|it| it.secret), Secrets::mask(&action));
            if secret == Some(true) {
                self.secrets.learn(&action);
            }
            if secret != Some(false) && masked != action {
                shown = masked.to_string();
            }
        }
        NextAction {
            action: Some(self.scrubbed(&shown)),
            target: target.map(|target| target.to_string()),
            reasoning: turn.reasoning.as_deref().map(|text| self.scrubbed(text)),
        }
    }

    async fn carry_out_first(&mut self) -> Flow {
        if self.sharing.helm.question.is_some() {
            (self.sharing.person_is_away, self.sharing.handback) =
                (true, Some(Handback::default()));
            return Ok(());
        }
        self.unshow().await;
        self.publish_helm();
        let Some(Proposal { wish, reply }) = self.sharing.waiting.pop_front() else {
            return Ok(());
        };
        let (error, flow) = match wish {
            Wish::Step(mut turn, account) => {
                (turn.tokens, turn.cost) =
                    add_spending(std::mem::take(&mut self.sharing.unspent), &turn);
                self.take_turn(turn, account).await
            }
            Wish::End(ending, why) => (None, Err(Close::new(ending, Some(why)))),
            Wish::Help(..) => (None, Ok(())),
        };
        (self.sharing.helm.next, self.sharing.vain_questions) = (None, 0);
        if flow.is_ok() {
            let step = StepReply { observation: self.last.clone(), error, outcome: None };
            let _ = reply.send(Ok(Heard { reply: step, handback: None }));
        } else {
            self.sharing.last_word = Some((reply, error));
        }
        flow
    }

    /// All that waits was chosen without knowing this, so none of it is carried out.
    async fn deliver(&mut self, handback: Handback) {
        self.unshow().await;
        let unheard = self.refuse_waiting();
        // A page that has broken is found out by the next step.
        if let Ok(seen) = self.look(None).await {
            self.last = Arc::new(seen);
        }
        if !handback.steps.is_empty() || handback.note.is_some() {
            self.sharing.vain_questions = 0;
            self.referee.start_afresh(&self.last);
        }
        for Proposal { wish, reply } in unheard {
            let overruled = !matches!(wish, Wish::Help(..));
            let step = StepReply { observation: self.last.clone(), error: None, outcome: None };
            let handback = Some(Handback { overruled, ..handback.clone() });
            let _ = reply.send(Ok(Heard { reply: step, handback }));
        }
    }

    /// What the agent spent on these is still its cost.
    fn refuse_waiting(&mut self) -> Vec<Proposal> {
        let mut refused = Vec::from(std::mem::take(&mut self.sharing.waiting));
        for Proposal { wish, .. } in &mut refused {
            if let Wish::Step(_, account) = wish {
                self.ledger.leave(std::mem::take(&mut account.calls));
            }
            let (Wish::Step(turn, _) | Wish::Help(_, turn)) = wish else { continue };
            self.sharing.unspent = add_spending(self.sharing.unspent, turn);
            // The calls may spell out a password that this action was to type.
            if let Ok(action) = parse_action(&turn.action, &self.task)
                && self.session.target_of(&action).is_some_and(|target| target.secret)
            {
                self.secrets.learn(&action);
            }
        }
        refused
    }

    fn scrubbed(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.secrets.scrub(&mut text);
        text
    }
}

fn add_spending((tokens, cost): Spending, turn: &Turn) -> Spending {
    (
        tokens.into_iter().chain(turn.tokens).reduce(u64::saturating_add),
        cost.into_iter().chain(turn.cost).reduce(|one, other| one + other),
    )
}
