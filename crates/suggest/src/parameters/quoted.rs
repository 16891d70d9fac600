//! Where a value stands in SQL, JavaScript or an expression: only ever in a constant.

use std::{collections::BTreeSet, ops::Range, sync::LazyLock};

use regex::Regex;
use tiltyard_data::DatabaseKind;

use super::{
    fields::{Field, Syntax, slots_in},
    finds::{Find, Needle, Setting},
    forms::Form,
    sql,
    words::cues_beside,
};
use crate::{
    backdrop::pattern,
    sql::joined,
    words::{Bars, overlap},
};

/// Comments, templates and regular expressions are passed over, with any quotes in them.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    let texts = r#"(?<text>'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*")"#;
    let others =
        r"//[^\n]*|/\*(?s:.*?)\*/|`(?:\\.|[^`\\])*`|[(,=:]\s*/(?:\\.|[^/\\\n*])(?:\\.|[^/\\\n])*/";
    pattern(&format!(r"\{{\{{.*?\}}\}}|{texts}|{others}"))
});
static TAKES_A_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:querySelector\w*|closest|matches|getElements?By\w+|Attribute|attribute=|attr|map|select|reject|date)\(?\s*$",
    )
});
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\(?s:.)"));

fn escapes_in(text: &str) -> Bars {
    Bars { escapes: ESCAPE.find_iter(text).map(|it| it.range()).collect(), closed: Vec::new() }
}

/// The text between the hits in quotes, with `write`'s code for each hit.
fn parts(
    inner: &str,
    quote: &str,
    hits: &[(Range<usize>, &Form)],
    write: impl Fn(&Form) -> String,
) -> Vec<String> {
    let quoted = |text: &str| (!text.is_empty()).then(|| format!("{quote}{text}{quote}"));
    let (mut parts, mut at) = (Vec::new(), 0);
    for (hit, form) in hits {
        parts.extend(quoted(&inner[at..hit.start]).into_iter().chain([write(form)]));
        at = hit.end;
    }
    parts.extend(quoted(&inner[at..]));
    parts
}

impl Needle {
    /// The parameter that has the value in this form.
    pub fn name_of(&self, form: &Form) -> String {
        if form.sort.is_empty() {
            self.name.clone()
        } else {
            format!("{}_{}", self.name, form.sort)
        }
    }

    pub fn finds_in_sql(&self, field: &Field, source: &str, kind: DatabaseKind) -> Vec<Find> {
        let parameter = |form: &Form| format!(":{}", self.name_of(form));
        let find = |constant: sql::Constant| {
            let column = constant.column.as_deref();
            let mut setting = Setting { column, beside: BTreeSet::new(), is_whole: true };
            let (forms, parts) = match self.form_equal_to(&constant.value, column) {
                Some(form) => (vec![form], vec![parameter(form)]),
                None if constant.value.is_string() => {
                    let inner = &source[constant.range.start + 1..constant.range.end - 1];
                    let written =
                        self.written_forms().map(|it| (sql::escaped(&it.text(), kind), it));
                    let hits = Self::hits(inner, written, &escapes_in(inner));
                    (setting.beside, setting.is_whole) =
                        (cues_beside(inner, &hits.first()?.0), false);
                    (
                        hits.iter().map(|(_, form)| *form).collect(),
                        parts(inner, "'", &hits, parameter),
                    )
                }
                None => return None,
            };
            // As in `EXISTS (SELECT 1 …)` and `count(*) > 0`.
            if column.is_none() && constant.value.as_u64().is_some_and(|number| number < 2) {
                return None;
            }
            Some(Find {
                is_sure: self.is_sure(field, &setting)?,
                range: constant.range,
                replacement: joined(&parts, kind),
                derived: forms.into_iter().filter(|form| !form.sort.is_empty()).cloned().collect(),
            })
        };
        sql::constants(source, kind).into_iter().filter_map(find).collect()
    }

    pub fn finds_in_code(&self, field: &Field, source: &str) -> Vec<Find> {
        let is_script = field.syntax == Syntax::Script;
        let slots = slots_in(source);
        let find = |text: regex::Match| {
            let (quote, inner) = (&text.as_str()[..1], &text.as_str()[1..text.len() - 1]);
            let escaped =
                |text: String| text.replace('\\', "\\\\").replace(quote, &format!("\\{quote}"));
            let texts = self.written_forms().filter(|form| form.value.is_string());
            let written = texts.map(|form| (escaped(form.text()), form));
            let mut hits = Self::hits(inner, written, &escapes_in(inner));
            if TAKES_A_NAME.is_match(&source[..text.start()]) {
                // Of a selector, only an attribute's value is the page's data.
                hits.retain(|(hit, _)| {
                    let open = inner[..hit.start].rsplit_once('[').map(|(_, rest)| rest);
                    open.is_some_and(|rest| rest.contains('=') && !rest.contains(']'))
                });
            }
            let (first, _) = hits.first()?;
            let is_whole = first.len() == inner.len();
            let setting = Setting { column: None, beside: cues_beside(inner, first), is_whole };
            let write = |form: &Form| if is_script { form.slot() } else { form.expression.clone() };
            let joined =
                parts(inner, quote, &hits, write).join(if is_script { " + " } else { " ~ " });
            Some(Find {
                range: text.range(),
                replacement: if is_whole { joined } else { format!("({joined})") },
                derived: Vec::new(),
                is_sure: self.is_sure(field, &setting)?,
            })
        };
        let texts = CODE.captures_iter(source).filter_map(|token| token.name("text"));
        let outside = |text: &regex::Match| !slots.iter().any(|(it, _)| overlap(it, &text.range()));
        texts.filter(outside).filter_map(find).collect()
    }
}
