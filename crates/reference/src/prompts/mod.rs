//! The prompts: embedded files, of which a user's folder may replace any.

mod context;
mod folder;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

pub(crate) use context::{Situation, Standing};
use minijinja::{Environment, UndefinedBehavior, Value};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::{InputError, Part, Parts, reply::Role};

const SITUATION: &str = "situation.md";

#[derive(rust_embed::Embed)]
#[folder = "prompts"]
struct Defaults;

/// Names such as `sites/maps.md`, and their texts.
type Files = BTreeMap<String, String>;

#[derive(Clone)]
pub struct Prompts(Arc<Compiled>);

struct Compiled {
    templates: Environment<'static>,
    hash: String,
    /// Where the files that replace a default came from.
    paths: BTreeMap<String, PathBuf>,
}

impl Default for Prompts {
    fn default() -> Self {
        static DEFAULT: LazyLock<Prompts> = LazyLock::new(|| {
            Prompts::compile(defaults(), BTreeMap::new()).expect("a test loads the defaults")
        });
        DEFAULT.clone()
    }
}

impl std::fmt::Debug for Prompts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Prompts({})", self.hash())
    }
}

impl Prompts {
    /// The defaults, but for those that the folder has too. Each is tried out, so that a mistake
    /// shows before a run and not in it.
    pub fn load(folder: &Path) -> Result<Self, InputError> {
        let mut files = defaults();
        let own = folder::read(folder, &files)?;
        let paths = own.keys().map(|name| (name.clone(), folder.join(name))).collect();
        files.extend(own);
        let prompts = Self::compile(files, paths)?;
        prompts.try_out()?;
        Ok(prompts)
    }

    /// Of the names and texts in force, wherever they came from.
    pub fn hash(&self) -> &str {
        &self.0.hash
    }

    /// Gives the paths. If one of the files is there with other text, nothing is written.
    pub fn write_defaults(folder: &Path) -> Result<Vec<PathBuf>, InputError> {
        folder::write(folder, &defaults())
    }

    fn compile(files: Files, paths: BTreeMap<String, PathBuf>) -> Result<Self, InputError> {
        let digest = Sha256::digest(serde_json::json!(files).to_string());
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        templates.set_trim_blocks(true);
        templates.set_lstrip_blocks(true);
        templates.set_keep_trailing_newline(true);
        templates.set_debug(true);
        let problems: Vec<String> = files
            .into_iter()
            .filter_map(|(name, text)| templates.add_template_owned(name, text).err())
            .map(|error| explain(&error, &paths))
            .collect();
        if !problems.is_empty() {
            return Err(InputError(problems.join("\n")));
        }
        Ok(Self(Arc::new(Compiled { templates, hash: hex::encode(&digest[..8]), paths })))
    }

    fn try_out(&self) -> Result<(), InputError> {
        let variants = Part::ALL.map(|part| Parts::ALL.without(part));
        for (parts, role) in variants.into_iter().flat_map(|it| Role::ALL.map(|role| (it, role))) {
            let (role, parts) = (role.purpose(), parts.into());
            let situation = Situation { role, parts, ..Situation::default() };
            let standing = Standing { role, parts: situation.parts.clone(), ..Standing::default() };
            for name in self.0.paths.keys() {
                match name.as_str() {
                    SITUATION => self.render(name, &situation)?,
                    name => self.render(name, &standing)?,
                };
            }
        }
        self.0.paths.keys().try_for_each(|name| self.check_names(name))
    }

    /// Finds a misspelt name in a branch that trying out did not reach.
    fn check_names(&self, name: &str) -> Result<(), InputError> {
        let Ok(template) = self.0.templates.get_template(name) else { return Ok(()) };
        let known = match name {
            SITUATION => Value::from_serialize(Situation::default()),
            _ => Value::from_serialize(Standing::default()),
        };
        let is_known = |path: &String| {
            let is_global = self.0.templates.globals().any(|(global, _)| global == path);
            let found = path.split('.').try_fold(known.clone(), |it, key| it.get_attr(key));
            is_global || found.is_ok_and(|found| !found.is_undefined())
        };
        let unknown = template.undeclared_variables(true).into_iter().filter(|it| !is_known(it));
        let Some(path) = unknown.min() else { return Ok(()) };
        let uses = |line: &str| line.split_once('{').is_some_and(|it| it.1.contains(&path));
        let line = template.source().lines().position(uses).unwrap_or(0) + 1;
        let file = self.0.paths[name].display();
        Err(InputError(format!("{file}:{line}: this prompt has no value called `{path}`")))
    }

    pub(crate) fn instructions(&self, standing: &Standing) -> Result<String, InputError> {
        self.render(&format!("{}.md", standing.role), standing)
    }

    pub(crate) fn situation(&self, situation: &Situation) -> Result<String, InputError> {
        self.render(SITUATION, situation)
    }

    /// `kind` is `sites` or `examples`. A site without a file has nothing to add.
    pub(crate) fn for_sites(
        &self,
        kind: &str,
        sites: &[String],
        standing: &Standing,
    ) -> Result<String, InputError> {
        let names = sites.iter().map(|site| format!("{kind}/{site}.md"));
        let present = names.filter(|name| self.0.templates.get_template(name).is_ok());
        let texts = present.map(|name| self.render(&name, standing));
        Ok(texts.collect::<Result<Vec<_>, _>>()?.join("\n\n").trim().to_owned())
    }

    fn render(&self, name: &str, values: &impl Serialize) -> Result<String, InputError> {
        let text = self.0.templates.get_template(name).and_then(|it| it.render(values));
        let text = text.map_err(|error| InputError(explain(&error, &self.0.paths)))?;
        Ok(text.trim().to_owned())
    }
}

fn defaults() -> Files {
    let text = |name: &str| Some(String::from_utf8_lossy(&Defaults::get(name)?.data).into_owned());
    // A checkout on Windows may have other line ends, which must not change the hash.
    let file = |name: &str| Some((name.to_owned(), text(name)?.replace("\r\n", "\n")));
    Defaults::iter().filter_map(|name| file(&name)).collect()
}

/// At the innermost template, where one includes another.
fn explain(error: &minijinja::Error, paths: &BTreeMap<String, PathBuf>) -> String {
    let inner =
        std::error::Error::source(error).and_then(|it| it.downcast_ref::<minijinja::Error>());
    if let Some(inner) = inner.filter(|inner| inner.name().is_some()) {
        return explain(inner, paths);
    }
    let name = error.name().unwrap_or_default();
    let file = paths.get(name).map_or(name.into(), |path| path.display().to_string());
    let quoted = error.template_source().zip(error.range()).and_then(|(text, at)| text.get(at));
    let detail = error.detail().map(str::to_owned).or(quoted.map(|it| format!("`{}`", it.trim())));
    let detail = detail.map(|detail| format!(": {detail}")).unwrap_or_default();
    format!("{file}:{}: {}{detail}", error.line().unwrap_or(1), error.kind())
}
