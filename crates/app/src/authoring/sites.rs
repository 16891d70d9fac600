//! The user's own applications: drafting their packs, recording their logins, and the hosts and
//! secrets that they need.

mod alone;
mod consents;
mod drafting;
mod hosts;
mod login;
mod pack_file;
mod recording;
mod saving;
mod views;

use tiltyard_container::secrets;
pub use tiltyard_host::reserve_port;
use tiltyard_pack::{Pack, Password};

pub use self::views::*;
pub(crate) use self::{alone::Alone, consents::consent, recording::RecordingSlot};
use crate::{App, AppError};

const LONGEST_SECRET_BYTES: usize = 64 << 10;

impl App {
    /// For each pack that can be read.
    pub fn site_setups(&self) -> Result<Vec<SiteSetup>, AppError> {
        let consents = consents::Consents::read(&self.options.data)?;
        let packs = self.containers.shelf.packs();
        Ok(packs.packs.iter().map(|pack| self.setup_of(pack, &consents)).collect())
    }

    pub fn site_setup(&self, name: &str) -> Result<SiteSetup, AppError> {
        let consents = consents::Consents::read(&self.options.data)?;
        Ok(self.setup_of(self.containers.shelf.packs().get(name)?, &consents))
    }

    /// Sets one of the pack's variables until Tiltyard ends. It is stored nowhere.
    pub async fn set_site_secret(
        &self,
        name: &str,
        secret: &SiteSecret,
    ) -> Result<SiteSetup, AppError> {
        let SiteSecret { variable, value } = secret;
        if !variables(self.containers.shelf.packs().get(name)?).contains(variable) {
            return Err(AppError::Input(format!("the pack `{name}` does not read `{variable}`")));
        }
        if value.is_empty() || value.contains('\0') || value.len() > LONGEST_SECRET_BYTES {
            return Err(AppError::Input("a value has 1 to 65,536 bytes, and no NUL".into()));
        }
        secrets::remember(variable, value);
        // Its idle copies were started with the old value.
        self.containers.pools.drain(name).await;
        self.sites_changed();
        self.site_setup(name)
    }

    fn setup_of(&self, pack: &Pack, consents: &consents::Consents) -> SiteSetup {
        let settings = self.settings.lock();
        SiteSetup {
            name: pack.name.clone(),
            site: pack.site.clone(),
            title: pack.title.clone(),
            address: settings.sites.get(&pack.site).unwrap_or(&pack.address).clone(),
            path: pack.path.as_ref().map(|path| path.display().to_string()),
            runs_by_itself: pack.is_attached(),
            has_reset: settings.resets.contains_key(&pack.site),
            has_login: pack.login.is_some(),
            variables: variables(pack).into_iter().map(SiteVariable::named).collect(),
            hosts: hosts::of(pack, consents),
        }
    }

    fn sites_changed(&self) {
        self.containers.changed.send_replace(());
        self.authoring.tell();
    }
}

fn variables(pack: &Pack) -> Vec<String> {
    let mut names = Vec::from_iter(pack.secrets().into_iter().map(str::to_owned));
    for account in &pack.accounts {
        if let Password::Variable(name) = &account.password
            && !names.contains(name)
        {
            names.push(name.clone());
        }
    }
    names
}

impl SiteVariable {
    fn named(name: String) -> Self {
        let value = secrets::value(&name);
        let source = match value {
            None => VariableSource::Missing,
            Some(_) if std::env::var(&name).ok() == value => VariableSource::Environment,
            Some(_) => VariableSource::ThisRun,
        };
        Self { name, source }
    }
}
