//! Turns the settings into the sites that a suite may use.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use parking_lot::Mutex;
use tiltyard_container::Pools;
use tiltyard_host::{OtherSites, Reset};
use tiltyard_pack::{Pack, Packs};
use tiltyard_task::WEBARENA_SITES;

use crate::{
    AppError,
    settings::{Settings, whole_address},
};

/// `source` is the pack whose tasks are open, if any.
pub(crate) fn other_sites(
    settings: &Settings,
    packs: &Packs,
    source: Option<&Arc<Pack>>,
    pools: Option<Arc<Pools>>,
) -> Result<OtherSites, AppError> {
    let mut known = attachable_sites(packs);
    // These stop only a suite that needs them, and then with their own problems.
    known.extend(packs.broken.iter().map(|(name, _)| name.clone()));
    let check = |name: &String, purpose: &str| match known.contains(name) {
        true => Ok(name.clone()),
        false => Err(AppError::Input(format!(
            "there is no site `{name}` to {purpose}; the names are {}\n  \
             hint: correct the flag, or `settings.toml` in the data folder",
            known.join(", ")
        ))),
    };
    let is_left_over = |name: &String| {
        !known.contains(name)
            && settings.sites.contains_key(name)
            && settings.saved_sites.contains(name)
    };
    settings.sites.keys().filter(|name| is_left_over(name)).for_each(|name| warn_once(name));
    let mut others = OtherSites { pools, ..OtherSites::default() };
    for (name, address) in settings.sites.iter().filter(|(name, _)| !is_left_over(name)) {
        others.attached.insert(check(name, "attach")?, whole_address(address));
    }
    for (name, reset) in settings.resets.iter().filter(|(name, _)| !is_left_over(name)) {
        others.resets.insert(check(name, "reset")?, Reset::parse(name, reset)?);
    }

    let mut chosen = BTreeMap::from_iter(source.map(|pack| (&pack.site, &pack.name)));
    for name in &settings.packs {
        let pack = packs.get(name)?;
        chosen.insert(&pack.site, &pack.name);
    }
    // No other pack stands in for a chosen one, since the results would be another site's.
    let may_serve = |pack: &&Arc<Pack>| chosen.get(&pack.site).is_none_or(|&one| *one == pack.name);
    others.packs = packs.packs.iter().filter(may_serve).cloned().collect();
    others.packs.sort_by_key(|pack| pack.name != pack.site);
    Ok(others)
}

fn warn_once(site: &str) {
    static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if TOLD.lock().insert(site.to_owned()) {
        tracing::warn!(
            "`settings.toml` in the data folder attaches `{site}`, which no pack has, so it is left \
             out; correct the name, or remove it from `[sites]` and `[resets]`"
        );
    }
}

/// Verified's images are the ones that its tasks were checked on. A site's own pack still comes
/// first if the user wrote it, and still serves if it alone is prepared.
pub(super) fn prefer_verified_packs(packs: &mut [Arc<Pack>]) {
    packs.sort_by_key(|pack| {
        let is_users_own = pack.name == pack.site && pack.path.is_some();
        (!is_users_own, pack.name != format!("verified-{}", pack.site))
    });
}

/// Otherwise another pack would stand in for a broken one, or an attached site get no login.
pub(crate) fn require_readable_packs<'a>(
    sites: impl IntoIterator<Item = &'a String>,
    settings: &Settings,
    packs: &Packs,
) -> Result<(), AppError> {
    let chosen: Vec<_> = settings.packs.iter().filter_map(|name| packs.get(name).ok()).collect();
    let mut open = sites.into_iter().filter(|site| chosen.iter().all(|pack| pack.site != **site));
    let broken = open.find_map(|site| packs.broken.iter().find(|(name, _)| name == site));
    broken.map_or(Ok(()), |(_, problems)| Err(problems.clone().into()))
}

pub(crate) fn attachable_sites(packs: &Packs) -> Vec<String> {
    let mut names = WEBARENA_SITES.map(|site| site.name.to_owned()).to_vec();
    for pack in &packs.packs {
        if !names.contains(&pack.site) {
            names.push(pack.site.clone());
        }
    }
    names
}
