//! One attempt's hold on its sites.

use std::{collections::BTreeMap, future::pending, sync::Arc};

use futures_util::future::{join_all, select_all};
use parking_lot::Mutex;
use serde_json::{Map, Value};
use tiltyard_container::{Replica, Taken};
use tiltyard_model::{Login, QueryError, RowChange, Rows, SiteVersion, WorldQuery};
use tiltyard_pack::Pack;

use crate::{
    Access, Gateway, HostError, PackLogin, World, WorldCopy,
    compare::Baselines,
    gateway::GatewayHandle,
    hosts::Passages,
    site::{Kind, Site},
    turn::Turn,
};

pub struct Lease {
    pub(crate) sites: Vec<Site>,
    /// Home pages, which may be visited, though the task does not depend on them.
    pub(crate) extras: Vec<Site>,
    pub(crate) passages: Passages,
    /// With its original. Present if any of the sites is built in.
    pub(crate) world: Option<(WorldCopy, Arc<World>)>,
    pub(crate) baselines: Baselines,
    /// Absent once it is released.
    pub(crate) held: Mutex<Option<Held>>,
}

/// What the actor did to the sites.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Use {
    /// The actor sent a write.
    pub wrote: bool,
    /// A request that may change state was still unanswered at the end.
    pub unfinished: bool,
}

/// What other attempts cannot have meanwhile.
#[derive(Default)]
pub(crate) struct Held {
    /// By site.
    pub copies: BTreeMap<String, Taken>,
    turns: Vec<Turn>,
    /// The task is one that changes its sites, which a GET can do too.
    pub is_for_change: bool,
    gateways: Vec<GatewayHandle>,
    usage: Option<Use>,
}

impl Lease {
    /// Each call starts another gateway, with its own log, on the same state.
    pub async fn gateway(&self) -> Result<Gateway, HostError> {
        let routes = self.sites.iter().map(|site| site.route.clone()).collect();
        let extras = self.extras.iter().map(|site| site.route.clone()).collect();
        let (world, passages) = (self.world().cloned(), self.passages.clone());
        let gateway = Gateway::start_leased(routes, world, extras, passages).await?;
        let mut held = self.held.lock();
        held.as_mut().ok_or(HostError::Released)?.gateways.push(gateway.handle());
        Ok(gateway)
    }

    /// On a built-in site, each call opens a new session.
    pub fn log_in(&self, login: &Login) -> Result<Access, HostError> {
        let refuse = |problem| HostError::Login { site: login.site.clone(), problem };
        let site = self.site(&login.site);
        let site = site.ok_or_else(|| refuse("it is not one of the task's sites".to_owned()))?;
        let account = login.account.as_deref();
        if let Some((builtin, world)) = site.as_builtin().zip(self.world()) {
            let cookies = builtin.log_in(&world.db().lock(), account);
            return cookies.map(Access::Cookies).map_err(|error| refuse(error.to_string()));
        }
        match (self.pack_login(login)?, account) {
            (Some(found), _) => Ok(Access::Form(found.form)),
            (None, None) => Ok(Access::None),
            (None, Some(name)) => Err(refuse(format!(
                "the password of the account `{name}` is not known. Write a pack for the site"
            ))),
        }
    }

    /// All of the login, where [`Self::log_in`] gives a form.
    pub fn pack_login(&self, login: &Login) -> Result<Option<PackLogin>, HostError> {
        let Some(site) = self.site(&login.site) else { return Ok(None) };
        let Some(pack) = site.pack() else { return Ok(None) };
        PackLogin::of_pack(pack, &site.address, login.account.as_deref())
            .map_err(|problem| HostError::Login { site: login.site.clone(), problem })
    }

    /// The site's base URL, with no trailing slash.
    pub fn address(&self, site: &str) -> Option<String> {
        self.site(site).map(|site| site.address.clone())
    }

    /// A container site's pack, or the one that says how to log in to an attached site.
    pub fn pack(&self, site: &str) -> Option<&Arc<Pack>> {
        self.site(site)?.pack()
    }

    pub fn versions(&self) -> Vec<SiteVersion> {
        let stateless = "built in".to_owned();
        let of_world = self.world.as_ref().map(|(_, original)| original.version());
        let version = |site: &Site| {
            let (version, shared_state) = match &site.kind {
                Kind::Builtin(_) => (of_world.as_ref(), false),
                Kind::Container { version, .. } => (Some(version), false),
                Kind::Home(_) => (Some(&stateless), false),
                Kind::Attached { reset, .. } => (None, reset.is_none()),
            };
            let version = version.unwrap_or(&site.address).clone();
            SiteVersion { name: site.name.clone(), version, shared_state }
        };
        self.sites.iter().map(version).collect()
    }

    /// Blocks for as long as the query runs, which is limited to a few seconds.
    pub fn query(&self, site: &str, sql: &str) -> Result<Rows, QueryError> {
        match self.world().filter(|_| self.site(site).and_then(Site::as_builtin).is_some()) {
            Some(world) => world.query(sql, &Map::new()),
            None => Err(self.cannot_query(site)),
        }
    }

    /// One statement that reads, in the dialect of the site's own database.
    pub async fn sql(
        &self,
        site: &str,
        sql: &str,
        arguments: &Map<String, Value>,
    ) -> Result<Rows, QueryError> {
        let Some(world) = self.original_world(site).and(self.world()).cloned() else {
            let replica = self.replica(site).ok_or_else(|| self.cannot_query(site))?;
            return replica.sql(sql, arguments).await;
        };
        let (sql, arguments) = (sql.to_owned(), arguments.clone());
        let rows = tokio::task::spawn_blocking(move || world.query(&sql, &arguments)).await;
        rows.map_err(|panic| QueryError(panic.to_string()))?
    }

    /// Runs a state check's query on a container site.
    pub async fn state(
        &self,
        site: &str,
        query: &str,
        arguments: &Map<String, Value>,
    ) -> Result<Rows, QueryError> {
        self.replica(site).ok_or_else(|| self.cannot_query(site))?.query(query, arguments).await
    }

    /// The attempt's copy of a container site, until the lease is released.
    pub fn replica(&self, site: &str) -> Option<Arc<Replica>> {
        Some(self.held.lock().as_ref()?.copies.get(site)?.replica().clone())
    }

    /// The cause and remedy, if a container site's copy has died or fails its probe now.
    pub async fn fault(&self) -> Option<String> {
        let replicas = self.replicas();
        let health = join_all(replicas.iter().map(|replica| replica.health())).await;
        health.into_iter().find_map(Result::err).map(|error| error.to_string())
    }

    /// Resolves, with the cause, when a container of one of the sites stops.
    pub async fn died(&self) -> String {
        let replicas = self.replicas();
        if replicas.is_empty() {
            return pending().await;
        }
        select_all(replicas.iter().map(|replica| Box::pin(replica.died()))).await.0.to_string()
    }

    /// Whether any of its sites is built in.
    pub fn has_world(&self) -> bool {
        self.world.is_some()
    }

    /// Brings the built-in sites to where earlier attempts left them.
    pub fn inherit(&self, changes: &[RowChange]) -> Result<(), HostError> {
        self.world().filter(|_| !changes.is_empty()).map_or(Ok(()), |world| world.apply(changes))
    }

    /// The built-in sites' rows that changed since the last call.
    pub fn take_changes(&self) -> Result<Vec<RowChange>, HostError> {
        self.world().map_or(Ok(Vec::new()), WorldCopy::take_changes)
    }

    /// The sites of a lease that is never told this count as changed.
    pub fn note_use(&self, usage: Use) {
        if let Some(held) = &mut *self.held.lock() {
            held.usage = Some(usage);
        }
    }

    /// Lets other attempts have the sites. Dropping the lease does the same.
    pub async fn release(&self) {
        self.held.lock().take();
    }

    /// If the site is built in.
    pub(crate) fn original_world(&self, site: &str) -> Option<&World> {
        self.site(site)?.as_builtin()?;
        self.world.as_ref().map(|(_, original)| &**original)
    }

    pub(crate) fn cannot_query(&self, site: &str) -> QueryError {
        let problem = match self.site(site).map(|site| &site.kind) {
            Some(Kind::Builtin(_)) => "it is built in, so check it with `query`",
            Some(Kind::Attached { .. }) => "it is attached, so check one of its pages instead",
            Some(Kind::Container { .. }) => "it has no running copy",
            Some(Kind::Home(_)) => "it has none",
            None => "it is not one of the task's sites",
        };
        QueryError(format!("the data of `{site}` cannot be queried: {problem}"))
    }

    fn replicas(&self) -> Vec<Arc<Replica>> {
        self.sites.iter().filter_map(|site| self.replica(&site.name)).collect()
    }

    fn site(&self, name: &str) -> Option<&Site> {
        self.sites.iter().chain(&self.extras).find(|site| site.name == name)
    }

    fn world(&self) -> Option<&WorldCopy> {
        self.world.as_ref().map(|(copy, _)| copy)
    }
}

impl Held {
    /// From here on their sites count as changed, until the attempt is known to have spared them.
    pub fn hold(&mut self, turns: Vec<Turn>) {
        self.turns = turns;
        self.turns.iter_mut().for_each(|turn| turn.is_clean = false);
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if self.copies.is_empty() && self.turns.is_empty() {
            return;
        }
        let is_quiet = || self.gateways.iter().all(GatewayHandle::is_quiet);
        let was_quiet = is_quiet();
        // A page that is still open must not reach a site that the next attempt has.
        self.gateways.iter().for_each(GatewayHandle::stop);
        let is_settled = was_quiet && is_quiet();
        let Some(usage) = self.usage.filter(|usage| is_settled && !usage.unfinished) else {
            return;
        };
        std::mem::take(&mut self.copies).into_values().for_each(Taken::hand_back);
        if !usage.wrote && !self.is_for_change {
            self.turns.iter_mut().for_each(|turn| turn.is_clean = true);
        }
    }
}
