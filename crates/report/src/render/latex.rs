//! Tables for a paper. They need the packages booktabs, graphicx and longtable.

use super::{
    cell::with_marks,
    sheet::{Sheet, Shown},
    table::Table,
};

/// A longer table cannot float on one page.
const MOST_FLOATING_ROWS: usize = 30;

/// A column with longer text is set as a paragraph.
const LONGEST_UNBROKEN: usize = 36;

/// TeX cannot set a box of any size.
const LONGEST_CELL: usize = 400;

/// `about` ends the caption, and `number` keeps the labels of several suites apart.
pub(super) fn table(table: &Table<'_>, about: &str, number: usize) -> String {
    if table.rows == 0 {
        return format!("% {}: no rows.\n", table.title);
    }
    let sheet = Sheet::of(table, usize::MAX, None);
    let columns =
        Vec::from_iter((0..sheet.heads.len()).filter(|at| sheet.heads[*at].scale.is_none()));
    let line = |cell: &dyn Fn(usize) -> String| {
        format!("{} \\\\\n", Vec::from_iter(columns.iter().map(|at| cell(*at))).join(" & "))
    };
    let head = format!("\\toprule\n{}\\midrule\n", line(&|at| escaped(sheet.heads[at].label)));
    let body = String::from_iter(sheet.rows.iter().map(|row| line(&|at| cell(&row[at]))));
    let layout = String::from_iter(columns.iter().map(|at| alignment(&sheet, *at)));
    let (title, about, name) = (escaped(table.title), escaped(about), table.name.replace('_', "-"));
    let caption = format!("\\caption[{title}]{{{title}. {about}}}\\label{{tab:{name}-{number}}}");
    let footnotes = sheet.footnotes.iter().zip(1..);
    let footnotes =
        footnotes.map(|(text, at)| format!("\\textsuperscript{{[{at}]}}{}", escaped(text)));
    let notes =
        Vec::from_iter(footnotes.chain(sheet.notes.iter().map(|note| escaped(note)))).join("\n");
    if table.rows > MOST_FLOATING_ROWS {
        return format!(
            "\\begingroup\\scriptsize\\setlength{{\\tabcolsep}}{{3pt}}\n\
             \\begin{{longtable}}{{{layout}}}\n{caption}\\\\\n{head}\\endfirsthead\n{head}\\endhead\n\
             {body}\\bottomrule\n\\end{{longtable}}\n\\noindent {notes}\\par\\endgroup\n"
        );
    }
    format!(
        "\\begin{{table}}[htbp]\n\\centering\\footnotesize\n{caption}\n\
         \\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n\
         \\begin{{tabular}}{{{layout}}}\n{head}{body}\\bottomrule\n\\end{{tabular}}}}\n\
         \\par\\smallskip\\parbox{{\\linewidth}}{{{notes}}}\n\\end{{table}}\n"
    )
}

/// A document that shows the tables of these names.
pub(super) fn document<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let inputs = String::from_iter(names.map(|name| format!("\\input{{{name}}}\\clearpage\n")));
    format!(
        "\\documentclass{{article}}\n\\usepackage[a4paper,landscape,margin=15mm]{{geometry}}\n\
         \\usepackage{{booktabs,graphicx,longtable}}\n\\begin{{document}}\n{inputs}\\end{{document}}\n"
    )
}

fn cell(shown: &Shown) -> String {
    let words = match shown.words.char_indices().nth(LONGEST_CELL) {
        Some((end, _)) => &format!("{}…", &shown.words[..end]),
        None => &shown.words,
    };
    let words = escaped(&with_marks(words, &shown.marks));
    match shown.footnotes[..] {
        [] => words,
        _ => format!("{words}\\textsuperscript{{[{}]}}", shown.footnote_numbers()),
    }
}

fn alignment(sheet: &Sheet, column: usize) -> &'static str {
    let length =
        |it: &Shown| it.words.len() + it.marks.iter().map(|mark| mark.len()).sum::<usize>();
    if sheet.heads[column].holds_figures {
        "r"
    } else if sheet.rows.iter().any(|row| length(&row[column]) > LONGEST_UNBROKEN) {
        "p{5cm}"
    } else {
        "l"
    }
}

fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut previous = ' ';
    for c in text.chars() {
        // Pairs such as `--` and `!` with a backtick would be set as one other sign.
        if c == previous && matches!(c, '-' | '\'' | ',') {
            escaped += "{}";
        }
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            // At the start of a row, these would be read as part of the line break before it.
            '[' | ']' | '*' => escaped.extend(['{', c, '}']),
            '\\' => escaped += "\\textbackslash{}",
            '^' => escaped += "\\textasciicircum{}",
            '~' => escaped += "\\textasciitilde{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            '|' => escaped += "\\textbar{}",
            '`' => escaped += "\\textasciigrave{}",
            '"' => escaped += "\\texttt{\\char34}",
            '−' => escaped += "$-$",
            _ if c.is_control() || c.is_whitespace() => escaped.push(' '),
            _ if is_in_every_font(c) => escaped.push(c),
            // pdfLaTeX stops at a letter that it lacks, so there its number stands in.
            _ => {
                escaped += &format!("{{\\ifdefined\\Umathcode {c}\\else[U+{:04X}]\\fi}}", c as u32)
            }
        }
        previous = c;
    }
    escaped
}

fn is_in_every_font(c: char) -> bool {
    c.is_ascii() || ('À'..='ÿ').contains(&c) && !"ÐðÞþ".contains(c) || "‘’“”–—…×£€".contains(c)
}

#[cfg(test)]
mod tests {
    use super::escaped;

    #[test]
    fn text_never_becomes_a_command() {
        assert_eq!(escaped(r"\input{x} 5% a_b"), r"\textbackslash{}input\{x\} 5\% a\_b");
        assert_eq!(
            escaped("[1cm]\n\n--^^5c"),
            r"{[}1cm{]}  -{}-\textasciicircum{}\textasciicircum{}5c"
        );
        assert_eq!(escaped("é中"), r"é{\ifdefined\Umathcode 中\else[U+4E2D]\fi}");
    }
}
