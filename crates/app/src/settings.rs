//! `settings.toml` in the data folder.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use tiltyard_model::Viewport;
use tiltyard_task::reading::TextFile;

use crate::{
    AppError, Options, SiteOptions,
    judging::JudgeSettings,
    keys::{AGENT_VARIABLE, JUDGE_VARIABLE},
    reference::ReferenceOptions,
    workspace::write_whole,
};

const FILE_NAME: &str = "settings.toml";
const LARGEST_FILE_BYTES: u64 = 1 << 20;
const VIEWPORT_SIDES: RangeInclusive<u32> = 200..=4096;
pub(crate) const MAX_NAME_CHARS: usize = 100;
const MAX_POOL: u8 = 64;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub person: Option<String>,
    pub chromium: Option<PathBuf>,
    pub pool: Option<u8>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub packs: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tell_impossible: bool,
    pub viewport: Option<Viewport>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sites: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub resets: BTreeMap<String, String>,
    pub judge: Option<JudgeSettings>,
    /// In memory it is the first that named a model, and later changes are read from the file.
    pub agent: Option<ReferenceOptions>,
    /// The data folder, for those that are in force.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
    /// Those of `sites` that the file has and no flag names. Such a line may outlast its pack.
    #[serde(skip)]
    pub saved_sites: BTreeSet<String>,
}

impl Settings {
    /// The file's settings, under what the command line and the environment say.
    pub fn in_force(options: &Options, sites: &SiteOptions) -> Result<Self, AppError> {
        let mut settings = Self::read(&options.data)?;
        settings.folder = Some(options.data.clone());
        settings.chromium = options.chromium.clone().or(settings.chromium);
        settings.viewport = options.viewport.or(settings.viewport);
        settings.saved_sites = settings.sites.keys().cloned().collect();
        for name in options.sites.keys().chain(sites.resets.keys()) {
            settings.saved_sites.remove(name);
        }
        for (name, address) in &options.sites {
            let saved = settings.sites.insert(name.clone(), address.clone());
            // That reset would leave this site as it is, and wipe one that may be in use.
            if saved.is_some_and(|saved| whole_address(&saved) != whole_address(address))
                && settings.resets.remove(name).is_some()
                && !sites.resets.contains_key(name)
            {
                tracing::warn!(
                    "`{name}` is not reset, since the reset in {FILE_NAME} is for the address \
                     there; give this one its own with `--reset`"
                );
            }
        }
        settings.resets.extend(sites.resets.clone());
        settings.packs.extend(sites.packs.clone());
        settings.pool = sites.pool.or(settings.pool);
        if settings.pool.is_some_and(|pool| pool > MAX_POOL) {
            return Err(AppError::Input(format!("`pool` may be at most {MAX_POOL}")));
        }
        // In the file a reset may outlast its site's address, but here it is surely a slip.
        if let Some(name) = sites.resets.keys().find(|name| !settings.sites.contains_key(*name)) {
            return Err(AppError::Input(format!(
                "`{name}` has a reset but is not attached; add `--site {name}=URL`"
            )));
        }
        Ok(settings)
    }

    pub fn read(data: &Path) -> Result<Self, AppError> {
        let path = data.join(FILE_NAME);
        let wrong = |problem: String| AppError::Input(format!("{}: {problem}", path.display()));
        match fs::metadata(&path) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                return Ok(Self::default());
            }
            Ok(about) if about.len() > LARGEST_FILE_BYTES => {
                return Err(wrong(format!("it is larger than {} MB", LARGEST_FILE_BYTES >> 20)));
            }
            _ => {}
        }
        let text = TextFile::read(&path)?.text;
        let settings: Self =
            toml::from_str(&text).map_err(|error| wrong(describe(&error, &text)))?;
        settings.viewport.map(check_viewport).transpose().map_err(wrong)?;
        settings.person.as_deref().map(check_name).transpose().map_err(wrong)?;
        Ok(settings)
    }

    pub fn write(&self, data: &Path) -> Result<(), AppError> {
        let text = toml::to_string(self).map_err(|error| AppError::Failed(error.to_string()))?;
        write_whole(&data.join(FILE_NAME), text.as_bytes())
    }

    /// Adds the site to the file, which keeps its comments.
    pub fn attach(data: &Path, site: &str, address: &str) -> Result<(), AppError> {
        let path = data.join(FILE_NAME);
        let text = if path.exists() { TextFile::read(&path)?.text } else { String::new() };
        let text = tiltyard_scaffold::with_attached(&text, site, address)
            .map_err(|problem| AppError::Input(format!("{}: {problem}", path.display())))?;
        write_whole(&path, text.as_bytes())
    }

    pub fn person(&self) -> String {
        self.person.clone().unwrap_or_else(|| "person".into())
    }
}

/// The parser's message quotes the faulty line, which will not do if someone has put a key there.
fn describe(error: &toml::de::Error, text: &str) -> String {
    let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
    let index = before.matches('\n').count();
    let line = text.lines().nth(index).unwrap_or_default().to_lowercase();
    let mut names =
        line.rsplit(['=', ':']).skip(1).map(|name| name.trim_end_matches([' ', '\t', '"', '\'']));
    if names.any(|name| ["key", "token", "secret"].iter().any(|word| name.ends_with(word))) {
        let number = index + 1;
        let table = before.lines().map(str::trim).rfind(|line| line.starts_with('['));
        let is_agents = table.is_some_and(|table| table.starts_with("[agent]"));
        let variable = if is_agents { AGENT_VARIABLE } else { JUDGE_VARIABLE };
        return format!(
            "line {number} is wrong, and seems to hold a key. Keys do not belong in this file; \
             use `tiltyard key set`, or set {variable} instead"
        );
    }
    error.to_string()
}

/// An attached site's address as it was typed, with a scheme and no trailing slash.
pub(crate) fn whole_address(typed: &str) -> String {
    let address = typed.trim().trim_end_matches('/');
    if address.contains("://") { address.into() } else { format!("http://{address}") }
}

/// Reads `1280x720`.
pub fn parse_viewport(text: &str) -> Result<Viewport, String> {
    let sides = text.split_once(['x', 'X', '×']);
    let viewport = sides.and_then(|(width, height)| {
        Some(Viewport { width: width.trim().parse().ok()?, height: height.trim().parse().ok()? })
    });
    check_viewport(viewport.ok_or("write it as WIDTHxHEIGHT, such as 1280x720")?)
}

pub(crate) fn check_viewport(viewport: Viewport) -> Result<Viewport, String> {
    if VIEWPORT_SIDES.contains(&viewport.width) && VIEWPORT_SIDES.contains(&viewport.height) {
        return Ok(viewport);
    }
    let (least, most) = VIEWPORT_SIDES.into_inner();
    Err(format!("a viewport's width and height must be from {least} to {most} pixels"))
}

/// An actor's name, trimmed.
pub(crate) fn check_name(name: &str) -> Result<String, String> {
    let name = name.trim();
    if name.is_empty() || name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
        return Err(format!("a name must be one line of 1 to {MAX_NAME_CHARS} characters"));
    }
    Ok(name.to_owned())
}
