//! From Python's regex syntax to fancy-regex's. They differ in what needs no escape, and in what
//! is an error.

use crate::compiled;

/// Larger counts cost memory and time, so they become one that the size limit refuses.
const LARGEST_COUNT: u32 = 100_000;

/// Absent if Python would refuse it.
pub(super) fn translate(pattern: &str) -> Option<String> {
    let (mut rest, mut out) = (pattern, String::new());
    let (mut depth, mut can_repeat) = (0_u32, false);
    while !rest.is_empty() {
        if let Some(repeat) = repetition(&mut rest) {
            out += &repeat.filter(|_| can_repeat)?;
            can_repeat = false;
            continue;
        }
        let c = next(&mut rest)?;
        can_repeat = !matches!(c, '^' | '$' | '(' | '|');
        match c {
            '\\' => out += &escape(&mut rest, false)?,
            '[' => out += &class(&mut rest)?,
            '(' => {
                depth += 1;
                out += "(";
                if rest.starts_with('?') {
                    let kind = compiled!(r"^\?(?:[:=!>]|<[=!]|P<\w+>|P=|[ims]*(?:-[ims]+)?:)");
                    out += take(&mut rest, kind)?;
                }
            }
            ')' => {
                depth = depth.checked_sub(1)?;
                out += ")";
            }
            '{' | '}' | ']' => out += &literal(c),
            _ => out.push(c),
        }
    }
    (depth == 0).then_some(out)
}

fn next(rest: &mut &str) -> Option<char> {
    let c = rest.chars().next()?;
    *rest = &rest[c.len_utf8()..];
    Some(c)
}

fn take<'a>(rest: &mut &'a str, start: &regex::Regex) -> Option<&'a str> {
    let (taken, after) = rest.split_at(start.find(rest)?.end());
    *rest = after;
    Some(taken)
}

fn literal(c: char) -> String {
    format!(r"\x{{{:x}}}", u32::from(c))
}

/// Absent if none starts here, and empty inside if it is invalid.
fn repetition(rest: &mut &str) -> Option<Option<String>> {
    let written = take(rest, compiled!(r"^(?:[*+?]|\{(?:[0-9]+|[0-9]*,[0-9]*)\})[?+]?"))?;
    let Some((counts, manner)) = written.strip_prefix('{').and_then(|it| it.split_once('}')) else {
        return Some(Some(written.to_owned()));
    };
    let count = |digits: &str| digits.parse().map_or(LARGEST_COUNT, |n| LARGEST_COUNT.min(n));
    let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
    let least = if least.is_empty() { 0 } else { count(least) };
    Some(match most {
        "" => Some(format!("{{{least},}}{manner}")),
        most => (least <= count(most)).then(|| format!("{{{least},{}}}{manner}", count(most))),
    })
}

/// What follows a backslash.
fn escape(rest: &mut &str, in_class: bool) -> Option<String> {
    let coded = |digits: &str, radix| {
        u32::from_str_radix(digits, radix).ok().and_then(char::from_u32).map(literal)
    };
    if let Some(hex) =
        take(rest, compiled!("^(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8})"))
    {
        return coded(&hex[1..], 16);
    }
    if let Some(octal) = take(rest, compiled!("^(?:0[0-7]{0,2}|[1-3][0-7]{2})")) {
        return coded(octal, 8);
    }
    Some(match next(rest)? {
        // Texts are ASCII by now, and Unicode classes make a counted repeat too large.
        'd' => "[0-9]".into(),
        'w' => "[0-9A-Za-z_]".into(),
        'a' => literal('\x07'),
        'b' if in_class => literal('\x08'),
        'Z' if !in_class => r"\z".into(),
        c @ ('D' | 'W' | 's' | 'S' | 'f' | 'n' | 'r' | 't' | 'v') => format!(r"\{c}"),
        c @ ('A' | 'b' | 'B' | '1'..='9') if !in_class => format!(r"\{c}"),
        c if c.is_ascii_alphanumeric() => return None,
        c => literal(c),
    })
}

/// What follows `[`. Python has no nested classes and no operators on them.
fn class(rest: &mut &str) -> Option<String> {
    let mut out = format!("[{}", take(rest, compiled!(r"^\^?"))?);
    let member = |rest: &mut &str| match next(rest)? {
        '\\' => escape(rest, true),
        c => Some(literal(c)),
    };
    loop {
        let first = member(rest)?;
        out += &first;
        if rest.starts_with('-') && !rest.starts_with("-]") {
            next(rest);
            let last = member(rest)?;
            let code = |it: &str| {
                u32::from_str_radix(it.strip_prefix(r"\x{")?.strip_suffix('}')?, 16).ok()
            };
            (code(&first)? <= code(&last)?).then_some(())?;
            out += &format!("-{last}");
        }
        if let Some(after) = rest.strip_prefix(']') {
            *rest = after;
            return Some(out + "]");
        }
    }
}
