//! A plan as readable, commented TOML.

use crate::{
    Plan, PlannedContainer,
    plan::{PlannedDatabase, Source},
};

const WIDTH: usize = 100;
/// It is in nearly every page, and so says little.
const WEAK_READY_TEXT: &str = "<html";
const DATABASE_TO_ADD: &str = r#"
# With its database named, checks are proposed from the rows that a task changes:
# [database]
# kind = "sqlite"  # or mysql, mariadb, postgresql
# client = ["sqlite3", "/data/app.db"]
"#;

impl Plan {
    pub fn toml(&self) -> String {
        let mut out = comment(&format!("Drafted by `tiltyard sites new` from {}.", self.source));
        if !self.notes.is_empty() {
            out += "#\n# To look at:\n";
            self.notes.iter().for_each(|note| out += &wrapped("# - ", "#   ", note));
        }
        out += &format!("\ntitle = {}\n", quoted(&title(&self.name)));
        if self.containers.is_empty() {
            out += &comment(&format!(
                "It has no containers, and serves once `[sites]` in settings.toml attaches `{}`. \
                 Attempts share its state, unless `[resets]` there says how to reset it.",
                self.name
            ));
            out += "attached = true\n";
        } else {
            out += &comment("What browsers see. `{{address}}` and `{{origin}}` stand for it.");
        }
        out += &format!("address = {}\n", quoted(&self.address));
        if !self.secrets.is_empty() {
            out += &comment("These come from the environment, and are written `{{NAME}}` below.");
            out += &assigned("secrets", &Vec::from_iter(self.secrets.keys().cloned()));
        }
        self.containers.iter().for_each(|one| out += &container(one));
        if !self.containers.is_empty() {
            out += "\n# Commands that fill the site once, before its snapshot is taken:\n";
            out += "# [[setup]]\n# run = \"./manage seed\"\n";
        }
        out += "\n[ready]\n";
        out += &comment(match self.ready {
            Some(_) => "From the first page. No task may change it.",
            None => "The first page was not seen. Put a text of it here that no task changes.",
        });
        let contains = self.ready.as_deref().unwrap_or(WEAK_READY_TEXT);
        out += &format!("contains = {}\n", quoted(contains));
        match &self.database {
            Some(planned) => out + &database(planned),
            None if self.containers.is_empty() => out,
            None => out + DATABASE_TO_ADD,
        }
    }
}

fn container(one: &PlannedContainer) -> String {
    let mut out = format!("\n[[container]]\nname = {}\n", quoted(&one.name));
    let image = match &one.image {
        Source::Pull(name) => quoted(name),
        Source::Local { name, hint } => {
            format!("{{ local = {}, hint = {} }}", quoted(name), quoted(hint))
        }
        Source::Build { folder, base: None } => format!("{{ build = {} }}", quoted(folder)),
        Source::Build { folder, base: Some(base) } => {
            format!("{{ build = {}, base = [{}] }}", quoted(folder), quoted(base))
        }
    };
    out += &format!("image = {image}\n");
    out.extend(one.port.map(|port| format!("port = {port}\n")));
    out += &assigned("command", &one.command);
    out += &assigned("volumes", &one.volumes);
    out.extend(one.shared_memory.iter().map(|size| format!("shared_memory = {}\n", quoted(size))));
    match &one.ready {
        Some((run, None)) => out += &assigned("ready", run),
        Some((run, Some(seconds))) => {
            out += &assigned("ready.run", run);
            out += &format!("ready.seconds = {seconds}\n");
        }
        None => {}
    }
    if one.may_be_killed {
        out +=
            "stop = [\"true\"]  # with this, it may be killed if it ignores the signal to stop\n";
    }
    out.extend(one.stop_seconds.map(|seconds| format!("stop_seconds = {seconds}\n")));
    one.remarks.iter().for_each(|remark| out += &comment(remark));
    if !one.environment.is_empty() {
        out += "\n[container.environment]\n";
    }
    for (name, value) in &one.environment {
        out += &format!("{} = {}\n", toml_edit::Key::new(name.as_str()), quoted(value));
    }
    out
}

fn database(PlannedDatabase { kind, container, client }: &PlannedDatabase) -> String {
    let about = comment("Checks are proposed from the rows that a task changes here.");
    let (kind, container, client) = (quoted(kind), quoted(container), assigned("client", client));
    format!("\n[database]\n{about}kind = {kind}\ncontainer = {container}\n{client}")
}

/// Nothing for an empty list.
fn assigned(key: &str, list: &[String]) -> String {
    let items = Vec::from_iter(list.iter().map(|item| quoted(item)));
    let line = format!("{key} = [{}]\n", items.join(", "));
    match line.len() {
        _ if items.is_empty() => String::new(),
        ..=WIDTH => line,
        _ => format!("{key} = [\n  {},\n]\n", items.join(",\n  ")),
    }
}

pub(crate) fn quoted(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}

fn title(name: &str) -> String {
    let words = name.replace(['-', '_'], " ");
    let (first, rest) = words.split_at(1);
    first.to_uppercase() + rest
}

fn comment(text: &str) -> String {
    wrapped("# ", "# ", text)
}

/// A source's text may hold line breaks, which must not end the comment.
fn wrapped(first: &str, later: &str, text: &str) -> String {
    let mut words = text.split(|c: char| c == ' ' || c.is_control()).filter(|it| !it.is_empty());
    let (mut out, mut line) = (String::new(), format!("{first}{}", words.next().unwrap_or("")));
    for word in words {
        if line.chars().count() + 1 + word.chars().count() > WIDTH {
            out += &format!("{line}\n");
            line = format!("{later}{word}");
        } else {
            line += &format!(" {word}");
        }
    }
    format!("{out}{line}\n")
}
