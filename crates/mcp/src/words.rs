//! What the tools say, as plain text for a model.

use std::collections::BTreeMap;

use serde_json::json;
use tiltyard_app::wording::{percent, word};
use tiltyard_model::{Found, FoundElement, Verdict};

use crate::{
    parts::part,
    yard::{Begun, End, Listed, Page},
};

const TASKS_A_PAGE: usize = 25;

pub(crate) struct TaskFilter<'a> {
    pub search: Option<&'a str>,
    pub site: Option<&'a str>,
}

impl TaskFilter<'_> {
    fn keeps(&self, task: &Listed) -> bool {
        let text = format!("{} {}", task.id, task.intent).to_lowercase();
        let search = self.search.unwrap_or_default().to_lowercase();
        let site = self.site.unwrap_or_default().trim();
        search.split_whitespace().all(|word| text.contains(word))
            && (site.is_empty() || task.sites.iter().any(|it| it.eq_ignore_ascii_case(site)))
    }
}

/// `tried` has the ids of those that this host has begun.
pub(crate) fn tasks(
    all: &[Listed],
    filter: &TaskFilter,
    page: usize,
    tried: &[String],
) -> Result<String, String> {
    let mut sites = BTreeMap::<_, u32>::new();
    all.iter().flat_map(|task| &task.sites).for_each(|site| *sites.entry(site).or_default() += 1);
    let sites: Vec<_> = sites.iter().map(|(site, count)| format!("{site} {count}")).collect();
    let kept: Vec<_> = all.iter().filter(|task| filter.keeps(task)).collect();
    let (total, sites) = (all.len(), sites.join(", "));
    let mut lines = vec![format!("Tasks: {total} ({sites}). Matching: {}.", kept.len())];
    let pages = kept.len().div_ceil(TASKS_A_PAGE).max(1);
    if page > pages {
        return Err(format!("There is no page {page}: the last is {pages}."));
    }
    for task in kept.chunks(TASKS_A_PAGE).nth(page - 1).unwrap_or_default() {
        let mut notes = vec![task.sites.join(", ")];
        let chain = task.chain.as_ref();
        notes.extend(chain.map(|it| format!("chain, {} of {}", it.position + 1, it.tasks.len())));
        notes.extend((!task.available).then(|| "unavailable: a site is not set up".into()));
        notes.extend(tried.contains(&task.id).then(|| "you have attempted it".into()));
        lines.push(format!("{} ({}): {}", task.id, notes.join("; "), one_line(&task.intent)));
    }
    if page < pages {
        let next = page + 1;
        lines
            .push(format!("(Page {page} of {pages}. For more, call list_tasks with page={next}.)"));
    }
    Ok(lines.join("\n"))
}

pub(crate) fn begun(task: &str, begun: &Begun) -> Result<String, String> {
    let mut paragraphs = vec![
        format!("Attempt {} at {task} has begun.", begun.id),
        format!("Task: {}", begun.intent),
    ];
    paragraphs.extend(begun.response_format.iter().map(|format| {
        format!("Response format (the answer tool sends the JSON for you):\n{format}")
    }));
    paragraphs.push(page(&begun.observation, None, 1)?);
    Ok(paragraphs.join("\n\n"))
}

pub(crate) fn page(page: &Page, find: Option<&str>, number: usize) -> Result<String, String> {
    let tree = match find.map(str::trim).filter(|find| !find.is_empty()) {
        None => part(&page.tree, number, "observe")?,
        Some(find) => {
            let wanted = find.to_lowercase();
            let lines = page.tree.lines().filter(|line| line.to_lowercase().contains(&wanted));
            let lines: Vec<_> = lines.map(str::trim_start).collect();
            let found =
                format!("Lines with {}: {}\n{}", json!(find), lines.len(), lines.join("\n"));
            part(&found, number, "observe")?
        }
    };
    Ok(format!("{}\n{tree}", place(page)))
}

/// Where the browser is.
pub(crate) fn place(page: &Page) -> String {
    let mut lines = vec![format!("URL: {}", page.url)];
    for (index, tab) in page.tabs.iter().enumerate().filter(|_| page.tabs.len() > 1) {
        let active = if tab.active { " (active)" } else { "" };
        lines.push(format!("Tab {index}{active}: {} {}", json!(tab.title), tab.url));
    }
    lines.extend((!page.settled).then(|| "The page was still changing.".into()));
    lines.join("\n")
}

pub(crate) fn found(found: &Found) -> String {
    let cut =
        |truncated: bool| if truncated { "\n(It goes on, past what can be read.)" } else { "" };
    match found {
        Found::Text { text, .. } if text.is_empty() => "(It has no text.)".into(),
        Found::Text { text, truncated } => format!("{text}{}", cut(*truncated)),
        Found::Table { columns, rows, truncated } => {
            let lines: String = rows.iter().map(|row| format!("\n{}", json!(row))).collect();
            format!("Rows: {}\nColumns: {}{lines}{}", rows.len(), json!(columns), cut(*truncated))
        }
        Found::Elements { elements, total } => {
            let lines: String = elements.iter().map(|it| format!("\n{}", element(it))).collect();
            format!("Matches: {total}{lines}{}", cut(elements.len() < *total as usize))
        }
        other => json!(other).to_string(),
    }
}

fn element(FoundElement { id, tag, text, attributes }: &FoundElement) -> String {
    let attributes = attributes.iter().map(|(name, value)| format!(" {name}={}", json!(value)));
    format!("[{id}] {tag} {}{}", json!(text), attributes.collect::<String>())
}

/// `next` is the task that follows in its chain.
pub(crate) fn end(end: &End, next: Option<&String>) -> String {
    let (ending, verdict) = (word(&end.ending), word(&end.verdict));
    let mut lines = vec![format!("The attempt has ended ({ending}). Verdict: {verdict}")];
    if end.verdict == Verdict::Undecided {
        lines.push("It could not be scored, which is neither a pass nor a failure.".into());
    }
    let progress = end.progress.filter(|_| end.verdict == Verdict::Fail);
    lines.extend(progress.map(|share| format!("Progress: {}", percent(share))));
    for effect in end.side_effects.iter().flatten() {
        lines.push(format!("Changed unasked ({}): {}", word(&effect.harm), effect.description));
    }
    let next = next.filter(|_| end.verdict != Verdict::Undecided);
    lines.extend(next.map(|task| {
        format!("Next in this chain: {task}. Remember what the chain's tasks have said so far.")
    }));
    lines.join("\n")
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
