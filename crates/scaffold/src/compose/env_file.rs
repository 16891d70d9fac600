//! `.env` and `env_file`, by Compose's rules. No error repeats a line, which may hold a password.

use std::path::Path;

use tiltyard_task::{Problems, reading::TextFile};

use super::variables::Variables;

/// In order. A name that stands alone has no value here. `raw` is `format: raw`.
pub(super) fn read(
    path: &Path,
    raw: bool,
    known: &Variables,
) -> Result<Vec<(String, Option<String>)>, Problems> {
    let file = TextFile::read(path)?;
    let mut variables = known.clone();
    let (mut found, mut rest) = (Vec::new(), file.text.as_str());
    loop {
        rest = rest.trim_start();
        let at = file.text.len() - rest.len();
        let wrong = |message: String| Problems::from(file.place_at(at).problem(message));
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        if line.is_empty() {
            return Ok(found);
        } else if line.starts_with('#') {
            rest = after;
            continue;
        }
        let end = line.find(['=', ':']);
        let name = line[..end.unwrap_or(line.len())].trim();
        let name = name.strip_prefix("export ").unwrap_or(name).trim_start();
        if name.is_empty() || name.contains(|c: char| !c.is_alphanumeric() && !"_.-".contains(c)) {
            return Err(wrong("is not `NAME=value`".into()));
        }
        let value;
        (value, rest) = match end {
            None => (None, after),
            Some(end) if raw => (Some(line[end + 1..].to_owned()), after),
            Some(end) => {
                let (value, after) = value_of(&rest[end + 1..], &mut variables).map_err(wrong)?;
                (Some(value), after)
            }
        };
        if let Some(value) = value.clone().filter(|_| !known.values.contains_key(name)) {
            variables.values.insert(name.to_owned(), value);
        }
        found.push((name.to_owned(), value));
    }
}

/// Also gives what follows its last line.
fn value_of<'a>(text: &'a str, variables: &mut Variables) -> Result<(String, &'a str), String> {
    let next_line = |text: &'a str| text.split_once('\n').unwrap_or((text, ""));
    let start = text.trim_start_matches([' ', '\t']);
    let Some(quote) = start.chars().next().filter(|first| "\"'".contains(*first)) else {
        let (line, after) = next_line(text);
        let line = line.split(" #").next().unwrap_or_default();
        return Ok((variables.plain(line.trim())?, after));
    };
    let (mut value, mut chars) = (String::new(), start[1..].chars());
    loop {
        match chars.next().ok_or("has a quote that is not closed")? {
            end if end == quote => break,
            '\\' => match (chars.next().unwrap_or('\\'), quote) {
                (escaped, _) if escaped == quote => value.push(quote),
                ('n', '"') => value.push('\n'),
                ('r', '"') => value.push('\r'),
                ('t', '"') => value.push('\t'),
                ('\\', '"') => value.push('\\'),
                ('$', '"') => value += "$$",
                (other, _) => value.extend(['\\', other]),
            },
            other => value.push(other),
        }
    }
    let value = if quote == '"' { variables.plain(&value)? } else { value };
    Ok((value, next_line(chars.as_str()).1))
}
