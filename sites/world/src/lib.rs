//! The list of built-in sites.

use std::sync::Arc;

use tiltyard_kit::BuiltinSite;

/// The sites that have data, each after those that it builds on. The home page has none.
pub fn all_sites() -> Vec<Arc<dyn BuiltinSite>> {
    vec![
        Arc::new(tiltyard_shop::Shop),
        Arc::new(tiltyard_maps::Maps),
        Arc::new(tiltyard_admin::Admin),
        Arc::new(tiltyard_forum::Forum),
        Arc::new(tiltyard_code::Code),
        Arc::new(tiltyard_wiki::Wiki),
    ]
}

/// The built-in sites among `names`, and those that they build on.
pub fn sites_for<Name: AsRef<str>>(
    names: impl IntoIterator<Item = Name>,
) -> Vec<Arc<dyn BuiltinSite>> {
    let mut wanted: Vec<String> = names.into_iter().map(|name| name.as_ref().into()).collect();
    let mut sites = all_sites();
    for site in sites.iter().rev() {
        if wanted.iter().any(|name| name == site.name()) {
            wanted.extend(site.builds_on().iter().map(|&base| base.into()));
        }
    }
    sites.retain(|site| wanted.iter().any(|name| name == site.name()));
    sites
}
