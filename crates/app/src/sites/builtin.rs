//! Which built-in sites a suite gets. It gets no more than it uses, since the world's version is
//! part of its hash.

use std::collections::BTreeSet;

use tiltyard_host::{OtherSites, Sites};
use tiltyard_pack::Packs;
use tiltyard_world::{all_sites, sites_for};

use crate::AppError;

/// No pack or attached site takes its place, and it is the world of a suite that names no other.
const SHOP: &str = "shop";
const HOME: &str = "home";

/// For templates that name `used`. A site of the user's wins over a built-in one of its name or
/// address, unless these are Tiltyard's `own` templates.
pub(crate) fn sites_of_templates(
    used: &BTreeSet<String>,
    own: bool,
    mut others: OtherSites,
    packs: &Packs,
) -> Result<Sites, AppError> {
    let mut names = BTreeSet::new();
    for site in all_sites() {
        let is_rival = |name: &str, address: &str| {
            site.name() != SHOP && (name == site.name() || is_on_host(address, site.host()))
        };
        if own {
            others.attached.retain(|name, address| !is_rival(name, address));
            others.packs.retain(|pack| !is_rival(&pack.site, &pack.address));
        }
        let is_broken_pack = !own && packs.broken.iter().any(|(name, _)| is_rival(name, ""));
        let is_taken = is_broken_pack
            || others.attached.iter().any(|(name, address)| is_rival(name, address))
            || others.packs.iter().any(|pack| is_rival(&pack.site, ""));
        if !is_taken {
            names.insert(site.name());
        }
    }
    names.remove(HOME);
    let mut wanted =
        Vec::from_iter(used.iter().map(String::as_str).filter(|it| names.contains(it)));
    if wanted.is_empty() {
        wanted.push(SHOP);
    }
    let world = sites_for(wanted);
    let served = world.iter().filter(|site| names.contains(site.name())).cloned().collect();
    Ok(Sites::with(served, others)?.with_world_of(world))
}

pub(crate) fn sites_of_official_tasks(others: OtherSites) -> Result<Sites, AppError> {
    Ok(Sites::with(sites_for([SHOP]), others)?)
}

fn is_on_host(address: &str, host: &str) -> bool {
    let url = reqwest::Url::parse(address);
    url.is_ok_and(|url| url.origin().ascii_serialization() == format!("http://{host}"))
}
