//! Which tasks were proven, and by whom, in small files under the data folder. One that cannot be
//! read counts as absent, which only costs a new proof.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tiltyard_model::Task;

use super::{
    Edition, Images, ProofFinding, TaskProof,
    edition::{SiteEdition, digest},
};
use crate::{AppError, Catalog, workspace::write_whole};

/// Of one content, on that many versions of its sites.
const MOST_KEPT: usize = 20;

#[derive(Clone)]
pub(crate) struct Records {
    folder: PathBuf,
}

pub(crate) enum Signer {
    /// They have it open as a draft.
    Author(String),
    Prover(String),
    /// Tiltyard proved it again by itself.
    Nobody,
}

/// A proof that came to a finding.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Record {
    pub sites: BTreeMap<String, SiteEdition>,
    /// None if it passed.
    pub problems: Vec<String>,
    pub at_ms: i64,
}

/// One whose attempts at a task are not blind.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Insider {
    pub name: String,
    /// Set for one who only opened or proved another's task: their earlier attempts were blind.
    pub since_ms: Option<i64>,
    /// They have seen its checks, and neither saved nor proved it.
    #[serde(default)]
    pub only_read: bool,
}

/// All that is on record about one task.
pub(crate) struct Dossier {
    /// For this content on these sites.
    pub present: Option<Record>,
    /// The last that passed, for this content or else under its name.
    pub last_passed: Option<Record>,
    pub insiders: Vec<Insider>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct OfContent {
    /// The latest last.
    proofs: Vec<Record>,
    insiders: Vec<Insider>,
}

/// It links a template's editions, since a change of the world changes the content too.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct OfTemplate {
    /// By the task's id.
    last_passed: BTreeMap<String, Record>,
    insiders: Vec<Insider>,
}

impl Records {
    pub fn of(data: &Path) -> Self {
        Self { folder: data.join("proofs") }
    }

    pub fn dossier(&self, task: &Task, edition: &Edition) -> Dossier {
        let content: OfContent = read(&self.content_path(&edition.content));
        let mut template: OfTemplate = read(&self.template_path(&task.template));
        let passed = content.proofs.iter().rfind(|record| record.problems.is_empty()).cloned();
        Dossier {
            present: content.proofs.into_iter().rfind(|record| record.sites == edition.sites),
            last_passed: passed.or(template.last_passed.remove(&task.id)),
            insiders: [content.insiders, template.insiders].concat(),
        }
    }

    /// Whether it has had a proof, on whatever sites.
    pub fn knows(&self, catalog: &Catalog, task: &Task) -> bool {
        let edition = Edition::of(catalog, task);
        self.content_path(&edition.content).exists()
            || self.dossier(task, &edition).last_passed.is_some()
    }

    /// `proofs` are of one family. One that came to no finding changes nothing, and nor does a
    /// pass in a part of a family, where some siblings were not tried.
    pub fn keep(
        &self,
        catalog: &Catalog,
        proofs: &[TaskProof],
        signer: &Signer,
    ) -> Result<(), AppError> {
        let first = proofs.first().map(|proof| catalog.task(&proof.id)).transpose()?;
        // Official tasks have no solution, and so nothing to keep.
        let Some(first) = first.filter(|task| task.solution.is_some()) else { return Ok(()) };
        let family = catalog.whole_suite.iter().filter(|task| task.template == first.template);
        let is_whole = family.count() == proofs.len();
        let found = Vec::from_iter(proofs.iter().filter(|proof| match proof.finding {
            ProofFinding::Right => is_whole,
            ProofFinding::Unknown => false,
            ProofFinding::Wrong => true,
        }));
        if found.is_empty() {
            return Ok(());
        }
        let at_ms = jiff::Timestamp::now().as_millisecond();
        let template_path = self.template_path(&first.template);
        let mut template: OfTemplate = read(&template_path);
        for proof in found {
            let met = proof.sites.iter().map(|site| (site.name.clone(), site.version.clone()));
            let edition = Edition::of(catalog, catalog.task(&proof.id)?).with(&met.collect());
            let path = self.content_path(&edition.content);
            let mut content: OfContent = read(&path);
            let record = Record { sites: edition.sites, problems: proof.problems(), at_ms };
            if record.problems.is_empty() {
                template.last_passed.insert(proof.id.clone(), record.clone());
            }
            content.proofs.retain(|old| old.sites != record.sites);
            content.proofs.push(record);
            content.proofs.drain(..content.proofs.len().saturating_sub(MOST_KEPT));
            // A renamed file keeps its people, and so does an edited one.
            content.insiders.iter().for_each(|one| admit(&mut template.insiders, one.clone()));
            sign(&mut template.insiders, signer, at_ms);
            content.insiders.clone_from(&template.insiders);
            write(&path, &content)?;
        }
        write(&template_path, &template)
    }

    /// For a template that is being saved, perhaps under another name than it was proven under.
    pub fn note_author(
        &self,
        catalog: &Catalog,
        images: &Images,
        name: String,
    ) -> Result<(), AppError> {
        let Some(first) = catalog.tasks.first() else { return Ok(()) };
        let path = self.template_path(&first.template);
        let mut template: OfTemplate = read(&path);
        admit(&mut template.insiders, Insider { name, since_ms: None, only_read: false });
        for task in &catalog.tasks {
            let present = self.dossier(task, &Edition::of(catalog, task).with(images)).present;
            let passed = present.filter(|record| record.problems.is_empty());
            template.last_passed.extend(passed.map(|record| (task.id.clone(), record)));
        }
        write(&path, &template)
    }

    pub fn note_reader(&self, template: &str, name: String) -> Result<(), AppError> {
        let path = self.template_path(template);
        let mut template: OfTemplate = read(&path);
        let since_ms = Some(tiltyard_engine::now_ms());
        admit(&mut template.insiders, Insider { name, since_ms, only_read: true });
        write(&path, &template)
    }

    pub fn is_empty(&self) -> bool {
        !self.folder.join("tasks").exists()
    }

    fn content_path(&self, content: &str) -> PathBuf {
        self.folder.join(format!("tasks/{content}.json"))
    }

    fn template_path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("templates/{}.json", digest(name.into())))
    }
}

impl Insider {
    pub fn is(&self, name: &str) -> bool {
        self.name.trim().to_lowercase() == name.trim().to_lowercase()
    }
}

/// The first to prove a task that has no author is taken for its author.
fn sign(insiders: &mut Vec<Insider>, signer: &Signer, at_ms: i64) {
    let (name, since_ms) = match signer {
        Signer::Author(name) => (name, None),
        Signer::Prover(name) => (name, insiders.iter().any(|it| !it.only_read).then_some(at_ms)),
        Signer::Nobody => return,
    };
    admit(insiders, Insider { name: name.clone(), since_ms, only_read: false });
}

fn admit(insiders: &mut Vec<Insider>, new: Insider) {
    match insiders.iter_mut().find(|known| known.is(&new.name)) {
        Some(known) => {
            known.since_ms = known.since_ms.min(new.since_ms);
            known.only_read &= new.only_read;
        }
        None => insiders.push(new),
    }
}

fn read<T: DeserializeOwned + Default>(path: &Path) -> T {
    fs::read(path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

fn write(path: &Path, value: &impl Serialize) -> Result<(), AppError> {
    write_whole(path, &serde_json::to_vec(value).expect("a record is plain data"))
}
