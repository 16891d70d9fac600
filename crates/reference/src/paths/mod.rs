//! A graph of the pages seen so far, the links that lead out of it, and ways through it. It holds
//! only moves that are safe to make again.

mod address;
mod frontier;
mod loops;
mod route;
mod survey;

use std::collections::HashMap;

pub(crate) use loops::{Loops, Repeat};
pub(crate) use route::{Journey, Leg};
pub(crate) use survey::{SeenLink, is_paging, survey};
use tiltyard_browser::{Action, action::Place};
use tiltyard_model::{Node, NodeId};

use crate::text::keywords;

#[derive(Debug, Default)]
pub(crate) struct Graph {
    pages: Vec<Page>,
    links: Vec<Link>,
    page_by_key: HashMap<String, usize>,
    link_by_key: HashMap<String, usize>,
    /// The pages in the order of their visits. The last is in view.
    trail: Vec<usize>,
    /// The links in view.
    at_hand: HashMap<usize, NodeId>,
    /// The model's own, from 0 to 10, for the current goal.
    ratings: HashMap<Target, u8>,
}

#[derive(Debug)]
struct Page {
    address: String,
    title: String,
    /// The fewest moves from a start page: the cost so far.
    depth: u32,
    /// It may be opened by its address: `None` until a safe move has led here.
    opens_directly: Option<bool>,
}

#[derive(Debug)]
struct Link {
    label: String,
    address: Option<String>,
    keywords: Vec<String>,
    in_navigation: bool,
    is_menu: bool,
    /// The pages that have it, each with the menu that must be opened there first.
    sources: Vec<(usize, Option<Opener>)>,
    leads_to: Option<usize>,
    was_followed: bool,
    /// False if it may change state, or has failed. Code then never follows it.
    is_safe: bool,
}

/// A control that only unfolds something.
#[derive(Debug, Clone, PartialEq)]
struct Opener {
    role: String,
    name: String,
    by_hover: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Page(usize),
    Link(usize),
}

/// What is known of a step before it is taken.
#[derive(Debug, Clone, Default)]
pub(crate) struct Departure {
    link: Option<usize>,
    opener: Option<Opener>,
    /// The address that it opens.
    address: Option<String>,
    may_change_state: bool,
}

impl Graph {
    /// `node` is what the action is aimed at, where the tree says.
    pub fn depart(&self, action: &Action, node: Option<&Node>) -> Departure {
        let clicked = match action {
            Action::Click { on: Place::Node(id), .. } => Some(*id),
            _ => None,
        };
        let link = self.at_hand.iter().find(|it| Some(*it.1) == clicked).map(|it| *it.0);
        let by_hover = matches!(action, Action::Hover(_));
        let is_deed = node.is_some_and(|node| address::label_may_change_state(&node.name));
        let unfolds = |node: &&Node| {
            let has_menu = node.property("expanded").or(node.property("hasPopup")).is_some();
            by_hover || clicked.is_some() && !is_deed && (has_menu || node.role == "tab")
        };
        let opener = |it: &Node| Opener { role: it.role.clone(), name: it.name.clone(), by_hover };
        Departure {
            link,
            opener: node.filter(unfolds).map(opener),
            address: if let Action::Goto(address) = action { Some(address.clone()) } else { None },
            may_change_state: link.map_or(is_deed, |link| !self.links[link].is_safe),
        }
    }

    /// Notes the page in view. `came_by` is absent at the start and after a person's steps.
    pub fn arrive(
        &mut self,
        (address, title): (&str, &str),
        links: Vec<SeenLink>,
        came_by: Option<&Departure>,
        has_failed: bool,
    ) {
        let before = self.here();
        let depth = before.map_or(0, |page| self.pages[page].depth + 1);
        let here = *self.page_by_key.entry(address::key(address)).or_insert(self.pages.len());
        if here == self.pages.len() {
            let (address, title) = Default::default();
            self.pages.push(Page { address, title, depth, opens_directly: None });
        }
        let page = &mut self.pages[here];
        (page.address, page.title) = (address.into(), title.into());
        page.depth = page.depth.min(depth);
        let came_safely = came_by.is_none_or(|it| !it.may_change_state) && !has_failed;
        if came_safely && address::is_web(address) && !address::may_change_state(address) {
            page.opens_directly.get_or_insert(true);
        }
        if before != Some(here) {
            self.trail.push(here);
        }
        if let Some(departure) = came_by {
            self.learn(departure, here, has_failed || before == Some(here));
        }
        let opener = came_by.filter(|_| before == Some(here)).and_then(|it| it.opener.as_ref());
        self.at_hand.clear();
        for link in links {
            self.add_link(here, link, opener);
        }
    }

    /// A link that redirects may have done something on its way, so it is not followed again.
    fn learn(&mut self, departure: &Departure, here: usize, went_nowhere: bool) {
        let opened = departure.address.as_deref().map(address::key);
        let by_address = opened.as_ref().and_then(|key| self.link_by_key.get(key)).copied();
        // A link that works when it is clicked is none the worse if its address alone does not.
        let by_address = by_address.filter(|&link| !self.links[link].was_followed);
        if let Some(link) = departure.link.or(by_address) {
            let link = &mut self.links[link];
            let aim =
                link.address.as_deref().and_then(|it| self.page_by_key.get(&address::key(it)));
            link.was_followed = true;
            link.is_safe &= !went_nowhere && aim == Some(&here);
            link.leads_to = link.is_safe.then_some(here);
        }
        let aim = opened.and_then(|key| self.page_by_key.get(&key)).copied();
        if let Some(aim) = aim.filter(|&aim| aim != here) {
            self.pages[aim].opens_directly = Some(false);
        }
    }

    fn add_link(&mut self, here: usize, seen: SeenLink, opener: Option<&Opener>) {
        let SeenLink { id, label, address, in_navigation, is_menu } = seen;
        let key = match &address {
            Some(address) => address::key(address),
            None if is_menu => format!("{} {label}", address::host(&self.pages[here].address)),
            None => format!("{here} {label}"),
        };
        let known_page = self.page_by_key.get(&key).copied();
        let index = *self.link_by_key.entry(key).or_insert(self.links.len());
        let is_deed = address::label_may_change_state(&label);
        if index == self.links.len() {
            let told = address.as_deref().map(address::telling_part).unwrap_or_default();
            self.links.push(Link {
                keywords: keywords(&format!("{label} {told}")),
                is_safe: !address.as_deref().is_some_and(address::may_change_state),
                label,
                address,
                in_navigation,
                is_menu,
                sources: Vec::new(),
                leads_to: None,
                was_followed: false,
            });
        }
        let link = &mut self.links[index];
        link.is_safe &= !is_deed;
        link.in_navigation |= in_navigation;
        link.leads_to = link.leads_to.or(known_page);
        if link.sources.iter().all(|(page, _)| *page != here) {
            link.sources.push((here, opener.cloned()));
        }
        self.at_hand.entry(index).or_insert(id);
    }

    pub fn here(&self) -> Option<usize> {
        self.trail.last().copied()
    }

    /// By a label of the view, such as `P3` or `L12`, or by the id of a link in view.
    pub fn target(&self, label: &str) -> Result<Target, String> {
        let label = label.trim().to_uppercase();
        let index = |letter, count| {
            let number: usize = label.strip_prefix(letter)?.parse().ok()?;
            number.checked_sub(1).filter(|&index| index < count)
        };
        let by_id = || self.at_hand.iter().find(|it| it.1.to_string() == label).map(|it| *it.0);
        let page = index('P', self.pages.len()).map(Target::Page);
        let link = || index('L', self.links.len()).or_else(by_id).map(Target::Link);
        page.or_else(link).ok_or_else(|| format!("`{label}` is not a page or a link of the routes"))
    }

    pub fn rate(&mut self, target: Target, promise: u8) {
        self.ratings.insert(target, promise);
    }

    /// What was a dead end for one goal may serve the next.
    pub fn forget_ratings(&mut self) {
        self.ratings.clear();
    }

    /// Such as `P3 "My orders"`.
    pub fn name(&self, target: Target) -> String {
        let (letter, index, name) = match target {
            Target::Page(index) => ('P', index, &self.pages[index].title),
            Target::Link(index) => ('L', index, &self.links[index].label),
        };
        format!("{letter}{} {:?}", index + 1, crate::text::clip(name, 20))
    }
}
