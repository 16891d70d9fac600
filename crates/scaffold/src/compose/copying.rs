//! The files of a project that are copied into its pack.

use std::{
    fs,
    path::{Path, PathBuf},
};

use globset::{GlobBuilder, GlobMatcher};
use tiltyard_task::reading::TextFile;

use super::{
    Work,
    file::{items, scalar},
};
use crate::plan::Content;

/// The limits of a pack's build folder.
const MOST_BYTES: u64 = 64 << 20;
const MOST_FILES: usize = 10_000;
const DEEPEST_FOLDER: usize = 28;
/// Counts what is ignored too, so that a huge folder is given up quickly.
const MOST_VISITS: usize = 200_000;
/// A shorter password occurs in files by chance.
const LEAST_SOUGHT_BYTES: usize = 8;

#[derive(Default)]
pub(super) struct Listing {
    /// Each with its path from the folder, which is empty if a single file was listed.
    pub files: Vec<(String, PathBuf)>,
    links: Vec<String>,
    private: Vec<String>,
    bytes: u64,
    visits: usize,
}

/// The patterns of a `.dockerignore`, each with whether it excludes.
#[derive(Default)]
pub(super) struct Ignored(Vec<(GlobMatcher, bool)>);

impl Ignored {
    pub fn of(context: &Path) -> Self {
        let text = TextFile::read(&context.join(".dockerignore")).map(|file| file.text);
        let text = text.unwrap_or_default();
        let lines = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
        let rule = |line: &str| {
            let glob = line.trim_start_matches('!').trim_start_matches("./").trim_matches('/');
            let glob = GlobBuilder::new(glob).literal_separator(true).build().ok()?;
            Some((glob.compile_matcher(), !line.starts_with('!')))
        };
        Self(lines.filter_map(rule).collect())
    }

    /// The last pattern that matches it, or a folder above it, decides.
    fn excludes(&self, path: &str) -> bool {
        let matches = |glob: &GlobMatcher| Path::new(path).ancestors().any(|it| glob.is_match(it));
        self.0.iter().rev().find(|(glob, _)| matches(glob)).is_some_and(|(_, excludes)| *excludes)
    }

    fn may_spare_within(&self, folder: &str) -> bool {
        let spared = self.0.iter().filter(|(_, excludes)| !excludes).map(|it| it.0.glob().glob());
        spared.into_iter().any(|glob| glob.starts_with(folder) || glob.starts_with('*'))
    }
}

impl Work<'_> {
    /// The error says why it cannot be copied.
    pub(super) fn list(&self, source: &Path, ignored: &Ignored) -> Result<Listing, String> {
        let mut listing = Listing::default();
        let own = format!("{}/", self.image_folder());
        let earlier = Vec::from_iter(self.plan.files.iter().filter(|it| it.0.starts_with(&own)));
        for (_, content) in &earlier {
            if let Content::CopyOf(path) = content {
                listing.bytes += fs::metadata(path).map_or(0, |about| about.len());
            }
        }
        listing.visit(source, "", ignored, &self.private_files())?;
        match listing.files.len() + earlier.len() < MOST_FILES {
            true => Ok(listing),
            false => Err(format!("it has more than {MOST_FILES} files")),
        }
    }

    /// Puts the files at `to` in its image's folder, and names what was left out of `shown`.
    pub(super) fn copy(&mut self, listing: Listing, to: &str, shown: &str) {
        let sought = self.variables.secrets.values().flatten();
        let sought = Vec::from_iter(sought.filter(|it| it.len() >= LEAST_SOUGHT_BYTES).cloned());
        let mut telling = Vec::new();
        for (path, source) in listing.files {
            let holds = |text: String| sought.iter().any(|secret| text.contains(secret));
            if !sought.is_empty() && fs::read_to_string(&source).is_ok_and(holds) {
                telling.push(file_name(&source));
                continue;
            }
            let parts = [self.image_folder(), to.to_owned(), path];
            let parts = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()));
            self.plan.files.insert(parts.join("/"), Content::CopyOf(source));
        }
        for (names, why) in [
            (listing.links, "a pack takes no links"),
            (listing.private, "such files hold secrets"),
            (telling, "a password from the environment is in there"),
        ] {
            if !names.is_empty() {
                let more = if names.len() > 5 { " and more" } else { "" };
                let names = names[..names.len().min(5)].join("`, `");
                self.note(format!("of `{shown}`, `{names}`{more} is not copied, since {why}."));
            }
        }
    }

    /// The environment files and secrets that the Compose file names.
    fn private_files(&self) -> Vec<PathBuf> {
        let services = self.compose.services.iter();
        let env_files = services.flat_map(|service| items(&service.keys["env_file"]));
        let env_files = env_files.map(|entry| entry.get("path").unwrap_or(entry));
        let secrets = self.compose.document["secrets"].as_object().into_iter().flatten();
        let written =
            env_files.chain(secrets.map(|(_, secret)| &secret["file"])).filter_map(scalar);
        let paths = written.filter_map(|path| self.variables.clone().plain(&path).ok());
        paths.filter_map(|path| self.compose.folder().join(path).canonicalize().ok()).collect()
    }
}

impl Listing {
    fn visit(
        &mut self,
        source: &Path,
        path: &str,
        ignored: &Ignored,
        private: &[PathBuf],
    ) -> Result<(), String> {
        let unreadable = |error| format!("`{}` cannot be read ({error})", file_name(source));
        let (about, name) = (source.symlink_metadata().map_err(unreadable)?, file_name(source));
        let is_ignored = !path.is_empty() && ignored.excludes(path);
        self.visits += 1;
        if self.visits > MOST_VISITS || self.files.len() > MOST_FILES {
            return Err(format!("it has more than {MOST_FILES} files"));
        } else if path.matches('/').count() > DEEPEST_FOLDER {
            return Err(format!("it is more than {DEEPEST_FOLDER} folders deep"));
        }
        if name == ".git" || is_ignored && !(about.is_dir() && ignored.may_spare_within(path)) {
        } else if is_private(&name) || private.iter().any(|other| other == source) {
            self.private.push(if path.is_empty() { name } else { path.to_owned() });
        } else if about.is_dir() {
            let entries = fs::read_dir(source).map_err(unreadable)?.flatten();
            let mut entries = Vec::from_iter(entries.map(|entry| entry.path()));
            entries.sort();
            for entry in entries {
                let inner = format!("{path}/{}", file_name(&entry));
                self.visit(&entry, inner.trim_start_matches('/'), ignored, private)?;
            }
        } else if about.is_file() {
            self.bytes += about.len();
            if self.bytes > MOST_BYTES {
                return Err(format!("it holds more than {} MB", MOST_BYTES >> 20));
            }
            self.files.push((path.to_owned(), source.to_owned()));
        } else {
            self.links.push(if path.is_empty() { name } else { path.to_owned() });
        }
        Ok(())
    }
}

fn is_private(name: &str) -> bool {
    let is_sample =
        [".example", ".sample", ".dist", ".template"].iter().any(|it| name.ends_with(it));
    !is_sample && (name.ends_with(".env") || name.starts_with(".env."))
        || [".ssh", ".aws", ".netrc", ".pgpass", "id_rsa", "id_ed25519"].contains(&name)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
