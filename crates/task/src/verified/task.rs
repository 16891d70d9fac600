//! One task of a Verified file.

use serde_json::{Map, Value};
use tiltyard_model::{Check, Expect, Login, Source, Task, TaskKind, VerifiedEvaluator};

use crate::WEBARENA_SITES;
use crate::fields::{Field, whole_number};
use crate::webarena::{absolute, known_site};

const RESPONSE: &str = "AgentResponseEvaluator";
const NETWORK: &str = "NetworkEventEvaluator";
const SITES_WITH_ACCOUNTS: [&str; 4] = ["shopping", "shopping_admin", "reddit", "gitlab"];
const TYPES: [(&str, TaskKind); 3] =
    [("retrieve", TaskKind::Find), ("navigate", TaskKind::Navigate), ("mutate", TaskKind::Change)];

struct Evaluator {
    definition: Map<String, Value>,
    /// What a response evaluator expects: the task's type as Verified names it, and its kind.
    purpose: Option<(&'static str, TaskKind)>,
}

pub(crate) fn read(root: &Field) -> Option<Task> {
    let table = root.table()?;
    // It names a folder in the output, so it cannot be text.
    let id = table.required("task_id", |id| id.whole(0..=u32::MAX));
    let sites =
        table.required("sites", |sites| sites.several(|site| known_site(site, &site.text()?)));
    let intent = table.required("intent", Field::filled_text);
    let start_urls =
        table.required("start_urls", |urls| urls.several(|url| absolute(url, url.text()?.trim())));
    let template_id = table.optional("intent_template_id", |id| id.whole(0..=u32::MAX));
    let revision = table.optional("revision", |revision| revision.whole(1..=u32::MAX));
    let evaluators = table.required("eval", |eval| {
        let evaluators = eval.list(evaluator)?;
        let purpose = evaluators.first().and_then(|first| first.purpose);
        let purpose = purpose.or_else(|| eval.refuse(format!("must begin with an `{RESPONSE}`")));
        Some((purpose?, evaluators))
    });
    table.get("intent_template");
    table.get("instantiation_dict");
    table.refuse_unknown_keys();

    let (id, sites, ((task_type, kind), evaluators)) = (id?, sites?, evaluators?);
    let shared = shared(task_type, revision.unwrap_or(1), &sites);
    let with_accounts = sites.iter().filter(|site| SITES_WITH_ACCOUNTS.contains(&site.as_str()));
    Some(Task {
        id: id.to_string(),
        template: template_id.map_or_else(|| format!("task-{id}"), |id| id.to_string()),
        intent: intent?,
        kind,
        covers: template_id.into_iter().collect(),
        start_urls: start_urls?,
        logins: with_accounts.map(|site| Login { site: site.clone(), account: None }).collect(),
        geolocation: None,
        checks: checks(evaluators, &shared),
        solution: None,
        sites,
    })
}

/// One evaluator, as a template has it. One on requests does not know the task's type yet.
pub(crate) fn lone_check(field: &Field, sites: &[String]) -> Option<Check> {
    let evaluator = evaluator(field)?;
    let task_type = evaluator.purpose.map_or("", |(task_type, _)| task_type);
    checks(vec![evaluator], &shared(task_type, 1, sites)).pop()
}

pub(crate) fn task_type_of(kind: TaskKind) -> &'static str {
    TYPES.into_iter().find(|(_, own)| *own == kind).unwrap_or(TYPES[0]).0
}

fn shared(task_type: &str, task_revision: u32, sites: &[String]) -> VerifiedEvaluator {
    let own = sites.iter().filter_map(|name| WEBARENA_SITES.iter().find(|site| site.name == name));
    VerifiedEvaluator {
        definition: Map::new(),
        task_type: task_type.to_owned(),
        task_revision,
        sites: own.map(|site| (site.placeholder(), String::new())).collect(),
    }
}

fn checks(evaluators: Vec<Evaluator>, shared: &VerifiedEvaluator) -> Vec<Check> {
    let is_one = evaluators.iter().filter(|evaluator| evaluator.purpose.is_none()).count() == 1;
    let mut number = 0;
    let check = |Evaluator { definition, purpose }| {
        let (source, label) = match purpose {
            Some(_) => (Source::Answer, "The response is right".to_owned()),
            None if is_one => (Source::Network, "The site got the right requests".to_owned()),
            None => {
                number += 1;
                (Source::Network, format!("The site got the right requests ({number})"))
            }
        };
        let expect = Expect::Verified(VerifiedEvaluator { definition, ..shared.clone() });
        Check { label, source, expect }
    };
    evaluators.into_iter().map(check).collect()
}

fn evaluator(field: &Field) -> Option<Evaluator> {
    let table = field.table()?;
    let names = [(RESPONSE, true), (NETWORK, false)];
    let purpose = match table.required("evaluator", |name| name.choice("evaluator", &names))? {
        true => Some(table.required("expected", purpose)?),
        false => None,
    };
    let mut definition = field.value.as_object()?.clone();
    // A data frame writes 200 as `200.0` or `"200"`.
    if let Some(status) =
        definition.get_mut("expected").and_then(|it| it.get_mut("response_status"))
        && let Some(whole) = whole_number(status)
    {
        *status = whole.into();
    }
    if let Err(why) = tiltyard_verified::validate(&definition) {
        return field.refuse(why);
    }
    Some(Evaluator { definition, purpose })
}

fn purpose(expected: &Field) -> Option<(&'static str, TaskKind)> {
    let table = expected.table()?;
    let status = table.required("status", Field::filled_text);
    let old_name = table.get("performed_operation").filter(|_| table.get("task_type").is_none());
    let field = old_name.or_else(|| table.need("task_type"))?;
    let written = field.text()?;
    let found = TYPES.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(written.trim()));
    let (task_type, kind) = found.or_else(|| {
        field.note(field.place().unknown("task type", &written, &TYPES.map(|(name, _)| name)))
    })?;
    let is_possible = status?.trim().eq_ignore_ascii_case("success");
    Some((task_type, if is_possible { kind } else { TaskKind::Impossible }))
}
