//! Which service serves the site, and on which port.

use std::{cmp::Reverse, collections::BTreeMap};

use serde_json::Value;
use tiltyard_task::Problems;

use super::{
    Compose, Service,
    file::{self, items, scalar},
    variables::Variables,
};
use crate::{
    ImageFacts, Plan, Wishes,
    image::{likeliest, rank},
};

const FRONTS: [&str; 6] = ["nginx", "caddy", "traefik", "httpd", "haproxy", "varnish"];
const USUAL_NAMES: [&str; 7] = ["frontend", "web", "www", "ui", "client", "site", "app"];
const TOOLS: [&str; 10] = [
    "adminer",
    "phpmyadmin",
    "pgadmin4",
    "pgadmin",
    "mailhog",
    "mailpit",
    "maildev",
    "mailcatcher",
    "portainer",
    "prometheus",
];

pub(super) struct Web {
    pub service: String,
    pub port: u16,
    /// Where Compose puts it on the host.
    pub published: Option<u16>,
}

struct Offer<'a> {
    service: &'a Service,
    /// Each port in the container, with the host's if that is fixed.
    published: Vec<(u16, Option<u16>)>,
    best: Option<u16>,
}

pub(super) fn choose(
    compose: &Compose,
    facts: &BTreeMap<String, ImageFacts>,
    wishes: &Wishes,
    variables: &mut Variables,
    plan: &mut Plan,
) -> Result<Web, Problems> {
    let mut offers = Vec::new();
    for service in &compose.services {
        let mut read = |key: &str| {
            let each = items(&service.keys[key]).iter().map(|entry| mapping(entry, variables));
            let all: Result<Vec<_>, _> = each.filter_map(Result::transpose).collect();
            all.map_err(|why| compose.wrong(service, &why))
        };
        let (published, exposed) = (read("ports")?, read("expose")?);
        let facts = service.image.as_ref().and_then(|image| facts.get(image));
        let of_image = facts.iter().flat_map(|facts| facts.ports.iter().copied());
        let best = likeliest(published.iter().map(|(port, _)| *port))
            .or_else(|| likeliest(exposed.iter().map(|(port, _)| *port)))
            .or_else(|| likeliest(of_image.chain(compose.exposed_by_build(service))));
        offers.push(Offer { service, published, best });
    }
    let chosen = match &wishes.service {
        Some(name) => offers.iter().find(|offer| offer.service.name == *name).ok_or_else(|| {
            let names = Vec::from_iter(offers.iter().map(|offer| offer.service.name.as_str()));
            file::place(&compose.path).unknown("service", name, &names)
        })?,
        None => {
            offers.iter().min_by_key(|it| Reverse(merit(compose, it))).expect("it has services")
        }
    };
    let service = chosen.service.name.clone();
    let port = wishes.port.or(chosen.best).unwrap_or_else(|| {
        plan.note(format!("`{service}`: no port of plain HTTP is known, so 80 is a guess."));
        80
    });
    for offer in &offers {
        let is_lost = |other: &u16| offer.service.name != service || *other != port;
        let lost = offer.published.iter().map(|(port, _)| *port).filter(is_lost);
        let lost = Vec::from_iter(lost.map(|port| port.to_string())).join(", ");
        if !lost.is_empty() {
            plan.note(format!(
                "`{}`: port {lost} is not published. Browsers reach only `{service}`, on {port}.",
                offer.service.name
            ));
        }
    }
    let published = chosen.published.iter().find(|(own, _)| *own == port).and_then(|it| it.1);
    Ok(Web { service, port, published })
}

fn merit(compose: &Compose, offer: &Offer) -> impl Ord {
    let (words, _) = compose.product(offer.service);
    let is = |names: &[&str]| words.iter().any(|word| names.contains(&word.as_str()));
    let is_aside =
        is(&TOOLS) || compose.is_store(offer.service) || compose.is_awaited_to_end(offer.service);
    let is_published = offer.published.iter().any(|(port, _)| Some(*port) == offer.best);
    let name = USUAL_NAMES.iter().position(|name| *name == offer.service.name);
    (
        (!is_aside, is_published, offer.best.is_some(), is(&FRONTS)),
        !compose.is_needed(offer.service),
        Reverse((name.unwrap_or(usize::MAX), offer.best.map(rank))),
    )
}

/// `None` unless it is TCP. Of a range, the first port counts.
fn mapping(entry: &Value, variables: &mut Variables) -> Result<Option<(u16, Option<u16>)>, String> {
    let mut text = |value: &Value| variables.plain(&scalar(value).unwrap_or_default());
    let (host, own, protocol) = if entry.is_object() {
        (text(&entry["published"])?, text(&entry["target"])?, text(&entry["protocol"])?)
    } else {
        let whole = text(entry)?;
        let (ports, protocol) = whole.split_once('/').unwrap_or((&whole, ""));
        let mut parts = ports.rsplit(':').map(str::to_owned);
        let own = parts.next().unwrap_or_default();
        (parts.next().unwrap_or_default(), own, protocol.to_owned())
    };
    let first = |range: &str| range.split('-').next()?.trim().parse().ok().filter(|it| *it > 0);
    let port = first(&own).ok_or_else(|| format!("has `{own}` where a port should be"))?;
    Ok(["", "tcp"].contains(&protocol.to_lowercase().as_str()).then(|| (port, first(&host))))
}
