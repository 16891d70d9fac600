//! The shortest known way to a page or a link, and following it.

use std::{cmp::Reverse, collections::BinaryHeap};

use tiltyard_browser::{Action, action::Place};
use tiltyard_model::Node;

use super::{Graph, Target};

/// A journey that takes more has gone wrong.
const MOST_HOPS: u32 = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Hop {
    Open(Target),
    Click(usize),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Route {
    pub steps: u32,
    first: Option<Hop>,
}

impl Route {
    fn then(self, hop: Hop, steps: u32) -> Self {
        Self { steps: self.steps + steps, first: self.first.or(Some(hop)) }
    }
}

const STAY: Route = Route { steps: 0, first: None };

/// The route is planned anew at each hop, so a hop that fails is simply left out.
#[derive(Debug)]
pub(crate) struct Journey {
    pub target: Target,
    hops: u32,
    /// The link whose menu was opened by the last hop.
    unfolded: Option<usize>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Leg {
    Take(Action),
    Arrived,
    Lost,
}

impl Journey {
    pub fn to(target: Target) -> Self {
        Self { target, hops: 0, unfolded: None }
    }

    pub fn has_begun(&self) -> bool {
        self.hops > 0
    }

    pub fn next(&mut self, graph: &mut Graph, nodes: &[Node]) -> Leg {
        loop {
            if let Target::Link(link) = self.target
                && graph.links[link].was_followed
                && self.has_begun()
                && graph.links[link].leads_to.is_none_or(|page| Some(page) == graph.here())
            {
                return Leg::Arrived;
            }
            let route = graph.route(self.target, &graph.routes());
            let action = match route.map(|route| route.first) {
                Some(None) => return Leg::Arrived,
                None => return Leg::Lost,
                _ if self.hops == MOST_HOPS => return Leg::Lost,
                Some(Some(Hop::Open(Target::Page(page)))) => {
                    Some(Action::Goto(graph.pages[page].address.clone()))
                }
                Some(Some(Hop::Open(Target::Link(link)))) => {
                    graph.links[link].address.clone().map(Action::Goto)
                }
                Some(Some(Hop::Click(link))) => self.click(link, graph, nodes),
            };
            if let Some(action) = action {
                self.hops += 1;
                return Leg::Take(action);
            }
        }
    }

    /// The click, or what unfolds its menu. A link that is gone is struck from this page.
    fn click(&mut self, link: usize, graph: &mut Graph, nodes: &[Node]) -> Option<Action> {
        if let Some(&id) = graph.at_hand.get(&link) {
            return Some(Action::click(Place::Node(id)));
        }
        let here = graph.here();
        let sources = &mut graph.links[link].sources;
        let opener = sources.iter().find(|it| Some(it.0) == here).and_then(|it| it.1.as_ref());
        let action = opener.filter(|_| self.unfolded != Some(link)).and_then(|opener| {
            let node = nodes.iter().find(|it| it.role == opener.role && it.name == opener.name)?;
            let place = Place::Node(node.id);
            Some(if opener.by_hover { Action::Hover(place) } else { Action::click(place) })
        });
        self.unfolded = Some(link);
        if action.is_none() {
            sources.retain(|it| Some(it.0) != here);
        }
        action
    }
}

impl Graph {
    /// From the page in view to each page, by Dijkstra's method.
    pub(super) fn routes(&self) -> Vec<Option<Route>> {
        let direct = |(index, page): (usize, &super::Page)| match self.here() == Some(index) {
            true => Some(STAY),
            false => (page.opens_directly == Some(true))
                .then(|| STAY.then(Hop::Open(Target::Page(index)), 1)),
        };
        let mut routes: Vec<Option<Route>> = self.pages.iter().enumerate().map(direct).collect();
        let mut exits = vec![Vec::new(); self.pages.len()];
        for (index, link) in self.links.iter().enumerate().filter(|it| it.1.is_safe) {
            let Some(to) = link.leads_to else { continue };
            for source in &link.sources {
                exits[source.0].push((index, to, self.clicks(index, source)));
            }
        }
        let known =
            routes.iter().zip(0..).filter_map(|(it, page)| Some((it.as_ref()?.steps, page)));
        let mut open: BinaryHeap<Reverse<(u32, usize)>> = known.map(Reverse).collect();
        while let Some(Reverse((_, page))) = open.pop() {
            let Some(so_far) = routes[page] else { continue };
            for &(link, to, clicks) in &exits[page] {
                let route = so_far.then(Hop::Click(link), clicks);
                if routes[to].is_none_or(|best| route.steps < best.steps) {
                    routes[to] = Some(route);
                    open.push(Reverse((route.steps, to)));
                }
            }
        }
        routes
    }

    pub(super) fn route(&self, target: Target, routes: &[Option<Route>]) -> Option<Route> {
        let index = match target {
            Target::Page(page) => return routes[page],
            Target::Link(index) => index,
        };
        let link = Some(&self.links[index]).filter(|link| link.is_safe)?;
        if let Some(page) = link.leads_to.filter(|_| link.was_followed) {
            return routes[page];
        }
        let by_click = link.sources.iter().filter_map(|source| {
            Some(routes[source.0]?.then(Hop::Click(index), self.clicks(index, source)))
        });
        let by_address = link.address.as_ref().map(|_| STAY.then(Hop::Open(target), 1));
        by_click.chain(by_address).min_by_key(|route| route.steps)
    }

    fn clicks(&self, link: usize, (page, opener): &(usize, Option<super::Opener>)) -> u32 {
        let is_at_hand = self.here() == Some(*page) && self.at_hand.contains_key(&link);
        if is_at_hand || opener.is_none() { 1 } else { 2 }
    }

    /// The latest page that can be reached and is none of these.
    pub fn retreat(&self, from: &[usize]) -> Option<Target> {
        let routes = self.routes();
        let is_way_out = |page: &&usize| !from.contains(page) && routes[**page].is_some();
        self.trail.iter().rev().find(is_way_out).map(|&page| Target::Page(page))
    }
}
