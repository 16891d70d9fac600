//! What a participant can do. Each command is taken only on the screen that offers it.

use std::{collections::BTreeMap, sync::Arc};

use tiltyard_study::Question;

use super::{
    Kiosk, KioskClosing, KioskCommand as Command, KioskScreen as Screen, KioskView, Standing,
    TrialRating, no_session,
};
use crate::{App, AppError, studies::Study};

const MAX_TEXT_CHARS: usize = 2_000;

impl App {
    /// Gives what the kiosk shows afterwards.
    pub async fn kiosk_command(self: &Arc<Self>, command: Command) -> Result<KioskView, AppError> {
        let mut slot = self.session.kiosk.lock().await;
        let kiosk = slot.as_mut().ok_or_else(no_session)?;
        let study = self.study(&kiosk.lock.study).await?;
        match (self.standing(kiosk, &study).await?, command) {
            (None, Command::Consent) => {
                let (who, hash) = kiosk.invited.as_ref().ok_or_else(not_now)?;
                kiosk.lock.participant = Some(self.store.enrol(who, hash).await?);
                kiosk.invited = None;
                kiosk.lock.write(&self.options.data)?;
            }
            (None, Command::Decline) if kiosk.invited.is_some() => {
                self.close(kiosk, KioskClosing::Declined)?;
            }
            (None, _) => return Err(not_now()),
            (Some(standing), command) => self.obey(kiosk, &study, &standing, command).await?,
        }
        self.present(kiosk).await
    }

    async fn obey(
        &self,
        kiosk: &mut Kiosk,
        study: &Study,
        standing: &Standing,
        command: Command,
    ) -> Result<(), AppError> {
        let participant = &standing.participant.id;
        let running = || standing.running.as_ref().ok_or_else(not_now);
        match (self.screen(kiosk, study, Some(standing)).await?, command) {
            (Screen::Questions { questions }, Command::Background { answers }) => {
                self.store.save_background(participant, checked(&questions, answers)?).await?;
            }
            (Screen::Instructions { .. }, Command::Proceed) => kiosk.just_arrived = false,
            (Screen::Ready { .. }, Command::Start) => {
                self.start_trial(kiosk, study, standing).await?;
            }
            (Screen::Ready { can_skip: true, .. }, Command::Skip) => {
                self.skip_trial(kiosk, study, standing).await?;
            }
            (Screen::Task { .. }, Command::Break) => running()?.set_break(true),
            (Screen::Break, Command::Resume) => running()?.set_break(false),
            (Screen::Task { stage, .. }, Command::Finish { finish }) => {
                self.finish(stage.id, finish).await?;
            }
            (Screen::Task { .. }, Command::Broken { what }) => {
                let what = checked_text(&what)?.map_or(".".into(), |what| format!(": {what}"));
                let cause = format!("The participant said that something is broken{what}");
                running()?.report_fault(cause).await?;
            }
            (Screen::Rating { attempt, .. }, Command::Rate { rating })
                if rating.attempt == attempt =>
            {
                if ![rating.confidence, rating.difficulty].iter().all(|it| (1..=5).contains(it)) {
                    return Err(AppError::Input("a rating is from 1 to 5".into()));
                }
                let comment = checked_text(rating.comment.as_deref().unwrap_or_default())?;
                self.store.rate_trial(TrialRating { comment, ..rating }).await?;
            }
            (Screen::Ready { .. }, Command::Pause) => self.close(kiosk, KioskClosing::Paused)?,
            (_, Command::Withdraw) => {
                if let Some(attempt) = &standing.running {
                    attempt.interrupt("The participant withdrew.").await?;
                }
                self.stage.shown.send_replace(None);
                let closing = match self.withdraw_participant(participant).await?.warnings[..] {
                    [] => KioskClosing::Withdrawn,
                    _ => KioskClosing::WithdrawnWithTraces,
                };
                self.close(kiosk, closing)?;
            }
            _ => return Err(not_now()),
        }
        Ok(())
    }

    /// The window stays locked, and whoever comes to it next cannot go on in this one's name.
    fn close(&self, kiosk: &mut Kiosk, why: KioskClosing) -> Result<(), AppError> {
        (kiosk.invited, kiosk.lock.participant, kiosk.closing) = (None, None, why);
        kiosk.lock.write(&self.options.data)
    }
}

/// Without the questions that were left blank.
fn checked(
    questions: &[Question],
    answers: BTreeMap<String, String>,
) -> Result<BTreeMap<String, String>, AppError> {
    let mut kept = BTreeMap::new();
    for (id, answer) in answers {
        let question = questions.iter().find(|question| question.id == id);
        let Question { choices, .. } =
            question.ok_or_else(|| AppError::Input(format!("there is no question `{id}`")))?;
        if choices.is_empty() || answer.is_empty() {
            kept.extend(checked_text(&answer)?.map(|answer| (id, answer)));
        } else if choices.contains(&answer) {
            kept.insert(id, answer);
        } else {
            return Err(AppError::Input(format!("that is not one of the choices for `{id}`")));
        }
    }
    Ok(kept)
}

/// Absent if it is blank.
fn checked_text(text: &str) -> Result<Option<String>, AppError> {
    if text.chars().count() > MAX_TEXT_CHARS {
        return Err(AppError::Input(format!(
            "a text may have at most {MAX_TEXT_CHARS} characters"
        )));
    }
    Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty()))
}

fn not_now() -> AppError {
    AppError::Conflict("that cannot be done at this point of the session".into())
}
