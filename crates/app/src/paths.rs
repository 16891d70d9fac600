//! Paths that a person typed where no shell reads them.

use std::path::PathBuf;

/// Reads `~` as the home folder.
pub fn typed_path(typed: &str) -> PathBuf {
    let at_home = typed.strip_prefix("~/").or((typed == "~").then_some("")).zip(dirs::home_dir());
    at_home.map_or_else(|| typed.into(), |(rest, home)| home.join(rest))
}

/// The same, without the spaces and quotes that it may have been copied with.
pub(crate) fn pasted_path(pasted: &str) -> PathBuf {
    typed_path(pasted.trim().trim_matches(['"', '\'']))
}
