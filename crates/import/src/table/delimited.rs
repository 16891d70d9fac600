//! CSV and its kin. The separator is the one under which an early row names the most columns.

use tiltyard_task::{Problem, Problems, reading::TextFile};

use super::{
    Grid, Row, cells,
    columns::{REQUIRED, WANTED, key, required_in},
};
use crate::{
    MAX_RESULTS,
    text::{at_line, quoted, too_many},
};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
const MOST_LINES_ABOVE_HEADER: usize = 100;
const LONGEST_HEADER_BYTES: usize = 1 << 16;
/// Decoded text has no such character. It is a row of its own unless a quote was left open.
const END: &str = "\0";

pub(super) fn grid(file: &TextFile) -> Result<Grid, Problems> {
    let (separator, lines_above) = find_header(file)?;
    let body = file.text.splitn(lines_above + 1, '\n').last().unwrap_or_default();
    let text = format!("{}\n{END}", without_padding(body, separator));
    let mut all = rows(&text, separator, lines_above + 1);
    let header = all.next().unwrap_or(Row { line: lines_above + 1, cells: Vec::new() });
    let mut grid =
        Grid { header, rows: Vec::new(), has_semicolons: separator == ';', problems: Vec::new() };
    for row in all.filter(|row| row.cells != [END] && !is_decoration(row)) {
        if grid.rows.len() + grid.problems.len() == MAX_RESULTS {
            return Err(too_many(&file.place()).into());
        }
        if is_header_again(&row, &grid.header) {
            continue;
        }
        match misshapen(file, &row, &grid.header, separator) {
            Some(problem) => grid.problems.push(problem),
            None => grid.rows.push(row),
        }
    }
    Ok(grid)
}

/// Gives the separator, and how many lines are above the header.
fn find_header(file: &TextFile) -> Result<(char, usize), Problems> {
    let first = file.text.lines().next().unwrap_or_default().trim_matches('"').to_lowercase();
    let declared =
        first.strip_prefix("sep=").and_then(|rest| rest.chars().next()).filter(char::is_ascii);
    let (mut best, mut most) = (None, 1);
    for (above, line) in file.text.lines().take(MOST_LINES_ABOVE_HEADER + 1).enumerate() {
        for separator in
            declared.into_iter().chain(SEPARATORS).filter(|_| line.len() <= LONGEST_HEADER_BYTES)
        {
            let named = rows(&without_padding(line, separator), separator, 0)
                .next()
                .map_or(0, |row| required_in(&row.cells));
            if named == REQUIRED {
                return Ok((separator, above));
            }
            if named > most {
                (best, most) = (Some((separator, above)), named);
            }
        }
    }
    best.ok_or_else(|| {
        let (above, line) = file
            .text
            .lines()
            .enumerate()
            .find(|(_, line)| !line.trim().is_empty())
            .unwrap_or_default();
        let message = format!("no header row was found; the file begins with {}", quoted(line));
        let hint = format!("{WANTED}, separated by commas, semicolons, tabs or bars");
        at_line(file, above + 1).problem(message).hint(hint).into()
    })
}

fn rows(text: &str, separator: char, first_line: usize) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator as u8);
    // Records of valid text in memory, of any length, have no way to fail.
    builder.from_reader(text.as_bytes()).into_records().flatten().map(move |record| {
        // A record's position is before the blank lines that lead up to it.
        let (start, line) =
            record.position().map_or((0, 1), |at| (at.byte() as usize, at.line() as usize));
        let blank = text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        Row { line: first_line + line - 1 + blank, cells: record.iter().map(clean).collect() }
    })
}

/// The parser sees a quote only straight after a separator, so the spaces between them go.
fn without_padding(text: &str, separator: char) -> String {
    let (mut in_quotes, mut may_open) = (false, true);
    let keep = |&c: &char| {
        if in_quotes {
            (in_quotes, may_open) = (c != '"', true);
        } else if may_open && c == ' ' {
            return false;
        } else {
            (in_quotes, may_open) = (may_open && c == '"', c == separator || c == '\n');
        }
        true
    };
    text.chars().filter(keep).collect()
}

fn clean(cell: &str) -> String {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{200b}');
    if !cell.contains('\'') {
        return cell.to_owned();
    }
    let pieces = cell.split_inclusive([';', '\t', '\n']).enumerate();
    pieces.map(|(at, piece)| unguarded(piece, at == 0)).collect::<String>().trim().to_owned()
}

/// An export puts `'` before what a spreadsheet would run as a formula, or turn into a value.
fn unguarded(text: &str, opens_cell: bool) -> &str {
    let Some(rest) = text.strip_prefix('\'') else { return text };
    let start = rest.trim_start().trim_start_matches('"');
    let is_value = || {
        rest.starts_with(['\'', '#'])
            || !rest.ends_with('\'') && rest.contains(|c: char| c.is_ascii_digit())
            || ["true", "false"].iter().any(|word| rest.eq_ignore_ascii_case(word))
    };
    if start.starts_with(FORMULA_STARTS) || opens_cell && is_value() { rest } else { text }
}

/// A blank row, a comment, or a rule or a fence of Markdown's.
fn is_decoration(row: &Row) -> bool {
    let is_rule = |cell: &String| cell.chars().all(|c| c == '-' || c == ':');
    let is_remark = |cell: &String| cell.starts_with(['#', '`']) && !cell.contains('\n');
    row.cells.iter().all(is_rule) || matches!(&row.cells[..], [only] if is_remark(only))
}

/// As in files that were joined end to end.
fn is_header_again(row: &Row, header: &Row) -> bool {
    row.cells.len() == header.cells.len()
        && row.cells.iter().zip(&header.cells).all(|(cell, heading)| key(cell) == key(heading))
}

fn misshapen(file: &TextFile, row: &Row, header: &Row, separator: char) -> Option<Problem> {
    let place = at_line(file, row.line);
    if row.cells.iter().any(|cell| holds_rows(cell, separator)) {
        let message = "a quote opens here and is not closed, so it takes in the rows below";
        return Some(place.problem(message).hint("close the quote, or remove it"));
    }
    let cells = row.cells.iter().rposition(|cell| !cell.is_empty())? + 1;
    let columns = header.cells.len();
    (cells > columns).then(|| {
        let hint = format!("put quotes around a value that has {separator:?} in it");
        place.problem(format!("the row has {cells} cells, but the header has {columns}")).hint(hint)
    })
}

/// Tells rows that a stray quote took in from a remark of several lines.
fn holds_rows(cell: &str, separator: char) -> bool {
    let is_row = |line: &str| {
        let parts = || line.split(separator).map(str::trim);
        parts().any(|part| cells::kind(part).is_ok())
            && parts().any(|part| cells::verdict(part).is_ok())
    };
    cell.contains(END) || cell.lines().skip(1).any(is_row)
}
