//! Reads a study file. A form's design passes the same checks, by being written as one.

use std::collections::{BTreeMap, HashSet};

use tiltyard_model::{Rules, TaskKind, Viewport};
use tiltyard_task::{
    Place, Problems,
    reading::{Field, Reader, Table, TextFile, parse_toml},
};

use crate::{Design, Method, Question, Sampling};

pub(crate) const MOST_PARTICIPANTS: u32 = 1000;
const LARGEST_FILE_BYTES: usize = 4 << 20;
const MOST_TASKS: u32 = 10_000;
const MOST_STEPS: u32 = 10_000;
const MOST_QUESTIONS: usize = 50;
const LONGEST_NAME: usize = 100;
const LONGEST_TEXT: usize = 50_000;
const LONGEST_SECONDS: u32 = 4 * 3600;

pub(crate) const RULES: [(&str, Rules); 3] =
    [("fair", Rules::Fair), ("webarena", Rules::Webarena), ("verified", Rules::Verified)];
pub(crate) const METHODS: [(&str, Method); 3] = [
    ("per_template", Method::PerTemplate),
    ("stratified", Method::Stratified),
    ("listed", Method::Listed),
];
pub(crate) const KINDS: [(&str, TaskKind); 4] = [
    ("find", TaskKind::Find),
    ("navigate", TaskKind::Navigate),
    ("change", TaskKind::Change),
    ("impossible", TaskKind::Impossible),
];

/// A design that is sound in itself, and where each of its fields was written.
pub struct DesignFile {
    pub design: Design,
    file: Option<String>,
    lines: BTreeMap<String, usize>,
}

impl DesignFile {
    pub fn read(file: &TextFile) -> Result<Self, Problems> {
        if file.text.len() > LARGEST_FILE_BYTES {
            let message =
                format!("is larger than {} MB, the limit for a study", LARGEST_FILE_BYTES >> 20);
            return Err(file.place().problem(message).into());
        }
        let (tree, lines) = parse_toml(file)?;
        Self::of_tree(&tree, Some(file.name.clone()), lines)
    }

    /// For a design that came from no file. Its problems name only their fields.
    pub fn check(design: &Design) -> Result<Self, Problems> {
        let (tree, _) = parse_toml(&TextFile::decode(String::new(), design.to_toml().as_bytes())?)?;
        Self::of_tree(&tree, None, BTreeMap::new())
    }

    /// `field` is a path such as `sampling.ids[2]`.
    pub fn place(&self, field: &str) -> Place {
        let line = self.lines.get(field).copied();
        Place { file: self.file.clone(), line, task: None, field: Some(field.to_owned()) }
    }

    fn of_tree(
        tree: &serde_json::Value,
        file: Option<String>,
        lines: BTreeMap<String, usize>,
    ) -> Result<Self, Problems> {
        let reader = Reader::new(Place { file: file.clone(), ..Place::default() }, lines.clone());
        let design = reader.finish(reader.root(tree).table().map(|table| design(&table)))?;
        Ok(Self { design, file, lines })
    }
}

/// A field with a problem reads as its default, which is safe as the whole read then fails.
fn design(table: &Table) -> Design {
    let usual = Design::default();
    let seconds = |field: &Field| field.whole(1..=LONGEST_SECONDS);
    let participants = table.required("participants", |it| it.whole(1..=MOST_PARTICIPANTS));
    let attempts = table.required("attempts_per_task", |field| {
        let attempts = field.whole(1..=MOST_PARTICIPANTS)?;
        match participants.filter(|&participants| participants < attempts) {
            None => Some(attempts),
            Some(most) => field.refuse(format!(
                "can be at most {most}, the number of participants, since nobody takes a task twice"
            )),
        }
    });
    let design = Design {
        name: table.required("name", name).unwrap_or_default(),
        suite: table.optional("suite", trimmed).unwrap_or(usual.suite),
        seed: table.optional("seed", seed).unwrap_or_default(),
        rules: table.optional("rules", |field| field.choice("rules", &RULES)),
        sampling: table.optional("sampling", sampling).unwrap_or_default(),
        participants: participants.unwrap_or_default(),
        attempts_per_task: attempts.unwrap_or_default(),
        time_limit_seconds: table
            .optional("time_limit_seconds", seconds)
            .unwrap_or(usual.time_limit_seconds),
        agent_step_limit: table.optional("agent_step_limit", |it| it.whole(1..=MOST_STEPS)),
        viewport: table.optional("viewport", viewport).unwrap_or_default(),
        instructions: table.optional("instructions", prose).unwrap_or_default(),
        consent: table.required("consent", filled_prose).unwrap_or_default(),
        questions: table.optional("question", questions).unwrap_or_default(),
        practice: table.optional("practice", ids).unwrap_or_default(),
        expected_percent: table
            .optional("expected_percent", |field| field.whole(1..=99))
            .unwrap_or(usual.expected_percent),
        expected_seconds: table
            .optional("expected_seconds", seconds)
            .unwrap_or(usual.expected_seconds),
    };
    table.refuse_unknown_keys();
    design
}

fn sampling(field: &Field) -> Option<Sampling> {
    let table = field.table()?;
    let method = match table.get("method") {
        Some(method) => method.choice("method", &METHODS)?,
        None if table.get("ids").is_some() => Method::Listed,
        None => Method::PerTemplate,
    };
    let mut sampling = Sampling { method, ..Sampling::default() };
    let size = |field: &Field| field.whole(1..=MOST_TASKS);
    let needless = |key, why: &str| table.optional(key, |field| field.refuse::<()>(why));
    if method == Method::Listed {
        let some = |field: &Field| match ids(field)? {
            ids if ids.is_empty() => field.refuse("must name at least one task"),
            ids => Some(ids),
        };
        sampling.ids = table.required("ids", some).unwrap_or_default();
        for key in ["size", "sites", "kinds", "skip"] {
            needless(key, "has no effect on listed tasks; leave it out");
        }
    } else {
        needless("ids", "is only for `method = \"listed\"`");
        sampling.size = match method {
            Method::Stratified => table.required("size", size),
            _ => table.optional("size", size),
        };
        let kinds = |field: &Field| field.list(|kind| kind.choice("kind", &KINDS));
        sampling.sites = table.optional("sites", |it| it.list(trimmed)).unwrap_or_default();
        sampling.kinds = table.optional("kinds", kinds).unwrap_or_default();
        sampling.skip = table.optional("skip", ids).unwrap_or_default();
    }
    sampling.seed = table.optional("seed", seed).unwrap_or_default();
    table.refuse_unknown_keys();
    Some(sampling)
}

fn questions(field: &Field) -> Option<Vec<Question>> {
    let mut seen = HashSet::new();
    let questions = field.list(|question| {
        let table = question.table()?;
        let id = table.required("id", |id| once(id, name(id)?, &mut seen));
        let text = table.required("text", filled_prose);
        let choices = table.optional("choices", choices).unwrap_or_default();
        table.refuse_unknown_keys();
        Some(Question { id: id?, text: text?, choices })
    })?;
    match questions.len() {
        ..=MOST_QUESTIONS => Some(questions),
        _ => field.refuse(format!("has more than {MOST_QUESTIONS} questions")),
    }
}

fn ids(field: &Field) -> Option<Vec<String>> {
    different(field, |id| id.task_id())
}

fn choices(field: &Field) -> Option<Vec<String>> {
    different(field, |it| if it.value.is_number() { it.scalar_text() } else { trimmed(it) })
}

fn different(field: &Field, read: fn(&Field) -> Option<String>) -> Option<Vec<String>> {
    let mut seen = HashSet::new();
    field.list(|item| once(item, read(item)?, &mut seen))
}

fn once(field: &Field, text: String, seen: &mut HashSet<String>) -> Option<String> {
    if seen.insert(text.clone()) { Some(text) } else { field.refuse(format!("has `{text}` twice")) }
}

fn viewport(field: &Field) -> Option<Viewport> {
    let table = field.table()?;
    let [width, height] =
        ["width", "height"].map(|key| table.required(key, |it| it.whole(200..=4096)));
    table.refuse_unknown_keys();
    Some(Viewport { width: width?, height: height? })
}

/// In quotes if it is too large for TOML.
fn seed(field: &Field) -> Option<u64> {
    let written = field.value.as_str().and_then(|text| text.trim().parse().ok());
    written.or_else(|| field.whole(0..=u64::MAX))
}

fn trimmed(field: &Field) -> Option<String> {
    Some(field.filled_text()?.trim().to_owned())
}

fn name(field: &Field) -> Option<String> {
    let name = trimmed(field)?;
    if name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
        return field.refuse(format!("must be one line of at most {LONGEST_NAME} characters"));
    }
    Some(name)
}

fn prose(field: &Field) -> Option<String> {
    let text = field.value.as_str().map(str::trim).or_else(|| field.must_be("text"))?;
    if text.chars().count() > LONGEST_TEXT {
        return field.refuse(format!("is longer than {LONGEST_TEXT} characters"));
    }
    Some(text.to_owned())
}

fn filled_prose(field: &Field) -> Option<String> {
    field.filled_text()?;
    prose(field)
}
