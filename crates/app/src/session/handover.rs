//! The window passes from the operator to a participant, and back.

use std::{collections::BTreeSet, sync::Arc};

use tiltyard_browser::driver::Presence;
use tiltyard_engine::now_ms;
use tiltyard_store::sessions::{Enrolment, Trial};
use tiltyard_study::{Code, Role};
use tokio::sync::OnceCell;

use super::{
    Handover, HandoverForm, Kiosk, KioskUnlock, OpenCode, itinerary::stops_ahead, lock::Lock,
    no_session,
};
use crate::{App, AppError, Catalog, studies::Study, threads::blocking};

impl App {
    pub async fn handover_form(&self, study: &str) -> Result<HandoverForm, AppError> {
        let study = self.study(study).await?;
        let codes = self.open_codes(&study).await?;
        let Study { id, name, frozen_at_ms, protocol, .. } = study;
        let templates: BTreeSet<_> = protocol.tasks.into_iter().map(|task| task.template).collect();
        Ok(HandoverForm {
            study: id,
            name,
            frozen: frozen_at_ms.is_some(),
            scripted: self.is_scripted(),
            templates: templates.into_iter().collect(),
            codes,
        })
    }

    /// Locks the window for the participant with this code, who begins or goes on. Whatever would
    /// stop their session is said now, while the operator is there to read it.
    pub async fn hand_over(&self, handover: Handover) -> Result<(), AppError> {
        self.browser(Presence::Person).await?;
        self.require_no_study_job()?;
        let mut slot = self.session.kiosk.lock().await;
        let _stage = self.stage.claim()?;
        let study = self.study(&handover.study).await?;
        let (participant, mut who) = self.admit(&study, &handover.code).await?;
        let (id, passphrase) = (study.id.clone(), handover.passphrase.clone());
        let mut lock = blocking(move || Lock::new(id, &passphrase)).await??;

        let catalog = self.study_catalog(&study).await?;
        self.store.recover().await?;
        let trials = match &participant {
            Some(id) => self.store.trials_of(id).await?,
            None => Vec::new(),
        };
        who.known_templates = self.known_templates(&catalog, &who, &handover, &trials).await?;
        let ahead = stops_ahead(&study.protocol, &who, &trials);
        if trials.is_empty() && ahead.iter().all(|stop| stop.practice) {
            let problem = "this participant knows every template that they could be measured on";
            return Err(AppError::Input(problem.into()));
        }
        for stop in &ahead {
            self.require_sites(&catalog, catalog.task(&stop.task)?).await?;
        }

        if let Some(id) = &participant {
            self.store.readmit(id, &who.known_templates, who.scripted).await?;
        }
        let invited = participant.is_none().then_some((who, study.hash));
        lock.participant = participant;
        lock.write(&self.options.data)?;
        let catalog = Arc::new(OnceCell::from(catalog));
        *slot = Some(Kiosk { invited, just_arrived: true, catalog, ..Kiosk::new(lock) });
        self.stage.set_reserved(true);
        Ok(())
    }

    /// A task that is running is interrupted. The session can be resumed by its code.
    pub async fn unlock_kiosk(&self, unlock: KioskUnlock) -> Result<(), AppError> {
        let mut slot = self.session.kiosk.lock().await;
        let lock = &mut slot.as_mut().ok_or_else(no_session)?.lock;
        lock.count_guess(now_ms())?;
        // A full disk must not shut the operator out. The count then lasts until a restart.
        if let Err(error) = lock.write(&self.options.data) {
            tracing::warn!(%error, "a guess at the passphrase was not counted on disk");
        }
        let tried = lock.clone();
        if !blocking(move || tried.opens_with(&unlock.passphrase)).await? {
            return Err(AppError::Input("That is not the passphrase.".into()));
        }
        if let Some(attempt) = self.stage.running()
            && let Err(error) = attempt.interrupt("The operator ended the session.").await
        {
            tracing::error!(%error, "an attempt was not saved");
        }
        Lock::remove(&self.options.data)?;
        *slot = None;
        self.stage.set_reserved(false);
        Ok(())
    }

    async fn open_codes(&self, study: &Study) -> Result<Vec<OpenCode>, AppError> {
        let begun = self.store.participants_of(&study.id).await?;
        let withdrawn = self.store.withdrawn_seats(&study.id).await?;
        let open = |Code { code, role, seat, .. }| {
            let session = begun.iter().find(|it| it.enrolment.code == code);
            let is_over = match session {
                Some(session) => session.finished,
                None => role != Role::Pilot && withdrawn.contains(&seat),
            };
            (!is_over).then_some(OpenCode { code, role, begun: session.is_some() })
        };
        Ok(study.codes().into_iter().filter_map(open).collect())
    }

    /// Also gives their id, if they have begun already.
    async fn admit(
        &self,
        study: &Study,
        typed: &str,
    ) -> Result<(Option<String>, Enrolment), AppError> {
        let code = study.code(typed).ok_or_else(|| {
            let (typed, name) = (typed.trim(), &study.name);
            AppError::Input(format!("`{typed}` is not a code of `{name}`; its page lists them"))
        })?;
        let refuse = |why: &str| Err(AppError::Conflict(format!("`{}` {why}", code.code)));
        let (pilot, scripted) = (code.role == Role::Pilot, self.is_scripted());
        let withdrawn = self.store.withdrawn_seats(&study.id).await?;
        let begun = self.store.participants_of(&study.id).await?;
        match begun.into_iter().find(|it| it.enrolment.code == code.code) {
            Some(known) if known.finished => refuse("has finished this study; use another code"),
            Some(known) => Ok((Some(known.id), Enrolment { scripted, ..known.enrolment })),
            None if !pilot && withdrawn.contains(&code.seat) => {
                refuse("was withdrawn; give the next person its spare, whose code begins with S")
            }
            None => {
                let (study, seat, code) = (study.id.clone(), code.seat, code.code.clone());
                let known_templates = Vec::new();
                Ok((None, Enrolment { study, code, seat, pilot, scripted, known_templates }))
            }
        }
    }

    /// What they met in this session is left out, or their assignment would shift as they go.
    async fn known_templates(
        &self,
        catalog: &Catalog,
        who: &Enrolment,
        handover: &Handover,
        trials: &[Trial],
    ) -> Result<Vec<String>, AppError> {
        let mut known = BTreeSet::from_iter(who.known_templates.iter().cloned());
        for template in &handover.known_templates {
            if catalog.whole_suite.iter().all(|task| task.template != *template) {
                return Err(AppError::Input(format!("the suite has no template `{template}`")));
            }
            known.insert(template.clone());
        }
        known.extend(self.store.templates_attempted_by(&who.code).await?);
        for name in &handover.earlier_names {
            let attempted = self.store.templates_attempted_by(name.trim()).await?;
            if attempted.is_empty() {
                return Err(AppError::Input(format!(
                    "nobody has made an attempt as `{name}` in this data folder; tick the \
                     templates that they know instead"
                )));
            }
            known.extend(attempted);
        }
        let is_new = |template: &String| !who.known_templates.contains(template);
        known.retain(|it| !is_new(it) || trials.iter().all(|trial| trial.template != *it));
        Ok(known.into_iter().collect())
    }
}
