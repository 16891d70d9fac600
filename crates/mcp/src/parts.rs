//! Cuts long text into parts, since hosts cap the size of a tool's result.

/// Some 6,000 tokens of a tree.
const PART_BYTES: usize = 20_000;

/// The part of that number, from 1, and how to get the next by calling `tool`.
pub(crate) fn part(text: &str, number: usize, tool: &str) -> Result<String, String> {
    let parts = split(text, PART_BYTES);
    let total = parts.len();
    let part = number.checked_sub(1).and_then(|index| parts.get(index));
    let part = part.ok_or_else(|| format!("There is no part {number}: the last is {total}."))?;
    let next = number + 1;
    Ok(match total {
        1 => (*part).to_owned(),
        _ if number == total => format!("{part}\n(Part {number} of {total}, the last.)"),
        _ => format!("{part}\n(Part {number} of {total}. For more, call {tool} with part={next}.)"),
    })
}

/// At line ends, but for a line that is itself too long. There is always a part.
fn split(mut text: &str, most: usize) -> Vec<&str> {
    let mut parts = Vec::new();
    while text.len() > most {
        let room = &text[..text.floor_char_boundary(most)];
        let (part, rest) = text.split_at(room.rfind('\n').map_or(room.len(), |end| end + 1));
        parts.push(part);
        text = rest;
    }
    parts.push(text);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_end_with_their_lines_and_lose_nothing() {
        assert_eq!(split("", 5), [""]);
        assert_eq!(split("ab\ncd\nef", 7), ["ab\ncd\n", "ef"]);
        assert_eq!(split("a\nééééé", 5), ["a\n", "éé", "éé", "é"]);
    }

    #[test]
    fn a_part_says_how_to_go_on() {
        let text = "line\n".repeat(PART_BYTES / 4);
        assert!(part(&text, 1, "observe").unwrap().ends_with("call observe with part=2.)"));
        assert!(part(&text, 2, "observe").unwrap().ends_with("(Part 2 of 2, the last.)"));
        assert_eq!(part(&text, 3, "observe").unwrap_err(), "There is no part 3: the last is 2.");
        assert_eq!(part("short", 1, "observe").unwrap(), "short");
    }
}
