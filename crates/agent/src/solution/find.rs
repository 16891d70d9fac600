//! Finds the nodes that a selector means. Errors are sentences for the solution's author.

use regex::Regex;
use serde_json::Value;
use tiltyard_model::{ReadFrom, Selector};
use tiltyard_task::slots::{self, Escape, Variables, has_words};

use crate::tree::{Tree, tidy};

const MOST_NAMED: usize = 5;

pub struct Finder<'a> {
    pub tree: Tree<'a>,
    pub variables: &'a Variables,
}

impl Finder<'_> {
    pub fn one(&self, selector: &Selector) -> Result<usize, String> {
        match self.all(selector)?[..] {
            [only] => Ok(only),
            [] => Err(self.missing(selector)),
            ref several => Err(self.ambiguous(selector, several)),
        }
    }

    pub fn all(&self, selector: &Selector) -> Result<Vec<usize>, String> {
        let tree = self.tree;
        let mut found: Vec<_> = (0..tree.nodes.len()).collect();
        if let Some(outer) = &selector.within {
            let scopes: Vec<_> =
                self.all(outer)?.into_iter().map(|at| at + 1..tree.end(at)).collect();
            found.retain(|at| scopes.iter().any(|scope| scope.contains(at)));
        }
        let scope = found.clone();
        if let Some(anchor) = &selector.after {
            let start = self.anchor(anchor, &scope)?.map_or(usize::MAX, |at| tree.end(at));
            found.retain(|&at| at >= start);
        }
        if let Some(anchor) = &selector.before {
            let end = self.anchor(anchor, &scope)?.unwrap_or(0);
            found.retain(|&at| tree.end(at) <= end);
        }
        found.retain(|&at| self.has_role(selector, at));
        self.keep_named(selector, &mut found)?;
        self.keep_worded(selector, &mut found)?;
        let Some(nth) = selector.nth else { return Ok(found) };
        let index = if nth < 0 { found.len() as i64 + i64::from(nth) } else { i64::from(nth) - 1 };
        Ok(usize::try_from(index).ok().and_then(|at| found.get(at).copied()).into_iter().collect())
    }

    /// Every match that a `read` of these nodes would keep.
    pub fn read(&self, selector: &Selector, regex: Option<&str>) -> Result<Vec<Value>, String> {
        let from = ReadFrom::Nodes { selector: Box::new(selector.clone()), property: None };
        super::read::all(&from, regex, &Default::default(), self)
    }

    pub fn regex(&self, source: &str) -> Result<Regex, String> {
        Regex::new(&slots::render(source, self.variables, Escape::Regex)?)
            .map_err(|e| e.to_string())
    }

    /// Says which part of the selector found nothing, and what came nearest.
    pub fn missing(&self, selector: &Selector) -> String {
        let mut parts = [&selector.within, &selector.after, &selector.before].into_iter().flatten();
        if let Some(part) = parts.find(|part| self.all(part).is_ok_and(|found| found.is_empty())) {
            return self.missing(part);
        }
        let wanted = [&selector.name, &selector.contains, &selector.matches].into_iter().flatten();
        let wanted: Vec<_> = wanted.chain(&selector.has).map(|text| self.shown(text)).collect();
        let wanted = wanted.join(" ").to_lowercase();
        let likeness = |at: usize| {
            let same_role = self.has_role(selector, at);
            let by_text = same_role && !selector.has.is_empty();
            let text = if by_text { self.tree.text(at) } else { self.tree.nodes[at].name.clone() };
            strsim::sorensen_dice(&wanted, &text.to_lowercase()) + if same_role { 0.4 } else { 0.0 }
        };
        let mut ranked: Vec<_> = (0..self.tree.nodes.len()).map(|at| (likeness(at), at)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let nearest: Vec<_> = ranked.into_iter().map(|(_, at)| at).collect();
        format!("there is no {}; the nearest are {}", self.describe(selector), self.list(&nearest))
    }

    fn ambiguous(&self, selector: &Selector, found: &[usize]) -> String {
        let (what, nodes) = (self.describe(selector), self.list(found));
        format!("{} nodes match {what}: {nodes}; narrow it with `in`, `has` or `nth`", found.len())
    }

    /// One inside the scope if there is one, so that each row or card can have its own.
    fn anchor(&self, selector: &Selector, scope: &[usize]) -> Result<Option<usize>, String> {
        let mut found = self.all(selector)?;
        if found.iter().any(|at| scope.contains(at)) {
            found.retain(|at| scope.contains(at));
        }
        if found.len() > 1 { Err(self.ambiguous(selector, &found)) } else { Ok(found.pop()) }
    }

    fn has_role(&self, selector: &Selector, at: usize) -> bool {
        let role = &self.tree.nodes[at].role;
        selector.role.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(role))
    }

    fn keep_named(&self, selector: &Selector, found: &mut Vec<usize>) -> Result<(), String> {
        let name = |at: usize| tidy(&self.tree.nodes[at].name);
        if let Some(exact) = &selector.name {
            let exact = self.text(exact)?;
            found.retain(|&at| name(at) == exact);
        }
        if let Some(part) = &selector.contains {
            let part = self.text(part)?.to_lowercase();
            found.retain(|&at| name(at).to_lowercase().contains(&part));
        }
        if let Some(pattern) = &selector.matches {
            let regex = self.regex(pattern)?;
            found.retain(|&at| regex.is_match(&name(at)));
        }
        Ok(())
    }

    fn keep_worded(&self, selector: &Selector, found: &mut Vec<usize>) -> Result<(), String> {
        for words in &selector.has {
            let words = self.text(words)?;
            found.retain(|&at| has_words(&self.tree.text(at), &words));
        }
        if !selector.has.is_empty() {
            // Whatever holds a match has its words too, and is not what was meant.
            let holds_next =
                |pair: &[usize]| pair.get(1).is_some_and(|&next| next < self.tree.end(pair[0]));
            *found =
                (0..found.len()).filter(|&i| !holds_next(&found[i..])).map(|i| found[i]).collect();
        }
        for words in &selector.lacks {
            let words = self.text(words)?;
            found.retain(|&at| !has_words(&self.tree.text(at), &words));
        }
        Ok(())
    }

    fn text(&self, source: &str) -> Result<String, String> {
        Ok(tidy(&slots::render(source, self.variables, Escape::None)?))
    }

    fn shown(&self, source: &str) -> String {
        self.text(source).unwrap_or_else(|_| source.to_owned())
    }

    fn describe(&self, selector: &Selector) -> String {
        let mut words = vec![selector.role.clone().unwrap_or_else(|| "node".to_owned())];
        let texts = [
            ("named", selector.name.as_slice()),
            ("with a name containing", selector.contains.as_slice()),
            ("with a name matching", selector.matches.as_slice()),
            ("that has", &selector.has),
            ("that lacks", &selector.lacks),
        ];
        for (relation, texts) in texts {
            words.extend(texts.iter().map(|text| format!("{relation} '{}'", self.shown(text))));
        }
        words.extend(selector.nth.map(|nth| format!("(match {nth})")));
        let others =
            [("in", &selector.within), ("after", &selector.after), ("before", &selector.before)];
        for (relation, other) in others {
            words.extend(other.iter().map(|other| format!("{relation} {}", self.describe(other))));
        }
        words.join(" ")
    }

    fn list(&self, found: &[usize]) -> String {
        let line = |&at: &usize| {
            let node = &self.tree.nodes[at];
            let text = if node.name.is_empty() { self.tree.text(at) } else { node.name.clone() };
            format!("[{}] {} '{}'", node.id, node.role, super::excerpt(&text, 100))
        };
        let lines: Vec<_> = found.iter().take(MOST_NAMED).map(line).collect();
        if lines.is_empty() { "none, as the page is empty".to_owned() } else { lines.join(", ") }
    }
}
