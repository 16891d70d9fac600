//! One attempt's hold on its sites.

use serde_json::Map;
use tiltyard_model::{Login, QueryError, RowChange, Rows, SiteVersion, WorldQuery};

use crate::{Access, Gateway, HostError, LoginForm, WorldCopy, site::Site};

pub struct Lease {
    pub(crate) sites: Vec<Site>,
    /// It may be visited, but the task does not depend on it.
    pub(crate) homepage: Option<Site>,
    /// With its version. Present if any of the sites is built in.
    pub(crate) world: Option<(WorldCopy, String)>,
}

impl Lease {
    /// Each call starts another gateway, with its own log, on the same state.
    pub async fn gateway(&self) -> Result<Gateway, HostError> {
        let routes = self.sites.iter().map(|site| site.route.clone()).collect();
        let homepage = self.homepage.as_ref().map(|site| site.route.clone());
        Gateway::start_leased(routes, self.world().cloned(), homepage).await
    }

    /// On a built-in site, each call opens a new session.
    pub fn log_in(&self, login: &Login) -> Result<Access, HostError> {
        let refuse = |problem| HostError::Login { site: login.site.clone(), problem };
        let site = self.site(&login.site);
        let site = site.ok_or_else(|| refuse("it is not one of the task's sites".to_owned()))?;
        let account = login.account.as_deref();
        if let Some((builtin, world)) = site.builtin.as_ref().zip(self.world()) {
            let cookies = builtin.log_in(&world.db().lock(), account);
            return cookies.map(Access::Cookies).map_err(|error| refuse(error.to_string()));
        }
        let form = LoginForm::of_webarena(&site.name, &site.address);
        match account {
            Some(name) if account != form.as_ref().and_then(LoginForm::account) => {
                Err(refuse(format!("the password of the account `{name}` is not known")))
            }
            _ => Ok(form.map_or(Access::None, Access::Form)),
        }
    }

    /// The site's base URL, with no trailing slash.
    pub fn address(&self, site: &str) -> Option<String> {
        self.site(site).map(|site| site.address.clone())
    }

    pub fn versions(&self) -> Vec<SiteVersion> {
        let version = |site: &Site| {
            let own_world = self.world.as_ref().filter(|_| site.builtin.is_some());
            SiteVersion {
                name: site.name.clone(),
                version: own_world.map_or(&site.address, |(_, version)| version).clone(),
                shared_state: own_world.is_none(),
            }
        };
        self.sites.iter().map(version).collect()
    }

    /// Blocks for as long as the query runs, which is limited to a few seconds.
    pub fn query(&self, site: &str, sql: &str) -> Result<Rows, QueryError> {
        let problem = match (self.site(site), self.world()) {
            (Some(Site { builtin: Some(_), .. }), Some(world)) => {
                return world.query(sql, &Map::new());
            }
            (Some(_), _) => "it is attached, so check one of its pages instead",
            (None, _) => "it is not one of the task's sites",
        };
        Err(QueryError(format!("the data of `{site}` cannot be queried: {problem}")))
    }

    /// The built-in sites' rows that changed since the last call.
    pub fn take_changes(&self) -> Result<Vec<RowChange>, HostError> {
        self.world().map_or(Ok(Vec::new()), WorldCopy::take_changes)
    }

    fn site(&self, name: &str) -> Option<&Site> {
        self.sites.iter().chain(&self.homepage).find(|site| site.name == name)
    }

    fn world(&self) -> Option<&WorldCopy> {
        self.world.as_ref().map(|(copy, _)| copy)
    }
}
