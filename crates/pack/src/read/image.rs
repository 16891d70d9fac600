//! Where a pack's images and large files come from.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use regex::Regex;
use tiltyard_task::reading::{Field, Table};
use url::Url;

use super::{Scope, container::plain_parts, values};
use crate::{Build, BuildFile, Download, Image, folder::Folder};

/// Which of this machine's files a path may name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// The engine takes nothing but an image from the file.
    Anywhere,
    /// A container will see the file.
    OwnFolder,
}

impl Scope<'_> {
    pub(super) fn image(&self, field: &Field) -> Option<Image> {
        if !field.value.is_object() {
            return Some(Image::Pull { name: image_name(field)? });
        }
        let table = field.table()?;
        let hint = || table.optional("hint", Field::filled_text);
        let image = match table.one_of(&["build", "local", "load"])? {
            ("build", folder) => {
                let (bases, hint) = (table.several("base", image_name), hint());
                let build = |files| Build { context: Arc::new(files), bases, hint };
                self.context(&folder).map(build).map(Image::Build)
            }
            ("local", name) => {
                let hint = hint();
                image_name(&name).map(|name| Image::Local { name, hint })
            }
            (_, archive) => {
                let name = table.required("name", image_name);
                let archive = self.download(&archive, Reach::Anywhere);
                name.zip(archive).map(|(name, archive)| Image::Load { name, archive })
            }
        };
        table.refuse_unknown_keys();
        image
    }

    fn context(&self, field: &Field) -> Option<Vec<BuildFile>> {
        let text = field.filled_text()?;
        let parts = self.inside(field, &text)?;
        let files = self.folder.context(&parts).map_or_else(|why| field.refuse(why), Some)?;
        if !files.iter().any(|file| file.path == "Dockerfile") {
            return field.refuse(format!("the folder `{text}` has no `Dockerfile`"));
        }
        Some(files)
    }

    /// The names that lead from the pack's own folder to something in it.
    fn inside<'t>(&self, field: &Field, path: &'t str) -> Option<Vec<&'t str>> {
        if matches!(self.folder, Folder::Shared(_)) {
            let problem = field.place().problem("a pack in a single file has no files of its own");
            return field
                .note(problem.hint("move it to `NAME/pack.toml`, with its files beside it"));
        }
        let is_relative = !path.starts_with(['/', '\\', '~']) && !path.contains(':');
        let parts = plain_parts(path).filter(|parts| is_relative && !parts.is_empty());
        parts.or_else(|| field.must_be("a path to something inside the pack's folder"))
    }

    pub(super) fn download(&self, field: &Field, reach: Reach) -> Option<Download> {
        if field.value.is_object() {
            return self.named_once(field, mirrored(&field.table()?)?);
        }
        let text = field.filled_text()?;
        if text.contains("://") {
            let url = web_url(field)?;
            let file = last_segment(field, &url)?;
            let download = Download { file, path: None, urls: vec![url.into()], sha256: None };
            return self.named_once(field, download);
        }
        let path = self.path(field, &text, reach)?;
        let file = path.file_name().map(|name| name.to_string_lossy().into_owned());
        let file = file.or_else(|| field.must_be("a file's path"))?;
        Some(Download { file, path: Some(path), urls: Vec::new(), sha256: None })
    }

    /// Downloads are kept by name, so the first of two with one name would be used for both.
    fn named_once(&self, field: &Field, download: Download) -> Option<Download> {
        let mut earlier = self.downloads.borrow_mut();
        if earlier.iter().any(|other| other.file == download.file && differ(other, &download)) {
            let message = format!("`{}` is also the name of another download", download.file);
            let hint = "name one with `{ urls = [\"…\"], file = \"NAME\" }`";
            return field.note(field.place().problem(message).hint(hint));
        }
        earlier.push(download.clone());
        Some(download)
    }

    /// The file need not be there: it is often deleted once it is in the engine.
    fn path(&self, field: &Field, text: &str, reach: Reach) -> Option<PathBuf> {
        let Some(root) = self.folder.on_disk() else {
            return field.must_be("a URL, in a pack that ships with Tiltyard");
        };
        if reach == Reach::Anywhere {
            let in_home = text.strip_prefix("~/").zip(std::env::home_dir());
            return Some(in_home.map_or_else(|| root.join(text), |(rest, home)| home.join(rest)));
        }
        let path = root.join(self.inside(field, text)?.into_iter().collect::<PathBuf>());
        let mut own_part = path.ancestors().take_while(|above| *above != root);
        if own_part.any(Path::is_symlink) {
            let problem = field.place().problem("is a link, which could lead out of the pack");
            let hint = "put the file itself there, or name it with `{ file = \"NAME\" }` and put it \
                        in Tiltyard's downloads folder";
            return field.note(problem.hint(hint));
        }
        Some(path)
    }
}

fn differ(one: &Download, other: &Download) -> bool {
    match (&one.sha256, &other.sha256) {
        (Some(one), Some(other)) => one != other,
        _ => {
            !other.urls.is_empty()
                && !one.urls.is_empty()
                && !one.urls.iter().any(|url| other.urls.contains(url))
        }
    }
}

fn mirrored(table: &Table) -> Option<Download> {
    let listed = table.get("urls");
    let urls = listed.as_ref().and_then(|urls| urls.several(web_url)).unwrap_or_default();
    let file = match (table.get("file"), &listed) {
        (Some(file), _) => values::text_that(&file, is_file_name, "a plain file name"),
        (None, Some(listed)) => urls.first().and_then(|url| last_segment(listed, url)),
        (None, None) => table.field.refuse("needs `urls`, `file` or both"),
    };
    let is_digest = |text: &str| text.len() == 64 && text.chars().all(|c| c.is_ascii_hexdigit());
    let digest = |field: &Field| values::text_that(field, is_digest, "64 hexadecimal digits");
    let sha256 = table.optional("sha256", digest).map(|digest| digest.to_lowercase());
    table.refuse_unknown_keys();
    let urls = urls.into_iter().map(String::from).collect();
    Some(Download { file: file?, path: None, urls, sha256 })
}

fn web_url(field: &Field) -> Option<Url> {
    let url = Url::parse(field.text()?.trim()).ok();
    let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
    url.or_else(|| field.must_be("an `http` or `https` URL"))
}

fn last_segment(field: &Field, url: &Url) -> Option<String> {
    let name = url.path().rsplit('/').next().filter(|name| is_file_name(name));
    name.map(str::to_owned).or_else(|| {
        let problem = field.place().problem("does not end in a plain file name");
        field.note(problem.hint("write `{ urls = [\"…\"], file = \"NAME\" }`"))
    })
}

fn is_file_name(name: &str) -> bool {
    name.len() <= 200
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "._+-".contains(c))
}

fn image_name(field: &Field) -> Option<String> {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        let registry = "([A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]+)?/)?";
        let part = "[a-z0-9]+([._-]+[a-z0-9]+)*";
        let version = "(:[A-Za-z0-9_][A-Za-z0-9_.-]*)?(@sha256:[0-9a-f]{64})?";
        values::pattern(&format!("^{registry}{part}(/{part})*{version}$"))
    });
    let is_reference = |text: &str| text.len() <= 400 && REFERENCE.is_match(text);
    values::text_that(field, is_reference, "an image's name, such as `debian:bookworm`")
}
