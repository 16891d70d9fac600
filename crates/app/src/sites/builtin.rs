//! Which built-in sites a suite gets. It gets no more than it uses, since the world's version is
//! part of its hash.

use std::{collections::BTreeSet, sync::Arc};

use tiltyard_home::{HOST, Home, router};
use tiltyard_host::{OtherSites, Sites};
use tiltyard_model::Rules;
use tiltyard_pack::Packs;
use tiltyard_task::WEBARENA_SITES;
use tiltyard_world::{all_sites, sites_for};

use super::choice::prefer_verified_packs;
use crate::AppError;

/// No pack or attached site takes its place, and it is the world of a suite that names no other.
const SHOP: &str = "shop";
const HOME: &str = "home";
/// WebArena's name for it.
const HOMEPAGE: &str = "homepage";

/// For templates that name `used`. A site of the user's wins over a built-in one of its name,
/// unless these are Tiltyard's `own` templates.
pub(crate) fn sites_of_templates(
    used: &BTreeSet<String>,
    own: bool,
    mut others: OtherSites,
    packs: &Packs,
) -> Result<Sites, AppError> {
    let mut names = BTreeSet::new();
    let home = Arc::new(Home) as Arc<_>;
    for site in all_sites().into_iter().chain([home]) {
        let is_rival = |name: &str, address: &str| {
            site.name() != SHOP && (name == site.name() || is_on_host(address, site.host()))
        };
        if own {
            others.attached.retain(|name, address| !is_rival(name, address));
            others.packs.retain(|pack| !is_rival(&pack.site, &pack.address));
        }
        let broken = packs.broken.iter().map(|(name, _)| name).filter(|_| !own);
        let packed = others.packs.iter().map(|pack| &pack.site);
        let mut users = others.attached.keys().chain(packed).chain(broken);
        if site.name() == SHOP || users.all(|name| name != site.name()) {
            names.insert(site.name());
        }
    }
    // It has no data, so it stays out of the world.
    let has_home = names.remove(HOME);
    let mut wanted =
        Vec::from_iter(used.iter().map(String::as_str).filter(|it| names.contains(it)));
    if wanted.is_empty() {
        wanted.push(SHOP);
    }
    let world = sites_for(wanted);
    let served = world.iter().filter(|site| names.contains(site.name())).cloned().collect();
    let sites = Sites::with(served, others)?.with_world_of(world);
    Ok(if has_home { sites.with_home(HOME, &format!("http://{HOST}"), router)? } else { sites })
}

/// The home site stands in for WebArena's, unless that is attached.
pub(crate) fn sites_of_official_tasks(
    mut others: OtherSites,
    rules: Rules,
) -> Result<Sites, AppError> {
    if rules == Rules::Verified {
        prefer_verified_packs(&mut others.packs);
    }
    let homepage = WEBARENA_SITES.iter().find(|site| site.name == HOMEPAGE);
    let address = homepage.expect("it is one of WebArena's sites").address;
    Ok(Sites::with(sites_for([SHOP]), others)?.with_home(HOMEPAGE, address, router)?)
}

fn is_on_host(address: &str, host: &str) -> bool {
    let url = reqwest::Url::parse(address);
    url.is_ok_and(|url| url.origin().ascii_serialization() == format!("http://{host}"))
}
