//! Recording a site's login by doing it, trying it afresh, and writing it into the pack.

use std::sync::Arc;

use tiltyard_browser::{Action, Browser, Session, SessionSpec, complete_address, driver::Presence};
use tiltyard_container::secrets;
use tiltyard_host::Gateway;
use tiltyard_model::{Observe, PASSWORD_MASK, Viewport};
use tiltyard_pack::{Account, Pack, Password};
use tiltyard_scaffold::{Confirmation, RecordedLogin, Visit};
use tokio::sync::{mpsc, oneshot};

use super::{LoginFinish, LoginOutcome, LoginRecording, recording::Recording};
use crate::{App, AppError, views::Browse};

/// Sites lock an account after a few failures, so not every candidate is tried.
const MOST_TRIES: usize = 3;
const NAMELESS_ACCOUNT: &str = "user";

impl App {
    /// Shows the site, with no login, in the window. An earlier recording is dropped.
    pub async fn begin_login_recording(
        self: &Arc<Self>,
        name: &str,
    ) -> Result<LoginRecording, AppError> {
        let pack = self.containers.shelf.packs().get(name)?.clone();
        let browser = self.browser(Presence::Person).await?;
        self.end_login_recording().await;
        let (app, (mut tell, told)) = (self.clone(), oneshot::channel());
        tokio::spawn(async move {
            let opening =
                async { Ok((app.stage.claim()?, app.open_recording(pack, browser).await?)) };
            let opened =
                tokio::select! { opened = opening => opened, () = tell.closed() => return };
            let (claim, (recording, asks)) = match opened {
                Ok(opened) => opened,
                Err(error) => return drop(tell.send(Err(error))),
            };
            *app.authoring.login.lock() = Some(recording.clone());
            if tell.send(Ok(recording.view())).is_err() {
                recording.stop.cancel();
            }
            tokio::select! {
                () = recording.follow(asks, &app.containers.changed) => {}
                () = recording.stop.cancelled() => {}
                () = app.closing.cancelled() => {}
            }
            app.authoring.login.lock().take();
            recording.session.close().await;
            recording.site.lease.release().await;
            drop(claim);
            recording.ended.cancel();
            app.containers.changed.send_replace(());
        });
        told.await.map_err(|_| AppError::Failed("the recording ended before it began".into()))?
    }

    pub fn login_recording(&self) -> Option<LoginRecording> {
        self.recording().ok().map(|recording| recording.view())
    }

    pub async fn end_login_recording(&self) {
        if let Ok(recording) = self.recording() {
            recording.stop.cancel();
            recording.ended.cancelled().await;
        }
    }

    /// Gives the reason if the command did not work.
    pub async fn browse_login(&self, command: Browse) -> Result<Option<String>, AppError> {
        let recording = self.recording()?;
        let action = match command {
            Browse::Goto { address } => {
                let whole = complete_address(address.trim(), &recording.site.address);
                Action::Goto(whole.unwrap_or(address))
            }
            Browse::Back => Action::GoBack,
            Browse::Reload => Action::Reload,
            _ => {
                return Err(AppError::Input(
                    "a recording only goes to an address, back, or reloads".into(),
                ));
            }
        };
        Ok(recording.session.act(&action).await?.error.map(|error| error.to_string()))
    }

    /// The person says that they are in. The recording goes on unless the login is saved.
    pub async fn finish_login(&self, how: &LoginFinish) -> Result<LoginOutcome, AppError> {
        let recording = self.recording()?;
        recording.catch_up().await;
        let login = recording.seen.lock().record.login(&recording.site.address);
        let login = login.map_err(AppError::Input)?;
        let hide = |text: String| text.replace(&login.password, PASSWORD_MASK);
        let outcome = Box::pin(self.write_login(&recording, &login, how)).await;
        outcome.map(|it| LoginOutcome { problem: it.problem.map(hide), ..it }).map_err(|error| {
            match error {
                AppError::Unavailable(text) => AppError::Unavailable(hide(text)),
                other => other,
            }
        })
    }

    async fn write_login(
        &self,
        recording: &Recording,
        login: &RecordedLogin,
        how: &LoginFinish,
    ) -> Result<LoginOutcome, AppError> {
        let mut file = self.pack_file(&recording.pack.name, how.extend)?;
        let pack = file.pack()?;
        if format!("{:?}", pack.login) != format!("{:?}", recording.pack.login) {
            let problem = "the pack's `[login]` was edited meanwhile; start again to replace it";
            return Err(AppError::Conflict(problem.into()));
        }
        let account = login.account.clone().unwrap_or_else(|| NAMELESS_ACCOUNT.into());
        let variable = variable_for(&pack, &account);
        file.text.set_account(&pack, &account, &variable);

        let confirmations = self.confirmations(recording, login).await?;
        let mut ways = vec![(&login.steps, &confirmations[0])];
        ways.extend(confirmations.get(1).map(|other| (&login.steps, other)));
        ways.extend((login.steps_by_css != login.steps).then(|| (&login.steps_by_css, ways[0].1)));
        let (mut chosen, mut problem) = (None, None);
        for (steps, confirmation) in ways.into_iter().take(MOST_TRIES) {
            let mut file = file.clone();
            file.text.set_login(&login.page, steps, confirmation);
            let password = Password::Written(login.password.clone());
            let accounts = vec![Account { name: account.clone(), password }];
            let failure = self.try_login(Pack { accounts, ..file.pack()? }).await?;
            if failure.is_none() || chosen.is_none() {
                (chosen, problem) = (Some(file), failure);
            }
            if problem.is_none() {
                break;
            }
        }
        let (file, mut path) = (chosen.unwrap_or(file), None);
        if problem.is_none() || how.despite_failure {
            file.save()?;
            secrets::remember(&variable, &login.password);
            path = Some(file.path.display().to_string());
            self.end_login_recording().await;
            self.follow_packs().await;
            self.sites_changed();
        }
        Ok(LoginOutcome { account, variable, path, problem, toml: file.text.login() })
    }

    /// Never empty. They come from what the person sees and a stranger does not.
    async fn confirmations(
        &self,
        recording: &Recording,
        login: &RecordedLogin,
    ) -> Result<Vec<Confirmation>, AppError> {
        recording.session.settle().await?;
        let loading = || AppError::Conflict("the page is still loading; try again".into());
        let page = recording.look().await.ok_or_else(loading)?;
        let gateway = recording.site.lease.gateway().await?;
        let spec = spec(&gateway, recording.viewport, Presence::Offscreen);
        let browser = self.browser(Presence::Person).await?;
        let stranger = Session::open(&*browser, spec, &[page.confirming_url(login)]).await?;
        let seen = stranger.observe(Observe { html: true, ..Observe::default() }).await;
        stranger.close().await;
        let seen = seen?;
        let visit = Visit { url: seen.url, html: seen.html.unwrap_or_default() };
        let found = Confirmation::candidates(&page, &visit, login, &recording.site.address);
        Some(found).filter(|found| !found.is_empty()).ok_or_else(|| {
            let problem = "This page looks the same to a visitor who is not logged in. Log in, \
                           and open a page that only the account sees, such as its profile.";
            AppError::Input(problem.into())
        })
    }

    /// On a clean copy, as an attempt would. It gives the cause if the login fails.
    async fn try_login(&self, pack: Pack) -> Result<Option<String>, AppError> {
        let (pack, browser) = (Arc::new(pack), self.browser(Presence::Person).await?);
        let site = self.site_in_use(&pack).await?;
        let tried = tiltyard_engine::prove_logins(browser, &site.lease, &pack.site).await;
        Ok(tried.into_iter().find_map(|(_, login)| login.err()))
    }

    async fn open_recording(
        &self,
        pack: Arc<Pack>,
        browser: Arc<dyn Browser>,
    ) -> Result<(Arc<Recording>, mpsc::Receiver<oneshot::Sender<()>>), AppError> {
        let site = self.site_in_use(&pack).await?;
        let (gateway, viewport) = (site.lease.gateway().await?, self.viewport());
        let spec = spec(&gateway, viewport, Presence::Person);
        let session = Session::open(&*browser, spec, std::slice::from_ref(&site.address)).await?;
        let ((asks, inbox), (seen, stop, ended)) = (mpsc::channel(4), Default::default());
        let recording =
            Recording { pack, site, gateway, session, viewport, seen, asks, stop, ended };
        Ok((Arc::new(recording), inbox))
    }

    fn recording(&self) -> Result<Arc<Recording>, AppError> {
        let recording = self.authoring.login.lock().clone();
        recording.ok_or_else(|| AppError::NotFound("no login is being recorded".into()))
    }
}

fn spec(gateway: &Gateway, viewport: Viewport, presence: Presence) -> SessionSpec {
    SessionSpec {
        proxy: gateway.address(),
        traffic: gateway.traffic(),
        allows: gateway.allows(),
        viewport,
        cookies: Vec::new(),
        geolocation: None,
        presence,
        uploads: None,
    }
}

/// The one that the account has, or else a new one that no other account has.
fn variable_for(pack: &Pack, account: &str) -> String {
    let taken = pack.accounts.iter().filter_map(|one| match &one.password {
        Password::Variable(variable) => Some((one.name.as_str(), variable)),
        Password::Written(_) => None,
    });
    let taken = Vec::from_iter(taken);
    if let Some((_, own)) = taken.iter().find(|(name, _)| *name == account) {
        return own.to_string();
    }
    let whole = format!("{} {}", pack.name, account.split('@').next().unwrap_or_default());
    let words = whole.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem = Vec::from_iter(words).join("_").to_uppercase();
    let lead = if stem.starts_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
    let numbered = (1..).map(|number| match number {
        1 => format!("{lead}{stem}_PASSWORD"),
        _ => format!("{lead}{stem}_PASSWORD_{number}"),
    });
    numbered.into_iter().find(|name| taken.iter().all(|(_, it)| *it != name)).unwrap_or_default()
}
