//! One task of a WebArena file. Unknown keys are accepted, as WebArena accepts them.

use tiltyard_model::{Check, Expect, Login, PageChoice, Reference, Source, Task, TaskKind};

use super::WEBARENA_SITES;
use super::eval;
use super::origin::Origin;
use super::sites::site_names;
use crate::fields::Field;
use crate::geolocation;

pub(super) fn read(root: &Field) -> Option<Task> {
    let table = root.table()?;
    let id = table.required("task_id", Field::task_id);
    let origin = Origin::read(&table);
    let site = |site: &Field| match origin {
        Some(_) => site.filled_text(),
        None => known_site(site, &site.text()?),
    };
    let sites = table.required("sites", |sites| sites.several(site));
    let intent = table.required("intent", Field::filled_text);
    let start_urls = table.required("start_url", |urls| {
        urls.text()?.split(" |AND| ").map(|url| absolute(urls, url.trim())).collect()
    });
    let logins = match &origin {
        Some(origin) => origin.logins.clone(),
        None => table.optional("storage_state", logins).unwrap_or_default(),
    };
    let geolocation = table.optional("geolocation", |place| geolocation::read(&place.table()?));
    let template_id = table.optional("intent_template_id", |id| id.whole(0..=u32::MAX));
    let checks = table.required("eval", eval::checks);

    let (id, sites, intent, checks) = (id?, sites?, intent?, checks?);
    let (template, kind) = origin.map(|origin| (origin.template, origin.kind)).unzip();
    let template = template.or(template_id.map(|id| id.to_string()));
    Some(Task {
        template: template.unwrap_or_else(|| format!("task-{id}")),
        kind: kind.unwrap_or_else(|| infer_kind(&intent, &sites, &checks)),
        covers: template_id.into_iter().collect(),
        start_urls: start_urls?,
        solution: None,
        id,
        sites,
        intent,
        logins,
        geolocation,
        checks,
    })
}

/// A URL that the browser can go to once its placeholder is replaced.
pub(crate) fn absolute(field: &Field, url: &str) -> Option<String> {
    known_placeholder(field, url)?;
    if ["__", "http://", "https://"].iter().any(|start| url.starts_with(start)) {
        return Some(url.to_owned());
    }
    field.must_be("an address that starts with `http://` or a placeholder such as `__SHOPPING__`")
}

pub(super) fn known_placeholder(field: &Field, url: &str) -> Option<()> {
    let known = WEBARENA_SITES.map(|site| site.placeholder());
    if !url.starts_with("__") || known.iter().any(|placeholder| url.starts_with(placeholder)) {
        return Some(());
    }
    let written = url.split(['/', '?']).next().unwrap_or(url);
    field.note(field.place().unknown("placeholder", written, &known.each_ref().map(String::as_str)))
}

pub(crate) fn known_site(field: &Field, name: &str) -> Option<String> {
    let known = site_names();
    let found = known.contains(&name).then(|| name.to_owned());
    found.or_else(|| field.note(field.place().unknown("site", name, &known)))
}

/// `./.auth/gitlab.reddit_state.json` names two sites.
fn logins(field: &Field) -> Option<Vec<Login>> {
    let path = field.text()?;
    let file = path.rsplit(['/', '\\']).next().unwrap_or_default();
    if file.is_empty() {
        return Some(Vec::new());
    }
    let Some((sites, _)) = file.rsplit_once('_') else {
        return field.must_be("a path that names its sites, such as `./.auth/gitlab_state.json`");
    };
    sites
        .split('.')
        .map(|site| Some(Login { site: known_site(field, site)?, account: None }))
        .collect()
}

const READ_ONLY_SITES: [&str; 2] = ["map", "wikipedia"];
const VERBS_OF_LOOKING: [&str; 7] =
    ["show ", "display ", "view ", "browse ", "lookup ", "look up ", "pull up "];

fn infer_kind(intent: &str, sites: &[String], checks: &[Check]) -> TaskKind {
    let references = checks.iter().flat_map(|check| match &check.expect {
        Expect::StringMatch(references) => references.as_slice(),
        _ => &[],
    });
    if references.clone().any(|reference| matches!(reference, Reference::Unachievable { .. })) {
        return TaskKind::Impossible;
    }
    if references.count() > 0 {
        return TaskKind::Find;
    }
    let intent = intent.to_lowercase();
    let only_looks = sites.iter().all(|site| READ_ONLY_SITES.contains(&site.as_str()))
        || intent.split(", ").any(|part| VERBS_OF_LOOKING.iter().any(|v| part.starts_with(v)));
    let changes = |check: &Check| match &check.source {
        Source::Page(probe) => probe.page != PageChoice::Last || !only_looks,
        _ => false,
    };
    if checks.iter().any(changes) { TaskKind::Change } else { TaskKind::Navigate }
}
