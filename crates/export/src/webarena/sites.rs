//! Sites and logins as the harness knows them, and what is left for the user to set up.

use std::collections::{BTreeMap, BTreeSet};

use tiltyard_model::{Login, Task, TaskKind};
use tiltyard_task::{WEBARENA_SITES, WebArenaSite};
use url::Url;

use super::Origin;

/// The harness logs in to these by itself, and two more need no login.
const NEED_NO_CODE: [&str; 6] =
    ["shopping", "shopping_admin", "reddit", "gitlab", "map", "wikipedia"];

impl Origin<'_> {
    /// With a placeholder if it is on one of WebArena's sites. Any other site keeps its address:
    /// the built-in shop is no stand-in for WebArena's, whose data is different.
    pub(super) fn written(&self, url: &str, task: &Task) -> String {
        let on_site = task.sites.iter().find_map(|name| {
            let rest = url.strip_prefix(self.addresses.get(name)?.trim_end_matches('/'))?;
            let site =
                with_placeholder(name).filter(|_| rest.is_empty() || rest.starts_with('/'))?;
            Some(format!("__{}__{rest}", site.variable))
        });
        // Spaces belong to the format's separators.
        on_site
            .unwrap_or_else(|| Url::parse(url).map_or_else(|_| url.to_owned(), String::from))
            .replace(' ', "%20")
    }

    /// Those of the task's sites that have no placeholder, and so cannot move.
    pub(super) fn fixed_addresses(&self, task: &Task) -> BTreeMap<&String, &String> {
        let fixed = task.sites.iter().filter(|name| with_placeholder(name).is_none());
        fixed.filter_map(|name| self.addresses.get_key_value(name)).collect()
    }
}

/// The harness's `generate_test_data.py` leaves the home page's placeholder unfilled.
fn with_placeholder(name: &str) -> Option<&'static WebArenaSite> {
    WEBARENA_SITES.iter().find(|site| site.name == name && name != "homepage")
}

/// The harness reads from this file's name which logins to make.
pub(super) fn storage_state(logins: &[Login]) -> Option<String> {
    let names = Vec::from_iter(BTreeSet::from_iter(logins.iter().map(login_name)));
    (!names.is_empty()).then(|| format!("./.auth/{}_state.json", names.join(".")))
}

/// It becomes a file's name and a program's argument.
fn login_name(Login { site, account }: &Login) -> String {
    let plain = |account: &str| account.replace(|c: char| !c.is_alphanumeric(), "-");
    account.as_ref().map_or_else(|| site.clone(), |account| format!("{site}@{}", plain(account)))
}

pub(super) fn advice(tasks: &[&Task], origin: &Origin) -> Vec<String> {
    let sites = BTreeSet::from_iter(tasks.iter().flat_map(|task| &task.sites));
    let own = sites.into_iter().filter(|name| with_placeholder(name).is_none());
    let (built_in, others): (Vec<_>, Vec<_>) = own.partition(|it| origin.built_in.contains(*it));
    let placed = |names: Vec<&String>| {
        let at = |name| Some(format!("`{name}` at {}", origin.addresses.get(name)?));
        Vec::from_iter(names.into_iter().filter_map(at)).join(", ")
    };
    let logins = BTreeSet::from_iter(tasks.iter().flat_map(|task| &task.logins).map(login_name));
    let logins = Vec::from_iter(logins.into_iter().filter(|it| !NEED_NO_CODE.contains(&&**it)));

    let mut advice = Vec::new();
    if !built_in.is_empty() {
        advice.push(format!(
            "The file has {}, which only Tiltyard's own browsers reach. Start Tiltyard with \
             `--seed {}`, open a site from its Sites page, and put the addresses that it then has \
             (`NAME.localhost:PORT`) in the file. On another seed the expected values are wrong.",
            placed(built_in),
            origin.suite.seed.unwrap_or_default(),
        ));
    }
    if !others.is_empty() {
        advice.push(format!(
            "The harness must find {}. `tiltyard sites up NAME` starts a pack's site.",
            placed(others)
        ));
    }
    if !logins.is_empty() {
        advice.push(format!(
            "Add a login for `{}` to `renew_comb` in the harness's `browser_env/auto_login.py`. \
             Without one it runs the task logged out, and does not say so.",
            logins.join("`, `")
        ));
    }
    if tasks.iter().any(|task| task.kind == TaskKind::Change) {
        advice.push("The harness resets no site. Do so after a task with `require_reset`.".into());
    }
    if tasks.iter().any(|task| task.geolocation.is_some()) {
        advice.push(
            "Some tasks have a `geolocation`. The harness lets no page read it, so add that \
             permission to `new_context` in its `browser_env/envs.py`."
                .into(),
        );
    }
    advice
}
