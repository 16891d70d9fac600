//! One page of a long list, and the links to the others.

use askama::Template;
use askama::filters::HtmlSafe;

use crate::Form;

/// Renders as page links, or as nothing if the list fits on one page.
#[derive(Template)]
#[template(path = "pager.html")]
pub struct Pager {
    pub total: i64,
    page: i64,
    size: i64,
    path: String,
    query: Form,
}

impl HtmlSafe for Pager {}

impl Pager {
    /// The page that `query` asks for, or the nearest that exists. Links keep the rest of `query`.
    pub fn new(path: &str, query: &Form, size: i64, total: i64) -> Self {
        let mut pager =
            Self { total, page: 1, size, path: path.into(), query: query.clone().without("page") };
        pager.page = query.number("page").unwrap_or(1).clamp(1, pager.pages());
        pager
    }

    /// The end of the list's SQL query.
    pub fn limit(&self) -> String {
        format!("LIMIT {} OFFSET {}", self.size, self.offset())
    }

    /// Such as `13–24 of 57`.
    pub fn span(&self) -> String {
        let last = self.total.min(self.offset() + self.size);
        format!("{}–{last} of {}", last.min(self.offset() + 1), self.total)
    }

    fn offset(&self) -> i64 {
        (self.page - 1) * self.size
    }

    fn pages(&self) -> i64 {
        ((self.total + self.size - 1) / self.size).max(1)
    }

    fn url(&self, page: &i64) -> String {
        match page {
            1 => self.query.url(&self.path),
            _ => self.query.clone().and("page", &page.to_string()).url(&self.path),
        }
    }

    /// The ends and the neighbourhood of this page; `None` is a gap.
    fn stops(&self) -> Vec<Option<i64>> {
        let shown = |page: &i64| [1, self.pages()].contains(page) || (page - self.page).abs() <= 2;
        let mut stops: Vec<_> = (1..=self.pages()).map(|page| Some(page).filter(shown)).collect();
        stops.dedup();
        stops
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_out_of_range_becomes_the_nearest() {
        for (page, total, span) in [
            ("2", 25, "11–20 of 25"),
            ("9223372036854775807", 25, "21–25 of 25"),
            ("-1", 25, "1–10 of 25"),
            ("x", 0, "0–0 of 0"),
        ] {
            assert_eq!(Pager::new("/", &Form::default().and("page", page), 10, total).span(), span);
        }
    }
}
