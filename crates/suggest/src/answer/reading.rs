//! Steps that read a selection by its place in the page, and so work whatever stands there.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};
use tiltyard_model::Selector;
use tiltyard_task::slots::literal;

use super::{
    guess::NUMBER_PATTERN,
    members::{Member, is_cell},
};
use crate::{
    Backdrop,
    backdrop::pattern,
    offer::ANSWER,
    steps::{
        aim::aim,
        context::{Context, Tie, contexts},
        outline::Outline,
        written,
    },
};

/// Nodes, and what is kept of each one's text.
type Read = (Selector, Option<String>);

static FIGURE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d(?:(?:\d|,|\\\.)*\d)?"));

/// `form` matches any value of the answer's type. They are tried with the solution's own reader.
pub(super) fn steps(
    members: &[Member],
    form: Option<&str>,
    page: Outline,
    backdrop: &Backdrop,
) -> Option<Vec<Value>> {
    let at = members[0].at?;
    let contexts = contexts(page, at, backdrop);
    let cut = Cut::of(&page.text(at), &members[0].text, form)?;
    let wanted: Vec<_> = members.iter().map(|member| json!(member.text)).collect();
    let values = |(selector, regex): &Read| {
        page.finder().read(selector, regex.as_deref()).unwrap_or_default()
    };
    let step = |(selector, regex): Read, key: &str| {
        let mut step = written::step("read", &selector);
        regex.into_iter().for_each(|regex| step["regex"] = regex.into());
        step[key] = ANSWER.into();
        step
    };
    let answer = json!({ "answer": format!("{{{{ {ANSWER} }}}}") });
    let field = &page.nodes[at];
    if members.len() == 1 && field.property("value") == Some(&members[0].text) {
        let mut read = written::step("read", &aim(field.id, &[page.nodes], backdrop)?);
        (read["property"], read["into"]) = ("value".into(), ANSWER.into());
        return Some(vec![read, answer]);
    }
    if members.len() == 1 {
        let reads = reads_of_one(page, at, &cut, &contexts, backdrop);
        let read = reads.into_iter().find(|read| values(read) == wanted)?;
        return Some(vec![step(read, "into"), answer]);
    }
    let last = members[members.len() - 1].at?;
    let reads = reads_of_several(page, (at, last), &cut, &contexts);
    let whole = reads.iter().find(|read| values(read) == wanted).map(|it| (it, String::new()));
    let (read, slice) = whole.or_else(|| {
        reads.iter().find_map(|read| {
            let start = values(read).windows(wanted.len()).position(|run| run == wanted)?;
            Some((read, format!("[{start}:{}]", start + wanted.len()).replace("[0:", "[:")))
        })
    })?;
    let answer = format!("{{{{ {ANSWER}{slice} | join(', ') }}}}");
    Some(vec![step(read.clone(), "append"), json!({ "answer": answer })])
}

/// Where the answer is in its node's text.
struct Cut {
    /// Absent if it is all of it, and of no particular form.
    regex: Option<String>,
    is_whole: bool,
    /// Words beside it say what it is.
    is_labelled: bool,
}

impl Cut {
    fn of(whole: &str, text: &str, form: Option<&str>) -> Option<Self> {
        let apart = crate::words::hits(whole, text, &Default::default());
        let start = apart.first().map(|hit| hit.start).or(whole.find(text))?;
        let (before, after) = (&whole[..start], &whole[start + text.len()..]);
        if text == whole {
            let regex = form.map(|form| format!("^{form}$"));
            return Some(Self { regex, is_whole: true, is_labelled: false });
        }
        // Beside a name, another word may be a name too, and a sign is enough.
        let tells = |word: &&str| match form {
            Some(_) => word.matches(char::is_alphabetic).count() > 3,
            None => !word.trim().is_empty(),
        };
        let left: Vec<_> = before.split_inclusive(' ').collect();
        let left = left[left.iter().rposition(tells).unwrap_or(0)..].concat();
        let right: Vec<_> = after.split_inclusive(' ').collect();
        let reach = right.iter().position(tells).map_or(right.len(), |at| at + 1);
        let right = right[..reach].concat();
        let is_labelled = format!("{left}{right}").contains(char::is_alphabetic);
        let general = |text: &str| {
            let escaped = regex::escape(text).replace(r"\#", "#").replace(r"\&", "&");
            FIGURE.replace_all(&escaped, regex::NoExpand(&NUMBER_PATTERN[2..])).into_owned()
        };
        let left = match left.starts_with(char::is_alphabetic) {
            _ if before.is_empty() => "^".to_owned(),
            true => format!(r"\b{}", general(&left)),
            false => general(&left),
        };
        let right = if after.is_empty() { "$".to_owned() } else { general(right.trim_end()) };
        let regex = literal(&format!("{left}({}){right}", form.unwrap_or(".+?")));
        Some(Self { regex: Some(regex), is_whole: false, is_labelled })
    }
}

fn of_role(role: &str) -> Selector {
    Selector { role: Some(role.into()), ..Selector::default() }
}

/// Best first.
fn reads_of_one(
    page: Outline,
    at: usize,
    cut: &Cut,
    contexts: &[Context],
    backdrop: &Backdrop,
) -> Vec<Read> {
    let any = of_role(page.role(at));
    let part = cut.regex.clone().filter(|_| !cut.is_whole);
    // A cell is counted among all of its row's, so that it stays in its column.
    let is_named_so = !is_cell(page, at) && page.name(at) == page.text(at);
    let alike = Selector { matches: cut.regex.clone().filter(|_| is_named_so), ..any.clone() };
    let counted = |selector| {
        let mut selector = page.numbered(selector, at)?;
        // With nothing to count, the regex passes over the others by itself.
        selector.matches.take_if(|_| selector.nth.is_none() && part.is_some());
        Some((selector, part.clone()))
    };
    let alone = |context: &Context| (context.around(&any), cut.regex.clone());
    let first =
        |context: &Context| (Selector { nth: Some(1), ..context.around(&alike) }, part.clone());
    let tied = |tie: Tie| contexts.iter().filter(move |context| context.tie == tie);
    let in_item = |context: &Context| {
        let is_sure = page.matches(&context.selector) == [context.at];
        is_sure.then(|| counted(context.around(&alike))).flatten()
    };
    let is_label = |context: &&Context| {
        let name = page.name(context.at);
        let is_asked_for =
            name.split([' ', ',', ':']).any(|word| word.len() > 3 && backdrop.shows(word));
        page.end(context.at) == at
            && (name.ends_with(':')
                || ["term", "rowheader"].contains(&page.role(context.at))
                || is_asked_for)
    };
    let item = page.lineage(at).skip(1).find(|outer| page.is_repeated_item(*outer));
    let is_fact = |item: &usize| page.role(*item) == "row" && page.children(*item).count() == 2;
    let by_position = item.and_then(|item| {
        let list = tied(Tie::Landmark).find(|context| page.holds(context.at, item));
        let items = of_role(page.role(item));
        let selector = page.numbered(list.map_or(items.clone(), |it| it.around(&items)), item)?;
        Some(Context { tie: Tie::TitledItem, at: item, selector })
    });
    // The first or last of a list is most likely meant as that. A table's first row is its head.
    let is_at_an_end = |context: &&Context| {
        let first = if page.role(context.at) == "row" { 2 } else { 1 };
        !is_fact(&context.at) && context.selector.nth.is_some_and(|nth| nth <= first)
    };
    let anchors = || contexts.iter().filter(|it| matches!(it.tie, Tie::Anchor | Tie::NamedAnchor));

    let mut reads = Vec::new();
    reads.extend(tied(Tie::NamedItem).filter_map(in_item));
    reads.extend(by_position.iter().filter(is_at_an_end).filter_map(in_item));
    reads.extend(tied(Tie::TitledItem).filter(|_| item.is_some()).filter_map(in_item));
    reads.extend(by_position.iter().filter_map(in_item));
    reads.extend(cut.is_labelled.then(|| (any.clone(), cut.regex.clone())));
    reads.extend(anchors().filter(is_label).map(first));
    reads.extend(tied(Tie::Landmark).map(alone));
    reads.extend(tied(Tie::NamedAnchor).map(first));
    reads.extend(tied(Tie::Landmark).map(first));
    reads.extend(anchors().filter(|context| page.role(context.at) == "heading").map(first));
    reads.extend(anchors().map(first));
    reads.extend(tied(Tie::Landmark).filter_map(|context| counted(context.around(&alike))));
    reads.extend(counted(alike.clone()));
    reads
}

/// Best first. Each may read more than was selected.
fn reads_of_several(
    page: Outline,
    (first, last): (usize, usize),
    cut: &Cut,
    contexts: &[Context],
) -> Vec<Read> {
    let list = page.common_holder(first, last);
    let (mut any, mut regex) = (of_role(page.role(first)), cut.regex.clone());
    let row = page.parent(first).filter(|row| page.role(*row) == "row" && *row != list);
    if let Some(row) = row.filter(|_| cut.is_whole) {
        let column = page.children(row).take_while(|cell| *cell < first).count();
        (any, regex) = (of_role("row"), Some(format!(r"^(?:[^|]*\| ){{{column}}}([^|]*[^| ])")));
        if page.matches(&of_role("columnheader")).iter().any(|head| page.holds(list, *head)) {
            any.after = Some(Box::new(Selector { nth: Some(-1), ..of_role("columnheader") }));
        }
    }
    let holders = contexts.iter().filter(|context| page.holds(context.at, list));
    let mut reads: Vec<_> = holders.map(|context| context.around(&any)).collect();
    for read in &mut reads {
        if let Some(head) = &mut read.after {
            head.within.clone_from(&read.within);
        }
    }
    // A section with no role of its own runs from its heading to the next.
    let heading = contexts.iter().find(|it| page.role(it.at) == "heading" && any.after.is_none());
    if let Some(heading) = heading {
        let next = Selector { nth: Some(1), ..heading.around(&of_role("heading")) };
        let section = Selector { before: Some(Box::new(next)), ..heading.around(&any) };
        reads.insert(reads.len().min(1), section);
    }
    let item = page.lineage(first).skip(1).find(|it| page.is_item(*it) && page.holds(list, *it));
    if let Some(item) = item.filter(|item| row.is_none() && *item != list) {
        reads.insert(
            0,
            Selector { within: Some(Box::new(of_role(page.role(item)))), ..any.clone() },
        );
    }
    reads.into_iter().chain([any]).map(|selector| (selector, regex.clone())).collect()
}
