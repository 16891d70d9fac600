//! Which of the hosts that a pack declares an attempt may reach. A pack is untrusted, so it can
//! only ask: each host needs the user's consent, and some addresses are closed even with it.

use std::{
    collections::BTreeSet,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::Arc,
};

use parking_lot::Mutex;
use tiltyard_pack::{Hosts, Pack};
use url::{Host, Url};

use crate::{Lease, Route, site::Site};

/// How near to the user a host may be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// At a public address, whatever its name resolves to later.
    Internet,
    /// Also on this machine or in a private range.
    Nearby,
}

/// What the user has allowed a pack for one origin, if anything.
pub type Consent = Arc<dyn Fn(&Pack, &Url) -> Option<Reach> + Send + Sync>;

/// What a site's pack adds to an attempt's gateway.
#[derive(Clone, Default)]
pub(crate) struct Passages {
    pub aliases: Vec<Route>,
    pub outside: Vec<(Url, Reach)>,
}

static OWN_PORTS: Mutex<BTreeSet<u16>> = Mutex::new(BTreeSet::new());

/// Closes a loopback port of Tiltyard's own to declared hosts, whatever the user has allowed.
pub fn reserve_port(port: u16) {
    OWN_PORTS.lock().insert(port);
}

impl Reach {
    /// The least that `origin` needs, as far as its spelling tells. The error says why it is closed.
    pub fn needed_for(origin: &Url) -> Result<Self, &'static str> {
        let address = match origin.host() {
            Some(Host::Ipv4(address)) => address.into(),
            Some(Host::Ipv6(address)) => address.into(),
            Some(Host::Domain(name)) if is_loopback_name(name) => Ipv4Addr::LOCALHOST.into(),
            _ => return Ok(Self::Internet),
        };
        Self::of(SocketAddr::new(address, origin.port_or_known_default().unwrap_or_default()))
    }

    /// The least that an address needs.
    pub fn of(address: SocketAddr) -> Result<Self, &'static str> {
        const CLOSED: &str = "it is a link-local or special address";
        let ip = unwrapped(address.ip());
        if ip.is_loopback() && OWN_PORTS.lock().contains(&address.port()) {
            return Err("it is Tiltyard's own");
        }
        let is_near = match ip {
            IpAddr::V4(ip) => match ip.octets() {
                [0 | 224.., ..] | [169, 254, ..] => return Err(CLOSED),
                // Carriers' and overlay networks, protocol assignments, and benchmarking.
                [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..] => true,
                _ => ip.is_private() || ip.is_loopback(),
            },
            IpAddr::V6(ip) if ip.is_unspecified() || ip.is_multicast() => return Err(CLOSED),
            IpAddr::V6(ip) if ip.is_unicast_link_local() => return Err(CLOSED),
            // All that is public lies in 2000::/3.
            IpAddr::V6(ip) => ip.segments()[0] & 0xe000 != 0x2000,
        };
        Ok(if is_near { Self::Nearby } else { Self::Internet })
    }

    /// Those of the addresses that a host's name gave which may be connected to. The error
    /// completes "… could not be reached: ".
    pub fn admit(self, found: &[SocketAddr]) -> Result<Vec<SocketAddr>, String> {
        let is_open = |address: &&SocketAddr| Self::of(**address).is_ok_and(|needs| needs <= self);
        let open = Vec::from_iter(found.iter().filter(is_open).copied());
        match found.first().map(|address| (address.ip(), Self::of(*address))) {
            _ if !open.is_empty() => Ok(open),
            None => Err("its name has no address".into()),
            Some((ip, Err(why))) => Err(format!("{ip} is closed to sites, since {why}")),
            Some((ip, Ok(_))) => Err(format!(
                "its address {ip} is on this machine or a private network, which you have not \
                 allowed it"
            )),
        }
    }
}

pub(crate) fn is_loopback_name(name: &str) -> bool {
    name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
}

/// The IPv4 address that an IPv6 one stands for, if it is mapped, translated or 6to4.
fn unwrapped(ip: IpAddr) -> IpAddr {
    let IpAddr::V6(six) = ip else { return ip };
    match six.segments() {
        [0, 0, 0, 0, 0, 0xffff, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into(),
        _ => ip,
    }
}

impl Passages {
    pub fn add(&mut self, site: &Site, hosts: &Hosts, consent: Option<&Consent>) {
        let Some(pack) = site.pack() else { return };
        let aliases = hosts.aliases.iter().filter(|it| it.scheme() == site.route.origin.scheme());
        let route = |origin: &Url| Route { origin: origin.clone(), ..site.route.clone() };
        self.aliases.extend(aliases.map(route));
        for origin in &hosts.outside {
            match consent.and_then(|allowed| allowed(pack, origin)) {
                Some(reach) => self.outside.push((origin.clone(), reach)),
                None => warn_once(&pack.name, &origin.origin().ascii_serialization()),
            }
        }
    }
}

fn warn_once(pack: &str, origin: &str) {
    static TOLD: Mutex<BTreeSet<(String, String)>> = Mutex::new(BTreeSet::new());
    if TOLD.lock().insert((pack.to_owned(), origin.to_owned())) {
        tracing::warn!(
            "the pack `{pack}` asks for {origin}, which stays refused until you allow it: \
             `tiltyard sites allow {pack} {origin}`"
        );
    }
}

impl Lease {
    /// For a lease that no [`crate::Sites`] gave out: adds the hosts that its packs declare now.
    pub fn with_hosts(mut self, consent: &Consent) -> Self {
        for site in &self.sites {
            let hosts = site.pack().map(|pack| pack.hosts()).unwrap_or_default();
            self.passages.add(site, &hosts, Some(consent));
        }
        self
    }
}
