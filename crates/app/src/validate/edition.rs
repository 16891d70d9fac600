//! What a proof holds for: a task's content, and the version of each of its sites.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tiltyard_model::{Source, Task};

use crate::{App, Catalog, sites::distinct};

/// The version of each prepared container site's snapshot, by site.
pub(crate) type Images = BTreeMap<String, String>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Edition {
    pub content: String,
    pub sites: BTreeMap<String, SiteEdition>,
}

/// Records hold it, so it is a stored format.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum SiteEdition {
    /// Unlike a world's version, it does not depend on which other sites a suite has.
    BuiltIn {
        seed: String,
        revisions: String,
    },
    /// `queries` stands for those that the task's checks use.
    Container {
        pack: String,
        revision: String,
        queries: String,
        snapshot: Option<String>,
    },
    Attached {
        address: String,
    },
}

impl Edition {
    /// Its container sites have no snapshot yet.
    pub fn of(catalog: &Catalog, task: &Task) -> Self {
        let site = |name: &String| Some((name.clone(), SiteEdition::of(catalog, task, name)?));
        let sites = task.sites.iter().filter_map(site).collect();
        Self { content: content_of(catalog, task), sites }
    }

    pub fn with(mut self, images: &Images) -> Self {
        for (name, site) in &mut self.sites {
            if let SiteEdition::Container { snapshot, .. } = site {
                *snapshot = images.get(name).cloned();
            }
        }
        self
    }

    /// How its sites differ from what they were, in a sentence.
    pub fn change_since(&self, before: &BTreeMap<String, SiteEdition>) -> Option<String> {
        self.sites.iter().find_map(|(name, now)| now.change_since(before.get(name)?, name))
    }

    /// Whether its sites are Tiltyard's own to change, and can be had without preparing them.
    pub fn is_at_hand(&self) -> bool {
        self.sites.values().all(|site| match site {
            SiteEdition::BuiltIn { .. } => true,
            SiteEdition::Container { snapshot, .. } => snapshot.is_some(),
            SiteEdition::Attached { .. } => false,
        })
    }
}

impl SiteEdition {
    /// The home site has no data, and so no version.
    fn of(catalog: &Catalog, task: &Task, name: &str) -> Option<Self> {
        if catalog.sites.builtin_addresses().contains_key(name) {
            let sites = tiltyard_world::sites_for([name]);
            let revisions = sites.iter().map(|it| format!("{} r{}", it.name(), it.revision()));
            let seed = catalog.id.seed.unwrap_or_default().to_string();
            return Some(Self::BuiltIn { seed, revisions: Vec::from_iter(revisions).join(", ") });
        }
        let Some(pack) = catalog.sites.pack_of(name) else {
            let address = catalog.sites.addresses().remove(name)?;
            return (address != format!("http://{}", tiltyard_home::HOST))
                .then_some(Self::Attached { address });
        };
        let used = task.checks.iter().filter_map(|check| match &check.source {
            Source::State { site, query, .. } if site == name => pack.queries.get(query),
            _ => None,
        });
        let definitions = used.map(|query| match &query.source {
            tiltyard_pack::QuerySource::Sql(sql) => json!(sql),
            tiltyard_pack::QuerySource::Run(command) => json!(command.arguments),
        });
        Some(Self::Container {
            pack: pack.name.clone(),
            revision: pack.revision.clone(),
            queries: digest(definitions.collect()),
            snapshot: None,
        })
    }

    fn change_since(&self, before: &Self, name: &str) -> Option<String> {
        use SiteEdition::*;
        Some(match (before, self) {
            _ if before == self => return None,
            (BuiltIn { seed: old, .. }, BuiltIn { seed, .. }) if old != seed => {
                format!("It was proven on seed {old}, and this is seed {seed}.")
            }
            (BuiltIn { revisions: old, .. }, BuiltIn { revisions, .. }) => {
                format!("The built-in site `{name}` has changed, from {old} to {revisions}.")
            }
            (Container { pack: old, .. }, Container { pack, .. }) if old != pack => {
                format!("`{name}` now comes from the pack `{pack}`, and not `{old}`.")
            }
            (Container { revision: old, .. }, Container { revision, pack, .. })
                if old != revision =>
            {
                format!("The pack `{pack}` has changed.")
            }
            (Container { queries: old, .. }, Container { queries, pack, .. }) if old != queries => {
                format!("A query of the pack `{pack}` that it uses has changed.")
            }
            (Container { .. }, Container { snapshot: None, .. }) => {
                format!(
                    "`{name}` is not prepared from its present image, or Docker does not answer."
                )
            }
            (Container { .. }, Container { .. }) => format!("The image of `{name}` has changed."),
            (Attached { address: old }, Attached { address }) => {
                format!("`{name}` has moved from {old} to {address}.")
            }
            (_, Attached { address }) => format!("`{name}` is now attached at {address}."),
            (_, Container { pack, .. }) => format!("`{name}` now comes from the pack `{pack}`."),
            (_, BuiltIn { .. }) => format!("`{name}` is now the built-in site."),
        })
    }
}

impl App {
    /// It prepares nothing. Where the engine does not answer, no site has a snapshot.
    pub(crate) async fn images_of(&self, catalog: &Catalog) -> Images {
        let mut images = Images::new();
        let sites = BTreeSet::from_iter(catalog.tasks.iter().flat_map(|task| &task.sites));
        let packs = distinct(catalog.tasks.iter().flat_map(|task| catalog.sites.packs_for(task)));
        if packs.is_empty() {
            return images;
        }
        let pools = &self.containers.pools;
        let Ok(holdings) = pools.look(&packs).await else { return images };
        let Ok(docker) = pools.docker().await else { return images };
        for site in sites {
            let Some(pack) = catalog.sites.pack_of(site) else { continue };
            if let Ok(Some(snapshot)) = docker.find_snapshot(&holdings, pack).await {
                images.insert(site.clone(), snapshot.version);
            }
        }
        images
    }
}

/// All that its proof depends on but its sites. Names and labels are no part of it.
fn content_of(catalog: &Catalog, task: &Task) -> String {
    let mut rubric = catalog.rubric(&task.id);
    rubric.checkpoints.iter_mut().for_each(|checkpoint| checkpoint.label.clear());
    let earlier = std::mem::take(&mut rubric.follows).pop();
    let earlier = earlier.and_then(|id| catalog.whole_suite.iter().find(|task| task.id == id));
    let earlier = earlier.map(|task| content_of(catalog, task));
    let solution = task.solution.as_ref().map(|it| json!([it.parameters, it.steps]));
    let mut content = json!([statement_of(catalog, task), solution, rubric, earlier]);
    hide_addresses(&mut content, catalog, task);
    digest(content)
}

/// What an actor is told and judged by, wherever the sites are.
pub(crate) fn statement_of(catalog: &Catalog, task: &Task) -> String {
    let Task { sites, intent, kind, start_urls, logins, geolocation, .. } = task;
    let checks = Vec::from_iter(task.checks.iter().map(|check| (&check.source, &check.expect)));
    let mut statement = json!([sites, intent, kind, start_urls, logins, geolocation, checks]);
    hide_addresses(&mut statement, catalog, task);
    digest(statement)
}

fn hide_addresses(value: &mut Value, catalog: &Catalog, task: &Task) {
    let own = task.solution.as_ref().map(|solution| solution.addresses.clone());
    let addresses = own.unwrap_or_else(|| catalog.sites.addresses());
    for site in &task.sites {
        if let Some(address) = addresses.get(site).filter(|address| !address.is_empty()) {
            replace_start(value, address.trim_end_matches('/'), site);
        }
    }
}

fn replace_start(value: &mut Value, address: &str, site: &str) {
    match value {
        Value::String(text) if text.starts_with(address) => {
            text.replace_range(..address.len(), &format!("\0{site}"));
        }
        Value::Array(items) => items.iter_mut().for_each(|it| replace_start(it, address, site)),
        Value::Object(fields) => {
            fields.values_mut().for_each(|it| replace_start(it, address, site))
        }
        _ => {}
    }
}

pub(super) fn digest(mut value: Value) -> String {
    value.sort_all_objects();
    hex::encode(Sha256::digest(value.to_string()))
}
