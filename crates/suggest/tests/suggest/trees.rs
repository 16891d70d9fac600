//! Pages of the built-in sites, as trees, and a task to do on them.

use std::sync::Arc;

use regex::Regex;
use serde_json::{Value, json};
use tiltyard_model::{Node, Observation, Task, TaskKind};
use tiltyard_suggest::Backdrop;
use tiltyard_task::slots::{self, Escape};

pub const ORDERS: &str = include_str!("trees/orders.tree");
pub const ORDER: &str = include_str!("trees/order.tree");
pub const SEARCH: &str = include_str!("trees/search.tree");
pub const FORUM: &str = include_str!("trees/forum.tree");
pub const ADMIN: &str = include_str!("trees/admin.tree");
pub const CODE: &str = include_str!("trees/code.tree");

pub const PASSWORD: &str = "open sesame";

/// From the text that an agent sees. Ids may be left out.
pub fn page(tree: &str) -> Arc<Observation> {
    let line = Regex::new(r#"^(\t*)(?:\[\d+\] )?(\w+) (?:'([^']*)'|"([^"]*)")(.*)"#).unwrap();
    let property = Regex::new(r"(\w+): (?:'([^']*)'|(\S+))").unwrap();
    let node = |(text, id)| {
        let parts = line.captures(text).unwrap();
        let pair = |it: regex::Captures| {
            (it[1].to_owned(), it.get(2).or(it.get(3)).unwrap().as_str().to_owned())
        };
        Node {
            id,
            depth: parts[1].len() as u16,
            role: parts[2].into(),
            name: parts.get(3).or(parts.get(4)).unwrap().as_str().into(),
            properties: property.captures_iter(&parts[5]).map(pair).collect(),
            ..Node::default()
        }
    };
    let nodes = tree.lines().zip(0..).map(node).collect();
    Arc::new(Observation { url: "http://shop.test/".into(), nodes, ..Observation::default() })
}

/// `role name`, or `role name#2` for the second of that name.
#[track_caller]
pub fn node<'a>(page: &'a Observation, wanted: &str) -> &'a Node {
    let (wanted, nth) = wanted.split_once('#').unwrap_or((wanted, "1"));
    let alike = |node: &&Node| format!("{} {}", node.role, node.name).trim_end() == wanted;
    page.nodes.iter().filter(alike).nth(nth.parse::<usize>().unwrap() - 1).expect(wanted)
}

/// The intent may use the parameter `order`.
pub fn asked<T>(intent: &str, work: impl FnOnce(&Backdrop) -> T) -> T {
    let draw = json!([{ "name": "order", "values": ["456356"] }]);
    let template = json!({ "sites": ["shop", "forum"], "intent": intent, "draw": draw });
    let parameters = json!({ "order": "456356" }).as_object().unwrap().clone();
    let task = Task {
        id: "shop/task.0".into(),
        template: "shop/task".into(),
        sites: vec!["shop".into(), "forum".into()],
        intent: slots::render(intent, &parameters, Escape::None).unwrap(),
        kind: TaskKind::Find,
        covers: Vec::new(),
        start_urls: vec!["http://shop.test/".into()],
        logins: Vec::new(),
        geolocation: None,
        checks: Vec::new(),
        solution: None,
    };
    let sites =
        task.sites.iter().map(|site| (site.clone(), format!("http://{site}.test"))).collect();
    let mask = if intent.contains(PASSWORD) { PASSWORD } else { tiltyard_model::PASSWORD_MASK };
    let scrub = &|text: &str| text.replace(PASSWORD, mask);
    work(&Backdrop { template: &template, task: &task, parameters: &parameters, sites, scrub })
}

/// The template after the edits, made as a draft makes them.
pub fn edited(template: &Value, edits: &[tiltyard_draft::Edit]) -> Value {
    let mut document = tiltyard_draft::Document::parse("").unwrap();
    for (key, value) in template.as_object().unwrap() {
        let path = tiltyard_draft::path![key.as_str()];
        document.apply(&[tiltyard_draft::Edit::Set { path, value: value.clone() }]).unwrap();
    }
    document.apply(edits).unwrap();
    document.json().clone()
}
