//! The sites and accounts that a draft can have.

use std::collections::{BTreeMap, BTreeSet};

use tiltyard_home::Link;
use tiltyard_model::{Login, Task, WorldQuery};
use tiltyard_task::{Place, Problem, slots::Variables};
use tiltyard_world::all_sites;

use super::{AuthorChoices, AuthorSite, AuthorSiteKind};
use crate::{App, AppError, footing::Footing, threads::try_blocking};

/// The names that each built-in site's login takes.
const ACCOUNTS: [(&str, &str); 4] = [
    ("shop", "SELECT email FROM shop_customers ORDER BY id"),
    ("admin", "SELECT login FROM admin_users ORDER BY id"),
    ("forum", "SELECT name FROM forum_users ORDER BY id"),
    ("code", "SELECT handle FROM code_accounts WHERE kind = 'user' ORDER BY id"),
];

impl App {
    /// It generates no world, so a built-in site lists only its usual account.
    pub async fn author_choices(&self) -> Result<AuthorChoices, AppError> {
        let (packs, pools) = (self.containers.shelf.packs(), &self.containers.pools);
        // Without an engine, container sites are merely not ready.
        let _ = pools.look(&packs.packs).await;
        let names = Vec::from_iter(all_sites().iter().map(|site| site.name().to_owned()));
        let sites = self.new_sites(&BTreeSet::from_iter(names.clone()), &packs)?;
        let (builtin, attached) = (sites.builtin_addresses(), self.settings.lock().sites.clone());
        let choice = |name: String| {
            let (known, pack) = (Link::new(&name, ""), sites.describing_pack(&name));
            let kind = match pack {
                _ if attached.contains_key(&name) => AuthorSiteKind::Attached,
                Some(_) => AuthorSiteKind::Container,
                None => AuthorSiteKind::Builtin,
            };
            let accounts = match pack {
                Some(pack) => pack.accounts.iter().map(|account| account.name.clone()).collect(),
                None if builtin.contains_key(&name) => {
                    Vec::from_iter(known.login().map(Into::into))
                }
                None => Vec::new(),
            };
            let container = pack.filter(|_| kind == AuthorSiteKind::Container);
            AuthorSite {
                title: pack.map_or(known.title(), |pack| &pack.title).into(),
                ready: container.is_none_or(|pack| pools.is_prepared(pack)),
                has_database: sites.has_database(&name),
                name,
                kind,
                accounts,
            }
        };
        let mut sites = Vec::from_iter(sites.addresses().into_keys().map(choice));
        let usual_place =
            |name: &String| names.iter().position(|own| own == name).unwrap_or(usize::MAX);
        sites.sort_by_cached_key(|site| {
            (!site.ready, site.kind != AuthorSiteKind::Builtin, usual_place(&site.name))
        });
        Ok(AuthorChoices { folder: self.author_folder().display().to_string(), sites })
    }

    /// Of each of the draft's sites, in the world of its seed.
    pub async fn draft_accounts(
        &self,
        id: &str,
    ) -> Result<BTreeMap<String, Vec<String>>, AppError> {
        let instance = self.draft_instance(id).await?;
        let (sites, used) = (instance.catalog.sites.clone(), instance.task.sites.iter().cloned());
        let footing = Footing::of(&used.collect(), &sites, instance.seed).await?;
        try_blocking(move || {
            let accounts = |site: &String| match sites.describing_pack(site) {
                Some(pack) => pack.accounts.iter().map(|account| account.name.clone()).collect(),
                None => builtin_accounts(site, &footing),
            };
            Ok(instance.task.sites.iter().map(|site| (site.clone(), accounts(site))).collect())
        })
        .await
    }
}

/// `--tasks` reads a template that names one, but each of its attempts would break.
pub(super) fn unknown_accounts(task: &Task, footing: &Footing) -> Vec<Problem> {
    let unknown = |login: &Login| {
        let (account, world) = (login.account.as_deref()?, footing.world()?);
        let site = all_sites().into_iter().find(|site| site.name() == login.site)?;
        let is_builtin = footing.ground().addresses.get(&login.site)?.ends_with(site.host());
        let refused = site.log_in(&world.db().lock(), Some(account)).is_err();
        (is_builtin && refused).then(|| {
            let known = builtin_accounts(&login.site, footing);
            let place = Place { field: Some("login".into()), ..Place::default() };
            place.unknown("account", account, &Vec::from_iter(known.iter().map(String::as_str)))
        })
    };
    task.logins.iter().filter_map(unknown).collect()
}

fn builtin_accounts(site: &str, footing: &Footing) -> Vec<String> {
    let sql = ACCOUNTS.iter().find(|(name, _)| *name == site).map(|(_, sql)| sql);
    let found =
        sql.zip(footing.world()).and_then(|(sql, it)| it.query(sql, &Variables::new()).ok());
    let cells = found.into_iter().flat_map(|found| found.rows).flatten();
    cells.filter_map(|cell| cell.as_str().map(Into::into)).collect()
}
