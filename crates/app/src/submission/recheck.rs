//! Checks a bundle against itself, and against a suite if one is given.

use std::path::Path;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tiltyard_model::{ActorKind, Step, Task};

use super::{
    ERRATA, FORMAT, MANIFEST, Manifest, README, RECORD, Results, Subject, TASK, TILTYARD,
    TRAJECTORY, archive::Reader, readme::table, record::Record, results::Digest, suite,
};
use crate::{AppError, Options, scoring::Scorer};

/// Sentences, which another version may word otherwise.
const WORDING: [&str; 2] = ["text", "judge_note"];

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Recheck {
    pub ok: bool,
    pub differences: Vec<String>,
    /// What a reader should know that is no difference.
    pub notes: Vec<String>,
    #[serde(flatten)]
    pub subject: Subject,
    /// Worked out again from the attempts.
    #[serde(flatten)]
    pub results: Results,
}

/// `suite` names the tasks that the bundle's must be from.
pub async fn recheck_submission(path: &Path, suite: Option<&Options>) -> Result<Recheck, AppError> {
    let mut bundle = Bundle { reader: Reader::open(path)?, differences: Vec::new() };
    let Manifest { tiltyard, subject, results: stated, .. } = bundle.manifest()?;
    bundle.differences = bundle.reader.check_hashes()?;
    let scorer = bundle.scorer(&subject)?;
    let (own, mut digests, mut tasks, mut trusted) = (subject.suite.rules, vec![], vec![], vec![]);
    for name in bundle.reader.names() {
        let Some(folder) = name.strip_suffix(&format!("/{RECORD}")) else { continue };
        let Some((task, record)) = bundle.attempt(folder, &subject)? else { continue };
        let (found, is_trusted) = record.recheck(&task, own, &scorer).await;
        bundle.differences.extend(found.iter().map(|it| format!("{folder}: {it}")));
        trusted.extend(is_trusted.then(|| record.task.clone()));
        tasks.push((folder.to_owned(), task, record.conditions.clone()));
        digests.push(Digest::of(folder.to_owned(), record, own));
    }
    let results = Results::of(&subject, digests);
    let readme = bundle.reader.read(README)?.unwrap_or_default();
    let mut differences = bundle.differences;
    compare("results", &json!(stated), &json!(results), &mut differences);
    if !String::from_utf8_lossy(&readme).contains(&table(&results.board)) {
        differences.push(format!("{README} does not give the scores that the attempts give"));
    }
    let mut notes = Vec::new();
    match suite {
        Some(options) => {
            differences.extend(suite::differences(options, &subject.suite, &tasks).await?)
        }
        None => notes.push("Its tasks were not compared with a suite; `--tasks` does that.".into()),
    }
    if !trusted.is_empty() {
        let trusted = trusted.join(", ");
        notes.push(format!("Taken on trust, as a password is masked in their evidence: {trusted}"));
    }
    if tiltyard != TILTYARD || scorer.errata().hash() != subject.errata.hash {
        notes.push(format!(
            "It was written by Tiltyard {tiltyard}, whose rules or errata are not quite those of \
             this one ({TILTYARD}). That can explain a verdict that differs."
        ));
    }
    Ok(Recheck { ok: differences.is_empty(), differences, notes, subject, results })
}

struct Bundle {
    reader: Reader,
    differences: Vec<String>,
}

impl Bundle {
    fn manifest(&mut self) -> Result<Manifest, AppError> {
        let bytes = self.reader.read(MANIFEST)?;
        let bytes = bytes.ok_or_else(|| self.reader.unusable(format!("it has no `{MANIFEST}`")))?;
        let damaged = |error| self.reader.unusable(format!("`{MANIFEST}` is damaged ({error})"));
        let value: Value = serde_json::from_slice(&bytes).map_err(damaged)?;
        if let Some(format) = value["format"].as_u64().filter(|format| *format > FORMAT.into()) {
            return Err(self.reader.unusable(format!(
                "it has format {format}, and this Tiltyard reads up to {FORMAT}; upgrade Tiltyard"
            )));
        }
        serde_json::from_value(value).map_err(damaged)
    }

    fn scorer(&mut self, subject: &Subject) -> Result<Scorer, AppError> {
        let own = self.reader.read(ERRATA)?;
        if own.is_some() != subject.errata.has_own {
            self.differences.push(format!("{MANIFEST} is wrong about whether it has {ERRATA}"));
        }
        let Some(toml) = own else { return Ok(Scorer::default()) };
        Scorer::with_errata(String::from_utf8_lossy(&toml).into_owned())
            .map_err(|cause| self.reader.unusable(format!("`{ERRATA}`: {cause}")))
    }

    /// Absent, with the difference noted, if it cannot be read.
    fn attempt(
        &mut self,
        folder: &str,
        subject: &Subject,
    ) -> Result<Option<(Task, Record)>, AppError> {
        let task = self.json::<Task>(&format!("{folder}/{TASK}"))?;
        let record = self.json::<Record>(&format!("{folder}/{RECORD}"))?;
        let Some((task, record)) = task.zip(record) else { return Ok(None) };
        if task.id != record.task || !subject.suite.task_ids.contains(&task.id) {
            let id = &task.id;
            self.differences
                .push(format!("{folder}: task {id} is not its attempt's, or not the suite's"));
        }
        let trajectory = self.reader.read(&format!("{folder}/{TRAJECTORY}"))?;
        if !trajectory.is_some_and(|lines| fits(&lines, &record, subject.agent.actor.kind)) {
            self.differences.push(format!(
                "{folder}: {TRAJECTORY} does not fit {RECORD} in its steps, or in who took them"
            ));
        }
        Ok(Some((task, record)))
    }

    fn json<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>, AppError> {
        let parsed = serde_json::from_slice(&self.reader.read(name)?.unwrap_or_default());
        let note = |error| self.differences.push(format!("{name} cannot be read: {error}"));
        Ok(parsed.map_err(note).ok())
    }
}

fn fits(trajectory: &[u8], record: &Record, actor: ActorKind) -> bool {
    let steps = serde_json::Deserializer::from_slice(trajectory).into_iter::<Step>();
    steps.collect::<Result<Vec<_>, _>>().is_ok_and(|mut steps| {
        steps.retain(|step| step.index > 0);
        steps.len() == record.steps as usize
            && record.assisted
                == (record.had_help_beside_steps() || steps.iter().any(|step| step.by != actor))
    })
}

/// Names each place where the manifest says other than what was worked out.
fn compare(place: &str, stated: &Value, real: &Value, differences: &mut Vec<String>) {
    let mut differ = |stated: String, real: String| {
        differences.push(format!("{MANIFEST}: {place} is {stated}, but the attempts give {real}"));
    };
    match (stated, real) {
        (Value::Object(_), Value::Object(fields)) => {
            for (key, real) in fields.iter().filter(|(key, _)| !WORDING.contains(&key.as_str())) {
                compare(&format!("{place}.{key}"), &stated[key], real, differences);
            }
        }
        (Value::Array(stated), Value::Array(real)) if stated.len() != real.len() => {
            differ(format!("a list of {}", stated.len()), format!("one of {}", real.len()));
        }
        (Value::Array(stated), Value::Array(real)) => {
            for (at, (stated, real)) in stated.iter().zip(real).enumerate() {
                compare(&format!("{place}[{at}]"), stated, real, differences);
            }
        }
        // A fraction may lose its last digit on its way through text.
        _ if stated.as_f64().zip(real.as_f64()).is_some_and(|(a, b)| (a - b).abs() < 1e-12) => {}
        _ if stated == real => {}
        _ => differ(stated.to_string(), real.to_string()),
    }
}
