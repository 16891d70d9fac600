//! Ranks the links not yet followed, as A* would: by the cost so far and an estimate of the rest.

use std::collections::{HashMap, HashSet};

use super::{Graph, Link, Target, address};
use crate::text::{clip, count, keywords, tokens};

/// The estimate, in steps, for a link that has nothing to do with the goal.
const FARTHEST: f64 = 6.0;
/// A move already made counts for less than one still to make, since going back is cheap.
const DEPTH_WEIGHT: f64 = 0.25;
/// Off the estimate of a link in a site's navigation. It fades as those links are tried.
const NAVIGATION_BONUS: f64 = 1.5;
const LINKS_IN_VIEW: usize = 8;
/// So that the rows of one list do not crowd out every other way.
const MOST_ALIKE: usize = 2;
const PAGES_IN_VIEW: usize = 12;

struct Candidate {
    link: usize,
    steps: u32,
    total: f64,
}

impl Graph {
    pub fn best_link(&self, goal: &str) -> Option<Target> {
        self.frontier(goal).first().map(|best| Target::Link(best.link))
    }

    /// Best first. Links to other hosts are left out, since an attempt may not go there.
    fn frontier(&self, goal: &str) -> Vec<Candidate> {
        let routes = self.routes();
        let weights = self.weigh(&keywords(goal));
        let hosts: HashSet<String> =
            self.pages.iter().map(|it| address::host(&it.address)).collect();
        let tried = self.links.iter().filter(|link| link.in_navigation && link.was_followed);
        let bonus = NAVIGATION_BONUS / (1 + tried.count()) as f64;
        let is_open = |link: &Link| {
            let is_new = |it: &String| {
                hosts.contains(&address::host(it))
                    && !self.page_by_key.contains_key(&address::key(it))
            };
            !link.was_followed && link.address.as_ref().is_none_or(is_new)
        };
        let candidate = |(index, link): (usize, &Link)| {
            let steps = self.route(Target::Link(index), &routes)?.steps;
            let depth = link.sources.iter().map(|it| self.pages[it.0].depth).min().unwrap_or(0);
            let is_rated = self.ratings.contains_key(&Target::Link(index));
            let bonus = if link.in_navigation && !is_rated { bonus } else { 0.0 };
            let rest = self.estimate(index, &weights) - bonus;
            let total = f64::from(steps) + DEPTH_WEIGHT * f64::from(depth) + rest.max(0.0);
            Some(Candidate { link: index, steps, total })
        };
        let open = self.links.iter().enumerate().filter(|it| is_open(it.1));
        let mut frontier: Vec<Candidate> = open.filter_map(candidate).collect();
        frontier.sort_by(|a, b| a.total.total_cmp(&b.total));
        frontier
    }

    /// From 0 to 1 for each of the goal's words. One that many links have tells little.
    fn weigh(&self, goal: &[String]) -> Vec<(String, f64)> {
        let all = self.links.len() as f64 + 1.0;
        let weight = |word: &String| {
            let having = self.links.iter().filter(|link| link.keywords.contains(word)).count();
            (word.clone(), (all / having.max(1) as f64).ln() / all.ln().max(1.0))
        };
        goal.iter().map(weight).collect()
    }

    /// The model's rating of a link outweighs its words, and that of its page tips them.
    fn estimate(&self, index: usize, weights: &[(String, f64)]) -> f64 {
        let rating = |target| self.ratings.get(&target).map(|&it| f64::from(it) / 10.0);
        let link = &self.links[index];
        let shared = weights.iter().filter(|it| link.keywords.contains(&it.0)).map(|it| it.1);
        let by_words = 1.0 - 0.4_f64.powf(shared.sum());
        let by_page = link.sources.first().and_then(|it| rating(Target::Page(it.0)));
        let promise = match (rating(Target::Link(index)), by_page) {
            (Some(rated), _) => 1.25 * rated - 0.25,
            (None, Some(page)) if !link.in_navigation => by_words + (page - 0.5) / 2.0,
            _ => by_words,
        };
        FARTHEST * (1.0 - promise.min(1.0))
    }

    /// The best links and the latest pages, fewer of each if room is short.
    pub fn view(&self, goal: &str, most_tokens: usize) -> String {
        let host = self.here().map(|it| address::host(&self.pages[it].address)).unwrap_or_default();
        let short = |address: &str| {
            let rest = address.split_once("://").and_then(|it| it.1.strip_prefix(&host));
            clip(rest.filter(|rest| rest.starts_with('/')).unwrap_or(address), 40)
        };
        let rated = |target| self.ratings.get(&target).map(|it| format!(", rated {it}"));
        let link_line = |Candidate { link: index, steps, total }: &Candidate| {
            let (target, link) = (Target::Link(*index), &self.links[*index]);
            format!(
                "{} {} ({} away, estimate {total:.1}{}{})",
                self.name(target),
                link.address
                    .as_deref()
                    .map_or(if link.is_menu { "menu" } else { "link" }.into(), short),
                count(*steps as usize, "step"),
                if link.in_navigation { ", navigation" } else { "" },
                rated(target).unwrap_or_default(),
            )
        };
        let page_line = |&index: &usize| {
            let (target, visits) =
                (Target::Page(index), self.trail.iter().filter(|it| **it == index));
            format!(
                "{} {} ({}{}{})",
                self.name(target),
                short(&self.pages[index].address),
                count(visits.count(), "visit"),
                if self.here() == Some(index) { ", you are here" } else { "" },
                rated(target).unwrap_or_default(),
            )
        };
        let mut kinds: HashMap<String, usize> = HashMap::new();
        let is_fresh = |candidate: &&Candidate| {
            let link = &self.links[candidate.link];
            let Some(address) = link.address.as_ref().filter(|_| !link.in_navigation) else {
                return true;
            };
            *kinds.entry(address::kind(address)).and_modify(|it| *it += 1).or_insert(1)
                <= MOST_ALIKE
        };
        let frontier = self.frontier(goal);
        let links = frontier.iter().filter(is_fresh).take(LINKS_IN_VIEW);
        let links: Vec<String> = links.map(link_line).collect();
        let mut listed = HashSet::new();
        let latest = self.trail.iter().rev().filter(|page| listed.insert(**page));
        let pages: Vec<String> = latest.take(PAGES_IN_VIEW).map(page_line).collect();
        let with = |most: usize| {
            let lists =
                [("Pages seen, latest first:", &pages), ("Links to try, best first:", &links)];
            let lists = lists.iter().filter(|it| !it.1.is_empty()).map(|(heading, lines)| {
                format!("{heading}\n{}", lines[..most.min(lines.len())].join("\n"))
            });
            lists.collect::<Vec<_>>().join("\n")
        };
        (1..=PAGES_IN_VIEW).rev().map(with).find(|it| tokens(it) <= most_tokens).unwrap_or_default()
    }
}
