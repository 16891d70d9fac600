//! A pack from a Compose file. What cannot carry over is named in the plan's notes.

mod build;
mod copying;
mod database;
mod env_file;
mod environment;
mod file;
mod leftovers;
mod mounts;
mod order;
mod ports;
mod process;
mod variables;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde_json::Value;
use tiltyard_task::Problems;

use self::{
    file::{items, scalar},
    variables::Variables,
};
use crate::{ImageFacts, Plan, PlannedContainer, Wishes, plan::as_name};

const MOST_SERVICES: usize = 16;

pub struct Compose {
    path: PathBuf,
    document: Value,
    variables: Variables,
    /// Those of the active profiles, in the file's order.
    services: Vec<Service>,
    notes: Vec<String>,
}

struct Service {
    name: String,
    /// Its container's.
    host: String,
    /// With `environment`, `depends_on`, `networks` and `build` as tables.
    keys: Value,
    image: Option<String>,
}

/// One service on its way to a container. Errors complete "the service `name` …".
struct Work<'a> {
    compose: &'a Compose,
    service: &'a Service,
    facts: Option<&'a ImageFacts>,
    variables: &'a mut Variables,
    plan: &'a mut Plan,
    container: PlannedContainer,
    /// Dockerfile instructions for what a pack has no key for.
    layers: Vec<String>,
}

impl Compose {
    /// `path` is the file or its folder. `environment` wins over the `.env` beside it.
    pub fn read(
        path: &Path,
        environment: BTreeMap<String, String>,
        profiles: &[String],
    ) -> Result<Self, Problems> {
        let path = file::locate(path)?;
        let document = file::parse(&path)?;
        let mut variables = Variables { values: environment, ..Variables::default() };
        let dot_env = path.with_file_name(".env");
        if dot_env.is_file() {
            for (name, value) in env_file::read(&dot_env, false, &variables)?.into_iter().rev() {
                value.map(|value| variables.values.entry(name).or_insert(value));
            }
        }
        let notes = leftovers::of_file(&path, &document);
        let mut this = Self { path, document, variables, services: Vec::new(), notes };
        this.gather(profiles)?;
        Ok(this)
    }

    /// Those that its services name.
    pub fn images(&self) -> impl Iterator<Item = &str> {
        self.services.iter().filter_map(|service| service.image.as_deref())
    }

    /// `facts` has those of [`Self::images`] that the engine has.
    pub fn plan(
        &self,
        facts: &BTreeMap<String, ImageFacts>,
        wishes: &Wishes,
    ) -> Result<Plan, Problems> {
        let file_name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let mut plan = Plan::new(&wishes.name, format!("`{file_name}`"))?;
        plan.notes.clone_from(&self.notes);
        let mut variables = self.variables.clone();
        let web = ports::choose(self, facts, wishes, &mut variables, &mut plan)?;
        plan.address = wishes.address(web.published);
        let services = order::of_start(self, &web.service)?;
        services.iter().for_each(|service| self.find_secrets(service, &mut variables));
        for service in services {
            let facts = service.image.as_ref().and_then(|image| facts.get(image));
            let port = (service.name == web.service).then_some(web.port);
            let container =
                PlannedContainer { name: service.host.clone(), port, ..Default::default() };
            let (variables, plan) = (&mut variables, &mut plan);
            let layers = Vec::new();
            let work = Work { compose: self, service, facts, variables, plan, container, layers };
            work.finish(web.published).map_err(|message| self.wrong(service, &message))?;
        }
        if !variables.unset.is_empty() {
            let names = Vec::from_iter(variables.unset).join("`, `");
            plan.note(format!("Not set, and so read as empty, as Compose does: `{names}`."));
        }
        plan.secrets = variables.secrets;
        Ok(plan)
    }

    /// Before any file is copied, since one service's may hold the secret of a later one.
    fn find_secrets(&self, service: &Service, variables: &mut Variables) {
        let (plan, container) = (&mut Plan::default(), PlannedContainer::default());
        let layers = Vec::new();
        let mut work =
            Work { compose: self, service, facts: None, variables, plan, container, layers };
        // Its faults are told when it is planned.
        work.environment(None).and_then(|()| work.process()).ok();
    }

    fn gather(&mut self, profiles: &[String]) -> Result<(), Problems> {
        let listed = self.variables.values.get("COMPOSE_PROFILES").filter(|_| profiles.is_empty());
        let listed = listed.iter().flat_map(|list| list.split(',')).map(|it| it.trim().to_owned());
        let active = Vec::from_iter(listed.chain(profiles.iter().cloned()));
        let (mut offered, place) = (Vec::new(), file::place(&self.path));
        for name in self.document["services"].as_object().into_iter().flat_map(|all| all.keys()) {
            let keys = Value::from(file::service(&self.path, &self.document, name, 0)?);
            let own = Vec::from_iter(items(&keys["profiles"]).iter().filter_map(scalar));
            offered.extend(own.clone());
            if !own.is_empty() && !active.iter().any(|it| it == "*" || own.contains(it)) {
                let own = own.join("` or `");
                self.notes.push(format!("`{name}` is left out: it needs the profile `{own}`."));
                continue;
            }
            let mut service =
                Service { name: name.clone(), host: as_name(name), keys, image: None };
            let image = scalar(&service.keys["image"]).map(|it| self.variables.plain(&it));
            service.image = image.transpose().map_err(|why| self.wrong(&service, &why))?;
            self.services.push(service);
        }
        if let Some(unknown) = profiles.iter().find(|it| *it != "*" && !offered.contains(it)) {
            let offered = Vec::from_iter(offered.iter().map(String::as_str));
            return Err(place.unknown("profile", unknown, &offered).into());
        }
        match self.services.len() {
            0 => Err(place.problem("has only services with a profile; choose one").into()),
            1..=MOST_SERVICES => {
                order::name_hosts(self);
                Ok(())
            }
            count => {
                let message = format!("has {count} services, and a pack takes {MOST_SERVICES}");
                Err(place
                    .problem(message)
                    .hint("give those that tasks do not need a profile")
                    .into())
            }
        }
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn wrong(&self, service: &Service, message: &str) -> Problems {
        file::place(&self.path).problem(format!("the service `{}` {message}", service.name)).into()
    }
}

impl Work<'_> {
    /// `published` is the port at which the site used to be opened.
    fn finish(mut self, published: Option<u16>) -> Result<(), String> {
        self.environment(published)?;
        self.process()?;
        self.database();
        self.mounts()?;
        self.image()?;
        self.leftovers();
        self.plan.containers.push(self.container);
        Ok(())
    }

    fn note(&mut self, note: impl AsRef<str>) {
        self.plan.note(format!("`{}`: {}", self.service.name, note.as_ref()));
    }

    fn text(&mut self, value: &Value) -> Result<Option<String>, String> {
        scalar(value).map(|text| self.variables.plain(&text)).transpose()
    }

    /// Where its image's files go in the pack.
    fn image_folder(&self) -> String {
        format!("images/{}", self.service.host)
    }
}
