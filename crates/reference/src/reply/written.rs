//! Finds the calls in a reply, however the model has wrapped them.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    is_known,
    literal::{Argument, arguments},
};

const FENCE: &str = "```";
const BRACKET_VERBS: &str = "click hover type select upload press scroll goto tab_focus stop";
const LONE_VERBS: &str = "go_back go_forward new_tab close_tab";

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Written {
    pub source: String,
    pub form: Form,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Form {
    Call {
        name: String,
        arguments: Vec<Argument>,
    },
    /// WebArena's grammar, such as `click [12]`.
    Brackets,
}

type Calls = Vec<Result<Written, String>>;

/// The reasoning, and the calls or what is wrong with them. Calls in thinking tags are drafts.
pub(super) fn split(reply: &str) -> (String, Calls) {
    static THINKING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?is)\A(.*?)</(?:think|thinking|reasoning)>").expect("a constant")
    });
    static TAGS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)</?(?:think|thinking|reasoning)>").expect("a constant"));
    let (thinking, body) = match THINKING.find(reply) {
        // Thinking that follows the calls leaves nothing after it.
        Some(found) if !reply[found.end()..].trim().is_empty() => reply.split_at(found.end()),
        Some(_) => match TAGS.find(reply).filter(|first| !first.as_str().starts_with("</")) {
            Some(open) => (&reply[open.start()..], &reply[..open.start()]),
            None => (reply, ""),
        },
        None => ("", reply),
    };
    let (prose, calls) = last_block(body, "<action>", "</action>")
        .or_else(|| last_block(body, "<actions>", "</actions>"))
        .or_else(|| last_block(body, FENCE, FENCE))
        .unwrap_or_else(|| unwrapped(body));
    (TAGS.replace_all(&format!("{thinking}{prose}"), "").trim().to_owned(), calls)
}

/// The last block that holds calls, with those that come straight before it.
fn last_block(text: &str, open: &str, close: &str) -> Option<(String, Calls)> {
    let mut chosen: Option<(usize, usize, Calls)> = None;
    let mut from = 0;
    while let Some(found) = text[from..].find(open) {
        let start = from + found;
        let (calls, rest) = lines(&text[start + open.len()..], Some(close));
        from = text.len() - rest.len();
        let is_code = open == FENCE && !calls.iter().any(is_meant);
        match &mut chosen {
            _ if calls.is_empty() || is_code => {}
            Some((_, end, earlier)) if text[*end..start].trim().is_empty() => {
                earlier.extend(calls);
                *end = from;
            }
            _ => chosen = Some((start, from, calls)),
        }
    }
    chosen.map(|(start, end, calls)| (format!("{}{}", &text[..start], &text[end..]), calls))
}

/// Calls that begin lines, or else the only one inside a sentence.
fn unwrapped(text: &str) -> (String, Calls) {
    let mut calls: Calls = lines(text, None).0.into_iter().filter(is_meant).collect();
    if calls.is_empty() {
        let starts = text.match_indices([' ', '`', '"', '>', ':']).map(|(at, _)| &text[at + 1..]);
        let inline = starts.filter_map(|rest| Some(call_at(rest, Some("`"))?.0));
        calls = inline.filter(|call| call.is_ok() && is_meant(call)).take(2).collect();
        return (text.to_owned(), if calls.len() == 1 { calls } else { Vec::new() });
    }
    let sources = calls.iter().flatten().map(|call| &call.source);
    (sources.fold(text.to_owned(), |prose, source| prose.replacen(source, "", 1)), calls)
}

fn is_meant(call: &Result<Written, String>) -> bool {
    !matches!(call, Ok(Written { form: Form::Call { name, .. }, .. }) if !is_known(name))
}

/// Reads up to `close`, where that is outside quotes, and gives what follows it.
fn lines<'a>(mut rest: &'a str, close: Option<&str>) -> (Calls, &'a str) {
    static DECORATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\A(?:[\s;,*`-]|[0-9]+[.)]|actions?\**:|<action>)").expect("a constant")
    });
    let mut calls = Vec::new();
    while !rest.is_empty() {
        if let Some(after) = close.and_then(|close| rest.strip_prefix(close)) {
            return (calls, after);
        }
        rest = if let Some(found) = DECORATION.find(rest) {
            &rest[found.end()..]
        } else if let Some((call, after)) = call_at(rest, close) {
            calls.push(call);
            after
        } else {
            &rest[line_end(rest, close)..]
        };
    }
    (calls, rest)
}

fn line_end(text: &str, close: Option<&str>) -> usize {
    let line = text.split('\n').next().unwrap_or(text);
    close.and_then(|close| line.find(close)).unwrap_or(line.len())
}

fn call_at<'a>(text: &'a str, close: Option<&str>) -> Option<(Result<Written, String>, &'a str)> {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let (name, after) = text.split_at(end.unwrap_or(text.len()));
    let written =
        |end: usize, form| (Ok(Written { source: text[..end].into(), form }), &text[end..]);
    let is_among = |verbs: &str| verbs.split(' ').any(|verb| verb == name);
    if let Some(inside) = after.strip_prefix('(').filter(|_| !name.is_empty()) {
        return match arguments(inside) {
            Ok((arguments, rest)) => {
                Some(written(text.len() - rest.len(), Form::Call { name: name.into(), arguments }))
            }
            Err(problem) => is_known(name)
                .then(|| (Err(format!("in `{name}`, {problem}")), &text[line_end(text, close)..])),
        };
    }
    if is_among(LONE_VERBS)
        && after[..line_end(after, close)].trim_matches([' ', '\r', '`']).is_empty()
    {
        return Some(written(name.len(), Form::Brackets));
    }
    let inside =
        after.trim_start_matches(' ').strip_prefix('[').filter(|_| is_among(BRACKET_VERBS))?;
    // A response in JSON may take several lines.
    let reach = match name == "stop" && inside.trim_start().starts_with('{') {
        true => close.and_then(|close| text.find(close)).unwrap_or(text.len()),
        false => line_end(text, close),
    };
    Some(written(text[..reach].rfind(']')? + 1, Form::Brackets))
}
