//! A pack of one container, from what its image says of itself.

use tiltyard_task::Problems;

use crate::{
    Plan, PlannedContainer, Wishes,
    plan::Source,
    secrecy::{holds_password, is_secret_name},
};

/// The likeliest first.
const WEB_PORTS: [u16; 9] = [80, 8080, 3000, 8000, 5000, 8888, 4000, 5173, 4200];
/// SSH, mail, TLS, databases, caches, queues and debuggers.
const OTHER_PORTS: [u16; 15] =
    [22, 25, 443, 587, 1025, 1433, 3306, 5432, 5672, 6379, 8443, 9229, 11211, 27017, 33060];
/// As long as Docker and Compose wait.
pub(crate) const STOP_SECONDS: u64 = 10;
const MOST_SHOWN_VARIABLES: usize = 20;

#[derive(Debug, Clone, Default)]
pub struct ImageFacts {
    pub ports: Vec<u16>,
    pub volumes: Vec<String>,
    /// Each is `NAME=value`.
    pub environment: Vec<String>,
    pub command: Vec<String>,
    /// Another machine can pull it.
    pub is_published: bool,
}

impl Plan {
    /// `facts` is absent if the engine does not have the image.
    pub fn of_image(
        image: &str,
        facts: Option<&ImageFacts>,
        wishes: &Wishes,
    ) -> Result<Self, Problems> {
        let mut plan = Self::new(&wishes.name, format!("the image `{image}`"))?;
        let exposed = facts.map_or(&[][..], |facts| &facts.ports);
        let port = wishes.port.or(likeliest(exposed.iter().copied()));
        match (facts, port) {
            (None, _) => plan.note(format!(
                "The engine does not have `{image}`, so its ports, volumes and environment are \
                 not known."
            )),
            (_, Some(port)) if exposed.iter().any(|other| *other != port) => {
                let others = exposed.iter().filter(|other| **other != port).map(u16::to_string);
                let others = Vec::from_iter(others).join(", ");
                plan.note(format!("Only port {port} is served. The image also exposes {others}."));
            }
            _ => {}
        }
        if port.is_none() {
            plan.note("No port that serves plain HTTP is known, so `port = 80` is a guess.");
        }
        plan.address = wishes.address(None);
        plan.containers.push(PlannedContainer {
            name: "web".into(),
            image: source(image, facts),
            port: Some(port.unwrap_or(80)),
            volumes: facts.map(|facts| facts.volumes.clone()).unwrap_or_default(),
            may_be_killed: true,
            stop_seconds: Some(STOP_SECONDS),
            remarks: facts.map(variables).unwrap_or_default(),
            ..PlannedContainer::default()
        });
        Ok(plan)
    }
}

pub(crate) fn source(image: &str, facts: Option<&ImageFacts>) -> Source {
    match facts.is_none_or(|facts| facts.is_published) {
        true => Source::Pull(image.to_owned()),
        false => Source::Local { name: image.to_owned(), hint: "Build or load it.".into() },
    }
}

/// The one most likely to serve plain HTTP.
pub(crate) fn likeliest(ports: impl Iterator<Item = u16>) -> Option<u16> {
    ports.filter(|port| !OTHER_PORTS.contains(port)).min_by_key(|port| rank(*port))
}

pub(crate) fn rank(port: u16) -> usize {
    WEB_PORTS.iter().position(|usual| *usual == port).unwrap_or(WEB_PORTS.len())
}

/// They apply as they are, so they are shown only for the user to change.
fn variables(facts: &ImageFacts) -> Vec<String> {
    let pairs = facts.environment.iter().filter_map(|pair| pair.split_once('='));
    let shown = pairs.filter(|(name, value)| *name != "PATH" && value.len() <= 60);
    let line = |(name, value): (&str, &str)| match is_secret_name(name) || holds_password(value) {
        true => format!("environment.{name} = \"{{{{{name}}}}}\" # with its name in `secrets`"),
        false => format!("environment.{name} = {}", crate::write::quoted(value)),
    };
    let mut lines = Vec::from_iter(shown.take(MOST_SHOWN_VARIABLES).map(line));
    if !lines.is_empty() {
        lines.insert(0, "The image sets these. Uncomment one to change it:".into());
    }
    lines
}
