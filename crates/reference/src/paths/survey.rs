//! The links on the page in view.

use std::collections::HashMap;

use tiltyard_model::{Found, FoundElement, Lookup, Node, NodeId, Sight};

use super::address;
use crate::{Part, Parts, text::one_line};

const LINKS: &str = "a[href]";
const NAVIGATION: &str = ":is(nav, header, [role=navigation], [role=menubar]) a[href]";
const MOST_LINKS: usize = 600;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct SeenLink {
    pub id: NodeId,
    pub label: String,
    /// Unknown past the limit of a lookup.
    pub address: Option<String>,
    pub in_navigation: bool,
    /// No link, but a folded menu of the navigation, which may hold some.
    pub is_menu: bool,
}

/// There are none for an agent that sees only screenshots.
pub(crate) async fn survey(sight: Sight<'_>, parts: Parts) -> Vec<SeenLink> {
    if !parts.has_ids() {
        return Vec::new();
    }
    let anchors = query(sight, LINKS).await;
    let mut links = if parts.has(Part::Tree) {
        in_tree(&sight.observation.nodes)
    } else {
        let navigation = query(sight, NAVIGATION).await;
        let link = |anchor: &FoundElement| SeenLink {
            id: anchor.id,
            label: one_line(attribute(anchor, "aria-label").unwrap_or(&anchor.text)),
            address: None,
            in_navigation: navigation.iter().any(|it| it.id == anchor.id),
            is_menu: false,
        };
        anchors.iter().map(link).collect()
    };
    let addresses: HashMap<NodeId, &str> =
        anchors.iter().filter_map(|it| Some((it.id, attribute(it, "href")?))).collect();
    let here = address::key(&sight.observation.url);
    for link in links.iter_mut().filter(|link| !link.is_menu) {
        link.address = addresses.get(&link.id).map(|&it| it.to_owned());
    }
    let leads_away = |it: &String| address::is_web(it) && address::key(it) != here;
    links.retain(|link| !link.label.is_empty() && link.address.as_ref().is_none_or(leads_away));
    links.truncate(MOST_LINKS);
    links
}

async fn query(sight: Sight<'_>, selector: &str) -> Vec<FoundElement> {
    match sight.page.look_up(&Lookup::Query { selector: selector.into() }).await {
        Ok(Found::Elements { elements, .. }) => elements,
        _ => Vec::new(),
    }
}

fn attribute<'a>(element: &'a FoundElement, name: &str) -> Option<&'a str> {
    element.attributes.iter().find(|it| it.0 == name).map(|it| it.1.as_str())
}

/// The links between the pages of one list.
pub(crate) fn is_paging(node: &Node) -> bool {
    let names_pages = |name: String| name.starts_with("page") || name.contains("pagin");
    node.role == "navigation" && names_pages(node.name.to_lowercase())
}

fn in_tree(nodes: &[Node]) -> Vec<SeenLink> {
    let mut links = Vec::new();
    let mut navigation_depth: Option<u16> = None;
    for node in nodes {
        navigation_depth = navigation_depth.filter(|&depth| node.depth > depth);
        let is_folded =
            node.property("expanded").is_some_and(|it| it.eq_ignore_ascii_case("false"));
        let is_menu = navigation_depth.is_some() && is_folded;
        match node.role.as_str() {
            "navigation" | "banner" | "menubar" | "menu" if !is_paging(node) => {
                navigation_depth.get_or_insert(node.depth);
            }
            role if role == "link" || is_menu && matches!(role, "button" | "menuitem") => links
                .push(SeenLink {
                    id: node.id,
                    label: one_line(&node.name),
                    address: None,
                    in_navigation: navigation_depth.is_some(),
                    is_menu: is_menu && role != "link",
                }),
            _ => {}
        }
    }
    links
}
