//! Placeholders such as `__GITLAB__`, and the URLs they stand for.

use std::cmp::Reverse;

/// A task's own sites, each as a placeholder and a URL.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sites<'a>(pub &'a [(String, String)]);

impl Sites<'_> {
    /// Absent unless the text starts with a placeholder.
    pub fn expand(self, text: &str) -> Option<String> {
        let (placeholder, url) = self.0.iter().find(|(name, _)| text.starts_with(name))?;
        Some(text.replace(placeholder, url.trim_end_matches('/')))
    }

    /// Only the longest URL that is found is replaced. Absent if none is.
    pub fn collapse(self, text: &str) -> Option<String> {
        let urls = self.0.iter().map(|(name, url)| (name, url.trim_end_matches('/')));
        let found = urls.filter(|(_, url)| !url.is_empty() && text.contains(url));
        let (placeholder, url) = found.min_by_key(|(_, url)| Reverse(url.len()))?;
        Some(text.replace(url, placeholder))
    }

    pub fn collapsed(self, text: &str) -> String {
        self.collapse(text).unwrap_or_else(|| text.to_owned())
    }
}
