//! Reads cells that were copied from a spreadsheet.

/// Tabs part cells and line ends part rows, except in quotes. Empty rows are left out.
pub(super) fn rows(text: &str) -> Vec<Vec<String>> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let (mut rows, mut row, mut rest) = (Vec::new(), Vec::new(), text.as_str());
    loop {
        let plain = || {
            let (cell, after) = rest.split_at(rest.find(['\t', '\n']).unwrap_or(rest.len()));
            (cell.trim().to_owned(), after)
        };
        let (cell, after) = quoted(rest).unwrap_or_else(plain);
        row.push(cell);
        if !after.starts_with('\t') {
            let done = std::mem::take(&mut row);
            rows.extend(done.iter().any(|cell| !cell.is_empty()).then_some(done));
        }
        let Some(next) = after.get(1..) else { return rows };
        rest = next;
    }
}

/// A spreadsheet quotes a cell only for a tab, a line end or a quote in it.
fn quoted(text: &str) -> Option<(String, &str)> {
    let inside = text.strip_prefix('"')?;
    let mut end = inside.find('"')?;
    while inside[end + 1..].starts_with('"') {
        end += 2 + inside[end + 2..].find('"')?;
    }
    let (cell, after) = (&inside[..end], &inside[end + 1..]);
    let is_whole = after.is_empty() || after.starts_with(['\t', '\n']);
    (is_whole && cell.contains(['\t', '\n', '"'])).then(|| (cell.replace("\"\"", "\""), after))
}
