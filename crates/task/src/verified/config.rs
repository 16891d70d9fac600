//! The site addresses in upstream's configuration files. Nothing else in them is read.

use std::collections::BTreeMap;
use std::path::Path;

use crate::fields::{Field, Reader};
use crate::file::TextFile;
use crate::webarena::known_site;
use crate::{Problems, json};

/// Each site's addresses by its placeholder, the active one first.
pub(crate) type SiteUrls = BTreeMap<String, Vec<String>>;

/// A file that is not there names no sites.
pub(super) fn read(path: &Path) -> Result<SiteUrls, Problems> {
    if !path.exists() {
        return Ok(SiteUrls::new());
    }
    let file = TextFile::read(path)?;
    let config =
        serde_json::from_str(&file.text).map_err(|error| json::syntax(&file, 0, &error))?;
    let reader = Reader::new(file.place(), BTreeMap::new());
    reader.finish(sites(&reader.root(&config)))
}

fn sites(root: &Field) -> Option<SiteUrls> {
    let Some(environments) = root.table()?.get("environments") else {
        return Some(SiteUrls::new());
    };
    let site = |(key, field): (&str, Field)| {
        let name = known_site(&field, &key.trim_matches('_').to_lowercase())?;
        Some((format!("__{}__", name.to_uppercase()), urls(&field)?))
    };
    let sites = environments.table()?.entries().filter_map(site).collect::<Vec<_>>();
    Some(sites.into_iter().filter(|(_, urls)| !urls.is_empty()).collect())
}

fn urls(site: &Field) -> Option<Vec<String>> {
    let table = site.table()?;
    let url = |url: &Field| Some(url.filled_text()?.trim().trim_end_matches('/').to_owned());
    let mut urls = table.required("urls", |urls| urls.list(url))?;
    let last = urls.len().checked_sub(1)?;
    let active = table.optional("active_url_idx", |index| index.whole(0..=last));
    urls[..=active.unwrap_or(0)].rotate_right(1);
    Some(urls)
}
