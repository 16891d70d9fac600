//! Logs in to a task's sites on the side, before the actor's clock starts and again on expiry.

mod form;
mod keeper;

use std::sync::Arc;

use tiltyard_browser::Browser;
use tiltyard_host::{Access, HostError, Lease};
use tiltyard_model::{Cookie, Login, Viewport};

pub(crate) use self::{form::SignIn, keeper::Keeper};
use crate::{EngineError, side::Device};

/// A new login session on each site.
#[derive(Default)]
pub(crate) struct LoggedIn {
    pub cookies: Vec<Cookie>,
    /// Those that can expire. A built-in site's cannot.
    pub forms: Vec<SignIn>,
}

/// Logs in to each account of the site's pack, and gives the cause where that fails.
pub async fn prove_logins(
    browser: Arc<dyn Browser>,
    lease: &Lease,
    site: &str,
) -> Vec<(String, Result<(), String>)> {
    let device = Device { browser, viewport: Viewport::default(), geolocation: None };
    let pack = lease.pack(site).filter(|pack| pack.login.is_some());
    let mut proofs = Vec::new();
    for account in pack.iter().flat_map(|pack| &pack.accounts) {
        let login = Login { site: site.to_owned(), account: Some(account.name.clone()) };
        proofs.push((account.name.clone(), prove(lease, &device, login).await));
    }
    proofs
}

async fn prove(lease: &Lease, device: &Device, login: Login) -> Result<(), String> {
    let cause = |error| match error {
        EngineError::Login { cause, .. } => cause,
        EngineError::Host(HostError::Login { problem, .. }) => problem,
        other => other.to_string(),
    };
    for signed_in in log_in(lease, device, &[login]).await.map_err(cause)?.forms {
        let stranger = device.open(lease, Vec::new()).await.map_err(cause)?;
        let holds = signed_in.holds(&stranger).await;
        stranger.close().await;
        if holds == Ok(true) {
            return Err(format!(
                "{} confirms the login even to a visitor who has none. Give `confirm` a page or a \
                 text that only the account sees",
                signed_in.login.form.confirm_url
            ));
        }
    }
    Ok(())
}

pub(crate) async fn log_in(
    lease: &Lease,
    device: &Device,
    logins: &[Login],
) -> Result<LoggedIn, EngineError> {
    let mut all = LoggedIn::default();
    for login in logins {
        if let Some(found) = lease.pack_login(login)? {
            let page = device.open(lease, Vec::new()).await?;
            let signed_in = SignIn::first(&page, &login.site, found).await;
            page.close().await;
            let (form, cookies) = signed_in
                .map_err(|cause| EngineError::Login { site: login.site.clone(), cause })?;
            all.cookies.extend(cookies);
            all.forms.push(form);
        } else if let Access::Cookies(cookies) = lease.log_in(login)? {
            all.cookies.extend(cookies);
        }
    }
    Ok(all)
}
