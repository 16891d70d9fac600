//! Marks a draft as impossible, and keeps its checks for the way back.

use std::{fs, path::PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tiltyard_draft::{Edit, path};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{
    drafts::{DraftText, DraftView},
    values::list_of,
};
use crate::{App, AppError, workspace::write_whole};

/// They are about doing the task, which an impossible one's actor must not.
const LISTS: [&str; 3] = ["check", "asks", "checkpoint"];
const VALUES: [&str; 2] = ["impossible", "distinct"];

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Impossibility {
    /// It may be empty for now. `null` makes the task possible again.
    pub reason: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct SetAside {
    template: Value,
    /// The text before and after the marking. The first has the checks' comments.
    before: String,
    after: Option<String>,
}

impl App {
    pub async fn set_impossible(
        &self,
        id: &str,
        Impossibility { reason }: Impossibility,
    ) -> Result<DraftView, AppError> {
        let draft = self.draft(id).await?;
        let template =
            Some(draft.template.clone()).filter(|it| it.is_object() && it.get("task").is_none());
        let template = template
            .ok_or_else(|| AppError::Conflict("this draft can be edited only as text".into()))?;
        let written = |reason: &str| {
            Some(reason.trim()).filter(|it| !it.is_empty()).map_or(Value::Null, Value::from)
        };
        match (reason, template["kind"] == "impossible") {
            (Some(reason), true) => self.edit_draft(id, &[set("reason", written(&reason))]).await,
            (Some(reason), false) => {
                let edits = marking(&template, written(&reason));
                let mut aside = SetAside { template, before: draft.toml, after: None };
                self.store_set_aside(id, &aside)?;
                let marked = self.edit_draft(id, &edits).await?;
                aside.after = Some(marked.toml.clone());
                self.store_set_aside(id, &aside).map(|()| marked)
            }
            (None, true) => {
                let stored = fs::read(self.set_aside_path(id)).ok();
                let aside: SetAside = stored
                    .and_then(|bytes| serde_json::from_slice(&bytes).ok())
                    .unwrap_or_default();
                if aside
                    .after
                    .as_deref()
                    .is_some_and(|after| but_reason(after).eq(but_reason(&draft.toml)))
                {
                    let former = DraftText { toml: aside.before, revision: Some(draft.revision) };
                    return self.set_draft_text(id, &former).await;
                }
                self.edit_draft_with(id, move |template| Ok(unmarking(template, &aside.template)))
                    .await
            }
            (None, false) => Ok(draft),
        }
    }

    pub(super) fn forget_set_aside(&self, id: &str) {
        let _ = fs::remove_file(self.set_aside_path(id));
    }

    fn store_set_aside(&self, id: &str, aside: &SetAside) -> Result<(), AppError> {
        let json =
            serde_json::to_vec(aside).map_err(|error| AppError::Failed(error.to_string()))?;
        write_whole(&self.set_aside_path(id), &json)
    }

    /// `id` is that of a draft that was found.
    fn set_aside_path(&self, id: &str) -> PathBuf {
        self.options.data.join("drafts/set-aside").join(format!("{id}.json"))
    }
}

fn marking(template: &Value, reason: Value) -> Vec<Edit> {
    let mut edits = vec![set("kind", "impossible".into()), set("reason", reason)];
    edits.extend(LISTS.iter().chain(&VALUES).map(|key| Edit::Remove { path: path![*key] }));
    edits.extend(
        ending(template, "answer").map(|at| Edit::Remove { path: path!["solution", "steps", at] }),
    );
    if ending(template, "impossible").is_none() {
        edits.push(Edit::Push {
            path: path!["solution", "steps"],
            value: json!({ "impossible": "It cannot be done" }),
        });
    }
    edits
}

/// `former` is the template before it was marked, or null.
fn unmarking(template: &Value, former: &Value) -> Vec<Edit> {
    let kind = if former.is_null() { "change".into() } else { former["kind"].clone() };
    let mut edits = vec![set("kind", kind), set("reason", Value::Null)];
    for key in LISTS {
        let has = |item: &&Value| list_of(template, key).contains(item);
        let lacking = list_of(former, key).iter().filter(|item| !has(item));
        edits.extend(lacking.map(|item| Edit::Push { path: path![key], value: item.clone() }));
    }
    edits.extend(VALUES.iter().filter_map(|key| Some(set(key, former.get(key)?.clone()))));
    if let Some(at) =
        ending(template, "impossible").filter(|_| ending(former, "impossible").is_none())
    {
        edits.push(Edit::Remove { path: path!["solution", "steps", at] });
        let answer = ending(former, "answer").map(|at| former["solution"]["steps"][at].clone());
        edits.extend(answer.map(|value| Edit::Push { path: path!["solution", "steps"], value }));
    }
    edits
}

/// The place of the solution's last step, if it has this verb.
fn ending(template: &Value, verb: &str) -> Option<usize> {
    let steps = template["solution"]["steps"].as_array()?;
    steps.last()?.get(verb).map(|_| steps.len() - 1)
}

fn but_reason(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.starts_with("reason ="))
}

fn set(key: &str, value: Value) -> Edit {
    Edit::Set { path: path![key], value }
}
