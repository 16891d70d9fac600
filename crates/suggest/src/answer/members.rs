//! The values that a selection means, and their counterparts in the rows or items beside them.

use tiltyard_browser::PassageLine;

use crate::steps::outline::Outline;

#[derive(Debug, Clone)]
pub(super) struct Member {
    pub text: String,
    /// The innermost node that has it all, or the cell that has nothing else.
    pub at: Option<usize>,
}

pub(super) fn of(lines: &[PassageLine], page: Outline) -> Vec<Member> {
    if let [line] = lines
        && let Some(links) = links_in(line, page)
    {
        return links;
    }
    let all = lines.iter().filter_map(|line| member(line, page)).collect();
    in_one_column(all, page)
}

fn member(line: &PassageLine, page: Outline) -> Option<Member> {
    // A selection by hand takes some of what is beside it along.
    let text = line.text.trim_matches([' ', ',', ';', ':', '·', '|', '•']);
    let nodes = line.nodes.iter().filter_map(|id| page.position(*id));
    let at = nodes.reduce(|one, other| page.common_holder(one, other)).map(|at| {
        let is_own_cell =
            |outer: &usize| is_cell(page, *outer) && page.text(*outer) == page.text(at);
        page.lineage(at).find(is_own_cell).unwrap_or(at)
    });
    // A style may show it in capitals, which is then how a solution reads it.
    let shown = at.and_then(|at| {
        let whole = page.text(at);
        let found =
            regex::Regex::new(&format!("(?i){}", regex::escape(text))).ok()?.find(&whole)?;
        Some(if whole.contains(text) { text } else { found.as_str() }.to_owned())
    });
    let text = shown.unwrap_or_else(|| text.to_owned());
    text.contains(char::is_alphanumeric).then_some(Member { text, at })
}

pub(super) fn is_cell(page: Outline, at: usize) -> bool {
    ["cell", "gridcell", "rowheader"].contains(&page.role(at))
}

/// Tags or names in one line, with only signs between them.
fn links_in(line: &PassageLine, page: Outline) -> Option<Vec<Member>> {
    let mut nodes: Vec<_> = line.nodes.iter().filter_map(|id| page.position(*id)).collect();
    nodes.dedup();
    nodes.retain(|at| page.role(*at) == "link");
    let links = nodes.into_iter().map(|at| Member { text: page.name(at), at: Some(at) });
    let links: Vec<_> = links.collect();
    let rest = links.iter().fold(line.text.clone(), |rest, link| rest.replacen(&link.text, "", 1));
    (links.len() > 1 && !rest.contains(char::is_alphanumeric)).then_some(links)
}

/// Dragging down a column selects the whole of the rows between its ends.
fn in_one_column(mut members: Vec<Member>, page: Outline) -> Vec<Member> {
    let ends = members.first().and_then(|it| it.at).zip(members.last().and_then(|it| it.at));
    let Some((first, last)) = ends.filter(|(first, last)| first != last) else { return members };
    let list = page.common_holder(first, last);
    let column = |at: usize| {
        let mut path = page.path(list, at);
        // Whichever row it is in.
        path.iter_mut().take(1).for_each(|(_, index)| *index = 0);
        path
    };
    let wanted = column(first);
    if wanted == column(last) {
        members.retain(|member| member.at.is_some_and(|at| column(at) == wanted));
    }
    members
}

pub(super) fn rivals(members: &[Member], page: Outline) -> Vec<String> {
    let Some(Member { text, at: Some(at) }) = members.first() else { return Vec::new() };
    let is_listed = |outer: &usize| {
        page.is_repeated_item(*outer) || ["listitem", "option"].contains(&page.role(*outer))
    };
    let whole = page.text(*at);
    let (Some(item), Some((before, after))) =
        (page.lineage(*at).find(is_listed), whole.split_once(text.as_str()))
    else {
        return Vec::new();
    };
    // The rows of a table of facts each hold another sort of thing.
    let has_header = |row| page.children(row).any(|cell| page.role(cell) == "columnheader");
    let twins = page.alike(item);
    if page.role(item) == "row" && page.children(item).count() == 2 && !has_header(twins[0]) {
        return Vec::new();
    }
    let path = page.path(item, *at);
    let mut rivals = Vec::new();
    for twin in twins.into_iter().filter_map(|twin| page.follow(twin, &path)) {
        let whole = page.text(twin);
        let Some(rival) = whole.strip_prefix(before).and_then(|it| it.strip_suffix(after)) else {
            continue;
        };
        let is_new = !members.iter().any(|member| member.text.eq_ignore_ascii_case(rival))
            && !rivals.iter().any(|known| known == rival);
        if is_new && rival.contains(char::is_alphanumeric) {
            rivals.push(rival.to_owned());
        }
    }
    rivals
}
