//! A user's folder of prompts.

use std::{
    fmt::Display,
    fs,
    path::{Path, PathBuf},
};

use super::Files;
use crate::InputError;

/// These take a file for any site.
const SITE_FOLDERS: [&str; 2] = ["sites", "examples"];
/// Each is a whole message, and no piece of one.
const MESSAGES: [&str; 4] = ["plan.md", "browse.md", "answer.md", super::SITUATION];
const MAX_KIB: u64 = 256;

/// A file that nothing would use is refused, since it is probably misnamed.
pub(super) fn read(folder: &Path, defaults: &Files) -> Result<Files, InputError> {
    let mut files = Files::new();
    for name in names_in(folder)? {
        if SITE_FOLDERS.contains(&name.as_str()) {
            for site in names_in(&folder.join(&name))? {
                let path = folder.join(&name).join(&site);
                if !site.ends_with(".md") {
                    return Err(at(&path, "a site's file is called NAME.md, after the site"));
                }
                files.insert(format!("{name}/{site}"), text_of(&path)?);
            }
        } else if defaults.contains_key(&name) {
            let text = text_of(&folder.join(&name))?;
            if text.trim().is_empty() && MESSAGES.contains(&name.as_str()) {
                return Err(at(
                    &folder.join(name),
                    "this prompt is empty; remove it for the default",
                ));
            }
            files.insert(name, text);
        } else {
            let known = defaults.keys().filter(|name| !name.contains('/'));
            let known = known.map(String::as_str).collect::<Vec<_>>().join(", ");
            let problem =
                format!("no prompt has this name; there are {known}, sites/ and examples/");
            return Err(at(&folder.join(name), problem));
        }
    }
    Ok(files)
}

pub(super) fn write(folder: &Path, files: &Files) -> Result<Vec<PathBuf>, InputError> {
    let paths: Vec<PathBuf> = files.keys().map(|name| folder.join(name)).collect();
    for (path, text) in paths.iter().zip(files.values()) {
        if path.exists() && text_of(path)? != *text {
            return Err(at(path, "this file has other text; move it away, or choose a new folder"));
        }
    }
    for (path, text) in paths.iter().zip(files.values()).filter(|(path, _)| !path.exists()) {
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| fs::write(path, text)).map_err(|error| at(path, error))?;
    }
    Ok(paths)
}

/// Without a README, and what editors and file managers leave behind.
fn names_in(folder: &Path) -> Result<Vec<String>, InputError> {
    let unread = |error| at(folder, format!("this folder of prompts cannot be read ({error})"));
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).map_err(unread)? {
        names.push(entry.map_err(unread)?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| {
        let is_litter = name.starts_with(['.', '#']) || name.ends_with('~');
        let is_other = ["readme", "thumbs.db", "desktop.ini", "__macosx"];
        !is_litter && !is_other.iter().any(|start| name.to_lowercase().starts_with(start))
    });
    names.sort();
    Ok(names)
}

fn text_of(path: &Path) -> Result<String, InputError> {
    let about = fs::metadata(path).map_err(|error| at(path, error))?;
    if !about.is_file() || about.len() > MAX_KIB << 10 {
        return Err(at(path, format!("a prompt must be a file of at most {MAX_KIB} KiB")));
    }
    let bytes = fs::read(path).map_err(|error| at(path, error))?;
    // A byte order mark overrides the encoding, so UTF-16 is read too.
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if is_damaged || text.contains('\0') {
        let line = text.lines().position(|it| it.contains(['\u{fffd}', '\0'])).unwrap_or(0) + 1;
        return Err(InputError(format!(
            "{}:{line}: this is not UTF-8 text; save it so",
            path.display()
        )));
    }
    // Spaces after a template's tag would leave a blank line in the prompt.
    Ok(text.split('\n').map(str::trim_end).collect::<Vec<_>>().join("\n"))
}

fn at(path: &Path, problem: impl Display) -> InputError {
    InputError(format!("{}: {problem}", path.display()))
}
