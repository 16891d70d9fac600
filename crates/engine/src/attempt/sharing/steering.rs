//! What the person who watches does with the controls. Each change of hands is on disk before it
//! is acknowledged.

use std::time::Instant;

use tiltyard_model::{Handback, HandoffKind};

use super::Steering;
use crate::{
    EngineError,
    attempt::life::{Flow, Life},
};

impl Life {
    /// Gives the reason if it does not fit. Asking for the state that holds already is no error.
    pub(in crate::attempt) async fn steer(&mut self, steering: Steering) -> Flow<Option<String>> {
        let helm = &self.sharing.helm;
        let (person_holds, is_asked) = (helm.person_holds, helm.question.is_some());
        let refuse = |why: &str| Ok(Some(why.to_owned()));
        self.sharing.person_is_away = false;
        match steering {
            _ if !self.sharing.is_watched => {
                return refuse("this is not a watched agent's attempt");
            }
            Steering::TakeOver if person_holds => {}
            Steering::HandBack(note) if person_holds => self.hand_back(note).await?,
            _ if person_holds => return refuse("you have control; hand it back first"),
            Steering::HandBack(_) => return refuse("the agent has control already"),
            Steering::TakeOver => return self.take_over().await,
            Steering::Pause => self.set_paused(true).await?,
            Steering::Resume => self.set_paused(false).await?,
            Steering::Step if is_asked => {
                return refuse("the agent waits for an answer; give one, or decline");
            }
            Steering::Step => {
                self.set_paused(true).await?;
                self.sharing.may_step = true;
                // The person has seen it already.
                let seen_since = Instant::now().checked_sub(self.sharing.pace);
                self.sharing.shown_at = self.sharing.shown_at.map(|at| seen_since.unwrap_or(at));
            }
            Steering::Answer(_) | Steering::Decline if !is_asked => {
                return refuse("the agent is not asking anything now");
            }
            Steering::Answer(note) => self.pass_on_note(Some(note)).await?,
            Steering::Decline => self.sharing.handback = Some(Handback::default()),
        }
        Ok(None)
    }

    async fn set_paused(&mut self, paused: bool) -> Flow {
        if self.sharing.helm.paused != paused {
            let kind = if paused { HandoffKind::Paused } else { HandoffKind::Resumed };
            self.note_handoff(kind, None).await?;
        }
        (self.sharing.helm.paused, self.sharing.may_step) = (paused, false);
        Ok(())
    }

    async fn take_over(&mut self) -> Flow<Option<String>> {
        if let Err(error) = self.session.lend_to_person().await {
            return Ok(Some(format!("the page could not be handed over: {error}")));
        }
        self.unshow().await;
        let helm = &mut self.sharing.helm;
        (helm.person_holds, helm.paused, helm.next) = (true, false, None);
        self.sharing.handback.get_or_insert_default();
        self.note_handoff(HandoffKind::TookOver, None).await?;
        Ok(None)
    }

    async fn hand_back(&mut self, note: Option<String>) -> Flow {
        let taken = self.session.take_back().await;
        self.catch_up_with_person().await?;
        taken.map_err(EngineError::from)?;
        self.glimpse = Default::default();
        self.live.set_answer("");
        self.sharing.helm.person_holds = false;
        self.pass_on_note(note).await
    }

    /// A password in the note is for the agent, and is masked only where it is stored.
    async fn pass_on_note(&mut self, note: Option<String>) -> Flow {
        self.note_handoff(HandoffKind::HandedBack, note.clone()).await?;
        let handback = self.sharing.handback.get_or_insert_default();
        // A slow agent may not have heard of the last take-over yet.
        let notes = handback.note.take().into_iter().chain(note);
        handback.note = notes.reduce(|earlier, later| format!("{earlier}\n{later}"));
        Ok(())
    }

    pub(in crate::attempt) async fn note_handoff(
        &mut self,
        kind: HandoffKind,
        text: Option<String>,
    ) -> Result<(), EngineError> {
        self.record_handoff(kind, text).await?;
        self.sharing.helm.assisted |= kind != HandoffKind::AskedForHelp;
        Ok(())
    }
}
