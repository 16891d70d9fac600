//! A service's volumes and configs. A pack mounts nothing of the host, so files of the project are
//! copied into the image as they are now, and all else is named.

use std::path::{Component, Path, PathBuf};

use serde_json::{Value, json};

use super::{
    Work,
    copying::Ignored,
    file::{items, scalar},
};
use crate::plan::Content;

const STORES_DATA_IN: [&str; 4] =
    ["/var/lib/", "/data", "/bitnami", "/usr/share/elasticsearch/data"];

struct Mount {
    /// Empty for an anonymous volume.
    source: String,
    target: String,
    is_bind: bool,
}

impl Work<'_> {
    pub(super) fn mounts(&mut self) -> Result<(), String> {
        let mut mounts: Vec<Mount> = Vec::new();
        for entry in items(&self.service.keys["volumes"]) {
            if let Some(mount) = self.mount(entry)? {
                mounts.retain(|other| other.target != mount.target);
                mounts.push(mount);
            }
        }
        // What is mounted inside another mount must be copied after it.
        mounts.sort_by_key(|mount| mount.target.matches('/').count());
        for Mount { source, target, is_bind } in mounts {
            match is_bind {
                true => self.bind(&source, &target),
                false => self.volume(&source, target),
            }
        }
        items(&self.service.keys["configs"]).iter().try_for_each(|entry| self.config(entry))
    }

    fn mount(&mut self, entry: &Value) -> Result<Option<Mount>, String> {
        let (source, target) = match self.text(entry)? {
            Some(text) => {
                // A drive's letter has a colon of its own.
                let drive = if text.get(1..3).is_some_and(|it| it == ":\\") { 2 } else { 0 };
                match text[drive..].split(':').collect::<Vec<_>>()[..] {
                    [target] | [target, "ro" | "rw"] => (String::new(), target.to_owned()),
                    [source, target, ..] => (format!("{}{source}", &text[..drive]), target.into()),
                    [] => Default::default(),
                }
            }
            None => (
                self.text(&entry["source"])?.unwrap_or_default(),
                self.text(&entry["target"])?.unwrap_or_default(),
            ),
        };
        let target = target.trim_end_matches('/').to_owned();
        if !target.starts_with('/') || target.contains(char::is_control) {
            return Err(format!("has a volume at `{target}`, which is not a container's folder"));
        }
        let kind = entry["type"].as_str();
        if let Some(kind) = kind.filter(|kind| !["bind", "volume"].contains(kind)) {
            self.note(format!("`{target}` is an ordinary folder, not a mount of type `{kind}`."));
            return Ok(None);
        }
        let is_path = source.starts_with(['.', '~']) || source.contains(['/', '\\']);
        Ok(Some(Mount { source, target, is_bind: kind.map_or(is_path, |kind| kind == "bind") }))
    }

    fn volume(&mut self, name: &str, target: String) {
        let uses = |entry: &Value| {
            let source = entry.as_str().and_then(|text| text.split(':').next());
            source.or(entry["source"].as_str()) == Some(name)
        };
        let services = self.compose.services.iter();
        if services.filter(|one| items(&one.keys["volumes"]).iter().any(uses)).count() > 1 {
            self.plan
                .note(format!("The volume `{name}` is not shared: each container has its own."));
        }
        let definition = &self.compose.document["volumes"][name];
        if definition.get("external").or(definition.get("driver_opts")).is_some() {
            self.plan.note(format!("The volume `{name}` starts without the data that it has now."));
        }
        self.container.volumes.push(target);
    }

    fn bind(&mut self, source: &str, target: &str) {
        if source.ends_with(".sock") || target.ends_with(".sock") {
            return self.note(format!("it does not get the host's socket `{source}`."));
        }
        let Some(path) = self.in_project(source) else {
            return self.note(format!(
                "it does not get the host's `{source}` at `{target}`, which is outside the project."
            ));
        };
        let is_data = self.compose.is_store(self.service)
            && STORES_DATA_IN.iter().any(|start| target.starts_with(start));
        let is_empty =
            !path.is_file() && path.read_dir().map_or(true, |mut all| all.next().is_none());
        if is_data || is_empty {
            self.note(format!("`{target}` starts empty, in a volume, and not from `{source}`."));
            return self.container.volumes.push(target.to_owned());
        }
        if self.context_folder().is_some_and(|context| context == path) && self.copies_context() {
            return self
                .note(format!("`{target}` is what its image has, not a mount of `{source}`."));
        }
        match self.list(&path, &Ignored::default()) {
            Ok(listing) => {
                let (to, before) = (self.next_place(), self.plan.files.len());
                self.copy(listing, &to, source);
                if self.plan.files.len() > before {
                    self.put_in_image(&to, target);
                    self.note(format!("`{source}` is copied into its image, at `{target}`."));
                }
            }
            Err(why) => {
                self.note(format!("it does not get `{source}` at `{target}`, since {why}."))
            }
        }
    }

    fn config(&mut self, entry: &Value) -> Result<(), String> {
        let name = scalar(entry.get("source").unwrap_or(entry)).unwrap_or_default();
        let target = self.text(&entry["target"])?.unwrap_or_else(|| format!("/{name}"));
        let definition = &self.compose.document["configs"][&name];
        if let Some(file) = self.text(&definition["file"])? {
            self.bind(&file, &target);
            return Ok(());
        }
        let mut trial = self.variables.clone();
        trial.secrets.clear();
        let content = scalar(&definition["content"]).map(|text| trial.guarded("", &text));
        match content.transpose()?.filter(|_| trial.secrets.is_empty()) {
            Some(content) => {
                let to = self.next_place();
                let path = format!("{}/{to}", self.image_folder());
                self.plan.files.insert(path, Content::Text(content));
                self.put_in_image(&to, &target);
            }
            None => self.note(format!("it does not get the config `{name}`, which may be secret.")),
        }
        Ok(())
    }

    fn next_place(&self) -> String {
        let earlier = self.layers.iter().filter(|layer| layer.starts_with("COPY")).count();
        format!(".mounts/{}", earlier + 1)
    }

    fn put_in_image(&mut self, from: &str, target: &str) {
        self.layers.push(format!("COPY {}", json!([from, target.replace('$', "\\$")])));
    }

    /// The real path, unless it leads out of the Compose file's folder, by `..` or by a link.
    pub(super) fn in_project(&self, written: &str) -> Option<PathBuf> {
        let root = self.compose.folder().canonicalize().ok()?;
        let written = written.replace('\\', "/");
        let path = root.join(&written);
        let climbs = Path::new(&written).components().any(|part| part == Component::ParentDir);
        let real = path.canonicalize().ok().or((!climbs).then_some(path))?;
        (!written.starts_with('~') && !written.contains(':') && real.starts_with(&root))
            .then_some(real)
    }
}
