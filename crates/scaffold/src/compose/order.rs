//! The order in which services start, and the names by which they find each other.

use tiltyard_task::Problems;

use super::{
    Compose, Service,
    file::{self, items, scalar},
};
use crate::plan::as_name;

/// Each comes after what it depends on. Beyond that, stores come first and the site last, since
/// nothing is restarted if it starts too early.
pub(super) fn of_start<'a>(compose: &'a Compose, web: &str) -> Result<Vec<&'a Service>, Problems> {
    let is_here = |name: &str| compose.services.iter().any(|service| service.name == name);
    for service in &compose.services {
        let is_optional = |name: &str| service.keys["depends_on"][name]["required"] == false;
        if let Some(name) = service.needs().find(|name| !is_here(name) && !is_optional(name)) {
            let message = format!("depends on `{name}`, which is not there or has another profile");
            return Err(compose.wrong(service, &message));
        }
    }
    let mut waiting = Vec::from_iter(&compose.services);
    waiting.sort_by_cached_key(|service| (!compose.is_store(service), service.name == web));
    let mut order = Vec::new();
    while !waiting.is_empty() {
        let is_waiting = |name: String| waiting.iter().any(|other| other.name == name);
        let Some(next) = waiting.iter().position(|one| !one.needs().any(is_waiting)) else {
            let names = Vec::from_iter(waiting.iter().map(|one| one.name.as_str())).join("`, `");
            let message = format!("has services that wait for each other, among `{names}`");
            return Err(file::place(&compose.path).problem(message).into());
        };
        order.push(waiting.remove(next));
    }
    Ok(order)
}

/// A container has one name, so it gets the one by which the others call it.
pub(super) fn name_hosts(compose: &mut Compose) {
    for index in 0..compose.services.len() {
        let service = &compose.services[index];
        let mut called = compose.names_of(service);
        called.retain(|name| compose.is_called(service, name));
        let wanted = as_name(called.first().unwrap_or(&service.name));
        let (earlier, later) = compose.services.split_at(index);
        let is_free = |host: &String| {
            host != "localhost"
                && earlier.iter().all(|other| other.host != *host)
                && later[1..].iter().all(|other| other.name != *host)
        };
        let numbered = (2..).map(|number| format!("{wanted}-{number}"));
        let host = [wanted.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        let name = service.name.clone();
        called.retain(|other| !other.eq_ignore_ascii_case(&host));
        if !called.is_empty() {
            compose.notes.push(format!(
                "`{name}` is reached only as `{host}`, so correct what calls it `{}`.",
                called.join("` or `")
            ));
        } else if host != name {
            compose.notes.push(format!("`{name}` is called `{host}` here."));
        }
        compose.services[index].host = host;
    }
}

impl Service {
    fn needs(&self) -> impl Iterator<Item = String> {
        let declared = self.keys["depends_on"].as_object().into_iter().flat_map(|all| all.keys());
        declared.cloned().chain(self.links().map(|(name, _)| name))
    }

    /// Each service, with the name that it gets.
    fn links(&self) -> impl Iterator<Item = (String, String)> {
        items(&self.keys["links"]).iter().filter_map(scalar).map(|link| {
            let (name, alias) = link.split_once(':').unwrap_or((&link, &link));
            (name.to_owned(), alias.to_owned())
        })
    }
}

impl Compose {
    pub(super) fn is_awaited_to_end(&self, service: &Service) -> bool {
        self.services.iter().any(|other| {
            other.keys["depends_on"][&service.name]["condition"] == "service_completed_successfully"
        })
    }

    pub(super) fn is_needed(&self, service: &Service) -> bool {
        self.services.iter().any(|other| other.needs().any(|name| name == service.name))
    }

    /// Its own first.
    fn names_of(&self, service: &Service) -> Vec<String> {
        let networks =
            service.keys["networks"].as_object().into_iter().flat_map(|all| all.values());
        let aliases = networks.flat_map(|network| items(&network["aliases"]));
        let own = [&service.keys["container_name"], &service.keys["hostname"]];
        let links = self.services.iter().flat_map(Service::links);
        let linked = links.filter(|(name, _)| *name == service.name).map(|(_, alias)| alias);
        let mut names = vec![service.name.clone()];
        for name in own.into_iter().chain(aliases).filter_map(scalar).chain(linked) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// Whether another service's settings have `name` where a host would stand.
    fn is_called(&self, service: &Service, name: &str) -> bool {
        let mut variables = self.variables.clone();
        let others = self.services.iter().filter(|other| other.name != service.name);
        let mut texts = Vec::new();
        for other in others {
            let environment = other.keys["environment"].as_object().into_iter().flatten();
            let hosts = environment.filter(|(key, value)| {
                let key = key.to_uppercase();
                ["HOST", "SERVER", "ADDR"].iter().any(|word| key.contains(word))
                    || value.as_str().is_some_and(|it| it.contains([':', '$', ';']))
            });
            let values = hosts.map(|(_, value)| value).chain(items(&other.keys["command"]));
            texts.extend(values.filter_map(scalar).filter_map(|it| variables.plain(&it).ok()));
            texts.extend(other.links().map(|(_, alias)| alias));
        }
        let is_edge = |c: char| !c.is_alphanumeric() && !"_.-".contains(c);
        // A URL's scheme and user may be spelt like a service.
        let hosts = texts.iter().filter_map(|text| text.rsplit("://").next()?.rsplit('@').next());
        hosts.flat_map(|text| text.split(is_edge)).any(|word| word == name)
    }
}
