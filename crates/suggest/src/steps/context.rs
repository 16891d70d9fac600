//! What around a node tells it from others like it: the item that it is in, a landmark, or what
//! comes before it.

use tiltyard_model::Selector;
use tiltyard_task::slots::literal;

use super::{
    names::{is_fleeting, namings, steady_part},
    outline::Outline,
};
use crate::Backdrop;

/// Best first.
const TITLES: [&str; 7] =
    ["heading", "rowheader", "term", "link", "cell", "gridcell", "StaticText"];
const LANDMARKS: &str = "dialog alertdialog alert status main navigation banner contentinfo \
    complementary search form menu listbox tabpanel table grid list Iframe";
const MOST_TITLES: usize = 4;
const MOST_ANCHORS: usize = 12;
/// In nodes.
const ANCHOR_REACH: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tie {
    /// In a row or a card that has words of the intent.
    NamedItem,
    /// In one that has some other title.
    TitledItem,
    Landmark,
    /// After words of the intent.
    NamedAnchor,
    Anchor,
}

pub(crate) struct Context {
    pub tie: Tie,
    /// The item, the landmark or the anchor.
    pub at: usize,
    /// It matches only that, except for an item, whose twin may have the same words.
    pub selector: Selector,
}

impl Context {
    pub fn around(&self, selector: &Selector) -> Selector {
        let (own, mut selector) = (Some(Box::new(self.selector.clone())), selector.clone());
        match self.tie {
            Tie::NamedAnchor | Tie::Anchor => selector.after = own,
            _ => selector.within = own,
        }
        selector
    }
}

/// The nearest first. None of them uses the node's own text.
pub(crate) fn contexts(page: Outline, at: usize, backdrop: &Backdrop) -> Vec<Context> {
    let mut all = Vec::new();
    for outer in page.lineage(at).skip(1).filter(|outer| page.nodes[*outer].depth > 0) {
        if page.is_item(outer) {
            all.extend(items(page, outer, at, backdrop));
        }
        let is_landmark = LANDMARKS.split(' ').any(|role| role == page.role(outer));
        let is_named = !page.name(outer).is_empty() && !TITLES.contains(&page.role(outer));
        if is_landmark || is_named {
            let selector = only(page, outer, backdrop);
            all.extend(selector.map(|selector| Context {
                tie: Tie::Landmark,
                at: outer,
                selector,
            }));
        }
    }
    let before = (at.saturating_sub(ANCHOR_REACH)..at).rev().filter(|before| {
        let name = page.name(*before);
        TITLES.contains(&page.role(*before))
            && !page.holds(*before, at)
            && name.contains(char::is_alphabetic)
            && !is_fleeting(&name)
    });
    let anchors = before.filter_map(|before| {
        let tie = if backdrop.shows(&page.name(before)) { Tie::NamedAnchor } else { Tie::Anchor };
        Some(Context { tie, at: before, selector: only(page, before, backdrop)? })
    });
    all.extend(anchors.take(MOST_ANCHORS));
    all
}

fn only(page: Outline, at: usize, backdrop: &Backdrop) -> Option<Selector> {
    let mut namings = namings(page.role(at), &page.name(at), backdrop).into_iter();
    namings.find(|selector| page.matches(selector) == [at])
}

fn items(page: Outline, item: usize, at: usize, backdrop: &Backdrop) -> Vec<Context> {
    let rank = |title: &usize| TITLES.iter().position(|role| *role == page.role(*title));
    let mut titles: Vec<_> = (item + 1..page.end(item))
        .filter(|title| rank(title).is_some() && !page.holds(*title, at) && !page.holds(at, *title))
        .collect();
    titles.sort_by_key(rank);
    let own = page.name(at);
    let names = titles.into_iter().map(|title| page.name(title));
    let names: Vec<_> = names.filter(|name| !name.is_empty() && *name != own).take(40).collect();

    // A word such as `by` is in many an intent, and in every item.
    let twins = page.alike(item);
    let is_common = |words: &String| {
        let has = |twin: &&usize| tiltyard_task::slots::has_words(&page.text(**twin), words);
        twins.len() > 2 && twins.iter().filter(has).count() + 1 >= twins.len()
    };
    let shown = names.iter().filter_map(|name| backdrop.shown_part(name));
    let mut shown: Vec<_> = shown.filter(|words| !is_common(words)).take(MOST_TITLES).collect();
    shown.dedup();
    let others = names.iter().filter_map(|name| steady_part(name, backdrop));

    let together = (shown.len() > 1).then(|| (Tie::NamedItem, shown.clone()));
    let shown = shown.into_iter().map(|words| (Tie::NamedItem, vec![words]));
    let others = others.take(MOST_TITLES).map(|words| (Tie::TitledItem, vec![words]));
    let context = |(tie, words): (Tie, Vec<String>)| {
        let has = words.iter().map(|words| literal(words)).collect();
        let selector = Selector { role: Some(page.role(item).into()), has, ..Selector::default() };
        Context { tie, at: item, selector }
    };
    shown.chain(together).chain(others).map(context).collect()
}
