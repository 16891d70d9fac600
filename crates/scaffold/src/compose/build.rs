//! Where a service's image comes from: a registry, the engine, or a build folder in the pack.

use std::{path::PathBuf, sync::LazyLock};

use regex::{Captures, Regex};
use serde_json::Value;
use tiltyard_task::reading::TextFile;

use super::{
    Compose, Service, Work,
    copying::Ignored,
    file::{as_table, scalar},
};
use crate::{
    image, pattern,
    plan::{Content, Source, as_name},
};

static FROM: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?im)^[ \t]*FROM\s+(?:--\S+\s+)*(\S+)(?:[ \t]+AS[ \t]+(\S+))?"));
const BUILD_KEYS: [&str; 5] = ["context", "dockerfile", "dockerfile_inline", "args", "target"];

impl Compose {
    fn context(&self, service: &Service) -> Option<String> {
        let build = service.keys.get("build")?;
        self.variables.clone().plain(&scalar(&build["context"]).unwrap_or(".".into())).ok()
    }

    /// Up to the end of its `target` stage.
    fn dockerfile(&self, service: &Service) -> Option<String> {
        let (context, build) = (self.context(service)?, &service.keys["build"]);
        let text = |key: &str| self.variables.clone().plain(&scalar(&build[key])?).ok();
        let path =
            self.folder().join(context).join(text("dockerfile").unwrap_or("Dockerfile".into()));
        let inline = scalar(&build["dockerfile_inline"]);
        let inline = inline.and_then(|it| self.variables.clone().guarded("", &it).ok());
        let mut file = inline.or_else(|| Some(TextFile::read(&path).ok()?.text))?;
        if let Some(target) = text("target") {
            let is_target = |from: &Captures| {
                from.get(2).is_some_and(|it| it.as_str().eq_ignore_ascii_case(&target))
            };
            let mut stages = FROM.captures_iter(&file).skip_while(|from| !is_target(from));
            stages.next()?;
            let end =
                stages.next().and_then(|next| next.get(0)).map_or(file.len(), |it| it.start());
            file.truncate(end);
        }
        Some(file)
    }

    pub(super) fn base_of_build(&self, service: &Service) -> Option<String> {
        Some(FROM.captures_iter(&self.dockerfile(service)?).last()?[1].to_owned())
    }

    pub(super) fn exposed_by_build(&self, service: &Service) -> Vec<u16> {
        static EXPOSE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?im)^\s*EXPOSE\s+(.+)"));
        let file = self.dockerfile(service).unwrap_or_default();
        let lists = EXPOSE.captures_iter(&file).map(|found| found.extract::<1>().1[0]);
        let ports = lists.flat_map(str::split_whitespace);
        ports.filter_map(|port| port.trim_end_matches("/tcp").parse().ok()).collect()
    }
}

impl Work<'_> {
    pub(super) fn context_folder(&self) -> Option<PathBuf> {
        self.in_project(&self.compose.context(self.service)?)
    }

    /// Whether its Dockerfile has a `COPY . …`.
    pub(super) fn copies_context(&self) -> bool {
        static ALL: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?im)^\s*(COPY|ADD)\s+(--chown\S+\s+)?\./?\s"));
        self.compose.dockerfile(self.service).is_some_and(|file| ALL.is_match(&file))
    }

    pub(super) fn image(&mut self) -> Result<(), String> {
        let mut name = self.service.image.clone().filter(|name| !name.is_empty());
        let mut source = name.as_ref().map(|name| image::source(name, self.facts));
        if self.service.keys.get("build").is_some() {
            let Err(why) = self.build() else { return Ok(()) };
            let built = name.unwrap_or_else(|| self.name_from_compose());
            let hint = format!("Run `docker compose build {}` in its project.", self.service.name);
            self.note(format!("its image `{built}` must be built by Compose, since {why}."));
            source = Some(Source::Local { name: built.clone(), hint });
            name = Some(built);
        }
        let (name, source) = name.zip(source).ok_or("has neither `image` nor `build`")?;
        match self.layers.is_empty() {
            true => self.container.image = source,
            false => self.write_dockerfile("ARG BASE\nFROM $BASE\n".into(), Some(name)),
        }
        Ok(())
    }

    /// The error says why a pack cannot build it.
    fn build(&mut self) -> Result<(), String> {
        static BUILDKIT: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?im)^\s*(RUN\s+--|(COPY|ADD)\s.*--(chmod|link)|(RUN|COPY)\s.*<<-?['\x22]?\w|FROM\s+--platform=\$)",
            )
        });
        let context = self.compose.context(self.service).unwrap_or_default();
        let folder = self.context_folder().filter(|folder| folder.is_dir());
        let folder = folder.ok_or_else(|| format!("`{context}` is no folder of the project"))?;
        let file = self.compose.dockerfile(self.service);
        let file = file.ok_or("its Dockerfile or its `target` is not there")?;
        if BUILDKIT.is_match(&file) {
            return Err("its Dockerfile needs BuildKit".into());
        }
        let build = self.service.keys["build"].as_object().cloned().unwrap_or_default();
        if let Some(key) = build.keys().find(|key| !BUILD_KEYS.contains(&key.as_str())) {
            return Err(format!("a pack's build has no `{key}`"));
        }
        let file = self.with_arguments(file, &self.service.keys["build"]["args"])?;
        let listing = self.list(&folder, &Ignored::of(&folder))?;
        self.copy(listing, "", &context);
        self.note(format!("`{context}` is copied to `{}`, as it is now.", self.image_folder()));
        self.write_dockerfile(file, None);
        Ok(())
    }

    /// They become the defaults of its `ARG` lines.
    fn with_arguments(&mut self, file: String, arguments: &Value) -> Result<String, String> {
        static ARG: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?im)^([ \t]*ARG[ \t]+)(\w+).*$"));
        let listed = arguments.as_array().map(|list| as_table(list, Some('=')));
        let (mut variables, mut values) = (self.variables.clone(), Vec::new());
        variables.secrets.clear();
        for (name, value) in listed.or(arguments.as_object().cloned()).unwrap_or_default() {
            let is_set = variables.values.contains_key(&name);
            if let Some(text) = scalar(&value).or(is_set.then(|| format!("${{{name}}}"))) {
                values.push((name.clone(), variables.guarded(&name, &text)?));
            }
        }
        if let Some(name) = variables.secrets.keys().next() {
            return Err(format!("its build takes `{name}`, which may be a password"));
        }
        let filled = ARG.replace_all(&file, |line: &Captures| {
            let Some((name, value)) = values.iter().find(|(name, _)| *name == line[2]) else {
                return line[0].to_owned();
            };
            format!("{}{name}={}", &line[1], Value::from(&**value).to_string().replace('$', "\\$"))
        });
        Ok(filled.into_owned())
    }

    fn write_dockerfile(&mut self, start: String, base: Option<String>) {
        let mut text = format!("{}\n", start.trim_end());
        if !self.layers.is_empty() {
            text += &format!("\n# From the Compose file.\n{}\n", self.layers.join("\n"));
        }
        let folder = self.image_folder();
        self.plan.files.insert(format!("{folder}/Dockerfile"), Content::Text(text));
        self.container.image = Source::Build { folder, base };
    }

    fn name_from_compose(&mut self) -> String {
        let set = self.variables.values.get("COMPOSE_PROJECT_NAME").cloned();
        let written = self.text(&self.compose.document["name"]).ok().flatten();
        let folder = self.compose.folder().file_name().unwrap_or_default().to_string_lossy();
        let folder = folder.replace(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c), "");
        let project = as_name(&set.or(written).unwrap_or(folder));
        format!("{project}-{}", self.service.name.to_lowercase())
    }
}
