//! Where a value stands literally in one field, and the slot that would give just that text.

use std::{collections::BTreeSet, ops::Range, sync::LazyLock};

use regex::Regex;
use serde_json::Value;
use tiltyard_task::slots::{self, Escape, Variables};

use super::{
    fields::{Field, Part, Syntax, slots_in},
    forms::{Form, forms, is_amount, is_slight, slot},
    words::{cues, cues_beside, is_flag},
};
use crate::{
    backdrop::pattern,
    names::is_id,
    words::{Bars, hits, overlap},
};

/// A value to look for.
pub(super) struct Needle {
    pub name: String,
    pub value: Value,
    pub forms: Vec<Form>,
    /// Words for what it is, by which a small number is told from others that equal it.
    pub cues: BTreeSet<String>,
    /// It is taken for itself only beside one of its cues.
    pub is_slight: bool,
    /// The intent shows it.
    pub is_shown: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Find {
    pub range: Range<usize>,
    pub replacement: String,
    /// SQL has no filters, so each of these needs a parameter of its own.
    pub derived: Vec<Form>,
    /// Otherwise it may be there by chance, and the author decides.
    pub is_sure: bool,
}

/// What surrounds a hit.
pub(super) struct Setting<'a> {
    pub column: Option<&'a str>,
    pub beside: BTreeSet<String>,
    pub is_whole: bool,
}

static REGEX_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?<escape>\\[pP]\{\w+\}|\\(?s:.))|\[(?:\\.|[^\]])*\]|\{[\d,]+\}|\(\?(?:P?<\w+>|[\w-]*)",
    )
});
static ADDRESS_SYNTAX: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?<escape>%[0-7][0-9A-Fa-f])|^[\w-]+:(?://[^/]*)?|[?&][^=&]*="));

impl Needle {
    pub fn new(name: &str, value: &Value, cues: BTreeSet<String>) -> Self {
        Self {
            name: name.to_owned(),
            value: value.clone(),
            forms: forms(name, value),
            cues,
            is_slight: is_slight(value),
            is_shown: false,
        }
    }

    pub fn finds(&self, field: &Field) -> Vec<Find> {
        let source = field.source();
        match field.syntax {
            _ if ["press", "tab"].contains(&field.key.as_str()) => Vec::new(),
            Syntax::Sql(kind) => self.finds_in_sql(field, &source, kind),
            Syntax::Script | Syntax::Expression => self.finds_in_code(field, &source),
            Syntax::Cell | Syntax::Figure if is_amount(&field.value) => {
                Vec::from_iter(self.find_as_figure(field, &source))
            }
            _ => self.finds_in_text(field, &source),
        }
    }

    /// Absent if it is surely something else.
    pub fn is_sure(&self, field: &Field, setting: &Setting) -> Option<bool> {
        let named = setting.column.map(cues).unwrap_or_default();
        let is_related = !self.cues.is_disjoint(&named) || !self.cues.is_disjoint(&setting.beside);
        let is_typed =
            matches!(field.part, Part::Step(_)) && ["text", "option"].contains(&field.key.as_str());
        let (is_figure, is_slight) = (is_amount(&self.value), self.is_slight);
        let is_of_another = is_figure && setting.column.is_some_and(|it| is_id(it) || is_flag(it));
        let is_expected = ["value", "also"].contains(&field.key.as_str())
            && !matches!(field.syntax, Syntax::Sql(_));
        match () {
            // That Acme's cheapest is `Acme Kettle` says nothing of another brand's.
            () if is_expected && (self.is_shown || !setting.is_whole) => Some(false),
            () if is_related || setting.is_whole && (is_typed || !is_figure) => Some(true),
            () if is_of_another => (!is_slight).then_some(false),
            () => Some(!is_slight),
        }
    }

    /// The form that is just this value, of the same type.
    pub fn form_equal_to(&self, value: &Value, column: Option<&str>) -> Option<&Form> {
        let named = column.map(cues).unwrap_or_default();
        let equal = self.forms.iter().filter(|form| form.value == *value);
        let mut suited = equal.filter(|form| form.sort != "cents" || named.contains("cent"));
        suited.clone().find(|form| form.sort == "slug" && named.contains("slug")).or(suited.next())
    }

    /// Each form's hits in `text`, where `written` says how a form would stand there.
    pub fn hits<T: Clone>(
        text: &str,
        written: impl IntoIterator<Item = (String, T)>,
        bars: &Bars,
    ) -> Vec<(Range<usize>, T)> {
        let mut found = Vec::<(Range<usize>, T)>::new();
        let mut written = Vec::from_iter(written);
        // `$5.00` is found before the `5.00` in it.
        written.sort_by_key(|(part, _)| std::cmp::Reverse(part.len()));
        for (part, form) in written {
            for hit in hits(text, &part, bars) {
                if !found.iter().any(|(earlier, _)| overlap(earlier, &hit)) {
                    found.push((hit, form.clone()));
                }
            }
        }
        found.sort_by_key(|(hit, _)| hit.start);
        found
    }

    pub fn written_forms(&self) -> impl Iterator<Item = &Form> {
        self.forms.iter().filter(|form| form.sort != "cents")
    }

    fn find_as_figure(&self, field: &Field, source: &str) -> Option<Find> {
        let column = field.column.as_deref();
        let amount = |form: &&Form| form.text().parse::<f64>().ok();
        let same_amount = || {
            let wanted = source.parse().ok().filter(|_| field.syntax == Syntax::Figure)?;
            self.written_forms().find(|form| amount(form) == Some(wanted))
        };
        let form = same_amount().or_else(|| self.form_equal_to(&field.value, column))?;
        let setting = Setting { column, beside: BTreeSet::new(), is_whole: true };
        let is_sure = self.is_sure(field, &setting)?;
        Some(Find {
            range: 0..source.len(),
            replacement: form.slot(),
            derived: Vec::new(),
            is_sure,
        })
    }

    fn finds_in_text(&self, field: &Field, source: &str) -> Vec<Find> {
        let mut bars = Bars::default();
        let syntax = match field.syntax {
            Syntax::Regex => Some(&*REGEX_SYNTAX),
            Syntax::Address => Some(&*ADDRESS_SYNTAX),
            _ => None,
        };
        for part in syntax.into_iter().flat_map(|syntax| syntax.captures_iter(source)) {
            let list =
                if part.name("escape").is_some() { &mut bars.escapes } else { &mut bars.closed };
            list.extend(part.get(0).map(|whole| whole.range()));
        }
        bars.closed.extend(slots_in(source).into_iter().map(|(range, _)| range));
        let find = |(range, expression): (Range<usize>, String)| {
            let (before, after) = (&source[..range.start], &source[range.end..]);
            // A brace would join the slot's own, and a quantifier takes only the last letter.
            if before.ends_with('{')
                || field.syntax == Syntax::Regex && after.starts_with(['*', '+', '?', '{'])
            {
                return None;
            }
            let (mut column, mut is_clear) = (field.column.as_deref(), true);
            if field.syntax == Syntax::Address {
                column = before.strip_suffix('=').and_then(|rest| rest.rsplit(['?', '&']).next());
                is_clear = !is_in_longer_slug(before, after);
            }
            let is_whole = range.len() == source.len();
            let setting = Setting { column, beside: cues_beside(source, &range), is_whole };
            let is_sure = self.is_sure(field, &setting)? && is_clear;
            Some(Find { range, replacement: slot(&expression), derived: Vec::new(), is_sure })
        };
        Self::hits(source, self.spellings(field, source), &bars)
            .into_iter()
            .filter_map(find)
            .collect()
    }

    /// Each text that a slot of this field could give, with its expression. The first of equals wins.
    fn spellings(&self, field: &Field, source: &str) -> Vec<(String, String)> {
        let mut forms = Vec::from_iter(self.written_forms());
        let mut encodings = vec![""];
        if field.syntax == Syntax::Address {
            // One word reads the same in several forms, which the next value may not.
            let is_wiki = source.contains("/wiki/") || source.contains("title=");
            forms.sort_by_key(|form| match form.sort {
                "underscored" if is_wiki => 0,
                "" => 1,
                "slug" if !source.contains('?') => 2,
                _ => 3,
            });
            encodings.extend([" | form_encoded", " | safe"]);
        }
        let variables = Variables::from_iter([(self.name.clone(), self.value.clone())]);
        let mut all = Vec::new();
        for encoding in encodings {
            for form in &forms {
                let expression = format!("{}{encoding}", form.expression);
                let text = slots::render(&slot(&expression), &variables, field.escape());
                all.extend(text.ok().map(|text| (text, expression)));
            }
        }
        if field.escape() == Escape::Regex {
            // These signs mean themselves with or without a backslash.
            let bare = |text: &str| {
                ["-", "&", "#", "~"]
                    .iter()
                    .fold(text.to_owned(), |text, sign| text.replace(&format!("\\{sign}"), sign))
            };
            all.extend(all.clone().into_iter().map(|(text, expression)| (bare(&text), expression)));
        }
        all
    }
}

/// `kettle` in `/acme-kettle`, though not in `/17-kettle`.
fn is_in_longer_slug(before: &str, after: &str) -> bool {
    before.strip_suffix('-').is_some_and(|rest| rest.ends_with(char::is_alphabetic))
        || after.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        // The first byte of an encoded letter.
        || ["%C", "%D"].iter().any(|lead| after.starts_with(lead))
}
