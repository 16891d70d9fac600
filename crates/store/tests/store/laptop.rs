//! A data folder with a study in it, and ways to look at all that a folder holds.

use std::{
    collections::BTreeMap,
    fs,
    io::Read,
    ops::Deref,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, types::Value};
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use tiltyard_model::*;
use tiltyard_store::{
    Store, StoreError, Terms,
    imported::{NewImport, NewResult},
    merge::{MergeReport, Source},
    notes::Remark,
    sessions::{Enrolment, TrialRating, TrialStart},
    studies::StoredStudy,
};

use crate::support::*;

pub const NOWHERE: [&Path; 0] = [];

pub struct Laptop {
    store: Store,
    pub data: TempDir,
    pub study: StoredStudy,
}

impl Deref for Laptop {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}

pub fn study(time_limit: u32) -> StoredStudy {
    let protocol = format!(r#"{{"design":{{"name":"Mugs","time_limit_seconds":{time_limit}}}}}"#);
    let hash = hex::encode(Sha256::digest(&protocol));
    StoredStudy::new("Mugs".into(), protocol, hash, start("mugs").suite)
}

impl Laptop {
    pub async fn with(study: &StoredStudy) -> Self {
        let (data, store) = fresh();
        store.save_study(study).await.unwrap();
        Self { store, data, study: study.clone() }
    }

    pub fn path(&self) -> &Path {
        self.data.path()
    }

    pub async fn admit(&self, seat: u32) -> Result<String, StoreError> {
        let enrolment = Enrolment {
            study: self.study.id.clone(),
            code: format!("P{seat}-CODE"),
            seat,
            pilot: false,
            scripted: true,
            known_templates: Vec::new(),
        };
        self.enrol(&enrolment, &self.study.hash).await
    }

    /// It has taken step 0.
    pub async fn begin_trial(&self, who: &str, mark: &str) -> Result<AttemptId, StoreError> {
        let name = self.participant(who).await?.unwrap().enrolment.code;
        let start =
            AttemptStart { actor: ActorName { name, kind: ActorKind::Human }, ..start("mugs") };
        let (participant, position) = (who.to_owned(), self.trials_of(who).await?.len() as u32);
        let mut terms = Terms::default();
        terms.trial = Some(TrialStart { participant, practice: false, position, replaces: None });
        self.begin_attempt_with(&start, &terms, true).await?;
        self.take_step(start.id, 0, mark).await;
        Ok(start.id)
    }

    /// `mark` goes into the step's row, its changes and each of its files.
    pub async fn take_step(&self, id: AttemptId, index: u32, mark: &str) {
        let step =
            Step { by: ActorKind::Human, action: format!("type [7] [{mark}]"), ..step(index) };
        let mut detail = detail(index);
        detail.tree = Some(format!("[{index}] textbox '{mark}'"));
        detail.screenshot = Some(format!("picture {index} of {mark}").into_bytes());
        detail.requests[0].url += mark;
        // Long enough to spill over into pages of its own.
        detail.changes[0].table = format!("{mark} ").repeat(600);
        self.add_step(id, step, detail).await.unwrap();
    }

    pub async fn import(&self, id: &str, source: &str, tasks: &[&str]) {
        let result = |task: &&str| NewResult {
            actor: start(task).actor,
            task: (*task).into(),
            template: None,
            verdict: Verdict::Pass,
            elapsed_ms: None,
            steps: None,
            cost_usd: Some(0.1),
            attempt: None,
            participant: None,
        };
        let [id, source, suite, suite_hash] =
            [id, source, "imported", "imported"].map(String::from);
        let results = tasks.iter().map(result).collect();
        self.add_imports(vec![NewImport { id, source, suite, suite_hash, results }]).await.unwrap();
    }

    /// A participant with one attempt, and `mark` wherever text of theirs or about them is kept.
    pub async fn sit(&self, seat: u32, mark: &str) -> (String, AttemptId) {
        let who = self.admit(seat).await.unwrap();
        self.save_background(&who, [("job".into(), mark.into())].into()).await.unwrap();
        let attempt = self.begin_trial(&who, mark).await.unwrap();
        self.take_step(attempt, 1, mark).await;
        let mut end = passed();
        (end.evidence.answer, end.score.checks[0].actual) = (Some(mark.into()), mark.into());
        finish(self, attempt, &end).await;
        let comment = Some(mark.into());
        self.rate_trial(TrialRating { attempt, confidence: 4, difficulty: 2, comment })
            .await
            .unwrap();
        self.add_ruling(attempt, &ruling(mark)).await.unwrap();
        self.add_note(attempt, remark(mark)).await.unwrap();
        self.set_excluded(&who, Some(attempt), true, mark).await.unwrap();
        (who, attempt)
    }
}

pub fn ruling(note: &str) -> Ruling {
    let (reviewer, note) = ("second".into(), Some(note.into()));
    Ruling { reviewer, verdict: Verdict::Fail, note, given_at_ms: 7, blind: true }
}

pub fn remark(text: &str) -> Remark {
    Remark { step: None, author: "second".into(), tag: None, text: Some(text.into()) }
}

pub async fn try_merge(
    into: &Store,
    from: &[&Path],
    dry_run: bool,
) -> Result<MergeReport, StoreError> {
    into.merge(&Vec::from_iter(from.iter().map(|path| Source::new(path))), |_| Ok(()), dry_run)
        .await
}

pub async fn merge(into: &Store, from: &[&Path]) -> MergeReport {
    try_merge(into, from, false).await.unwrap()
}

/// As a person would copy it, even while Tiltyard runs there.
pub fn copy_of(folder: &Path) -> TempDir {
    let copy = tempfile::tempdir().unwrap();
    copy_into(folder, copy.path());
    copy
}

pub fn copy_into(folder: &Path, copy: &Path) {
    for (name, bytes) in bytes_of(folder) {
        fs::create_dir_all(copy.join(&name).parent().unwrap()).unwrap();
        fs::write(copy.join(name), bytes).unwrap();
    }
}

pub fn bytes_of(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entry =
        |file: PathBuf| (file.strip_prefix(folder).unwrap().into(), fs::read(file).unwrap());
    files_in(folder).into_iter().map(entry).collect()
}

/// The files that have `mark` in any of their bytes, packed or not.
pub fn traces(folder: &Path, mark: &str) -> Vec<PathBuf> {
    let has_mark = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(mark);
    let found = bytes_of(folder).into_iter().filter(|(_, bytes)| {
        let mut unpacked = Vec::new();
        flate2::read::GzDecoder::new(&bytes[..]).read_to_end(&mut unpacked).ok();
        has_mark(bytes) || has_mark(&unpacked)
    });
    found.map(|(name, _)| name).collect()
}

/// Every row of every table, each attempt's verdicts in their order, and every stored file.
pub fn contents(folder: &Path) -> Vec<String> {
    let db = Connection::open(folder.join("tiltyard.db")).unwrap();
    let rows = |sql: &str| -> Vec<Vec<Value>> {
        let mut select = db.prepare(sql).unwrap();
        let width = select.column_count();
        let rows = select.query_map([], |row| (0..width).map(|at| row.get(at)).collect());
        rows.unwrap().map(Result::unwrap).collect()
    };
    let mut all = Vec::new();
    for table in rows("SELECT name FROM sqlite_schema WHERE type = 'table'") {
        let Value::Text(table) = &table[0] else { panic!("{table:?} is no name") };
        let rows = rows(&format!("SELECT * FROM {table}"));
        all.extend(rows.iter().map(|row| format!("{table} {row:?}")));
    }
    let orders = rows("SELECT group_concat(id ORDER BY rowid) FROM verdicts GROUP BY attempt_id");
    all.extend(orders.iter().map(|order| format!("order {order:?}")));
    all.extend(bytes_of(&folder.join("files")).keys().map(|name| format!("file {name:?}")));
    all.sort();
    all
}

#[track_caller]
pub fn assert_same(found: &[String], wanted: &[String], what: &str) {
    let only = |these: &[String], those: &[String]| {
        let only = these.iter().filter(|line| !those.contains(line));
        Vec::from_iter(only.map(|line| format!("{line:.400}")))
    };
    assert!(found == wanted, "{what}: {:#?} for {:#?}", only(found, wanted), only(wanted, found));
}
