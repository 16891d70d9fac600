//! A copy's own network.

use std::{collections::HashMap, net::Ipv4Addr};

use bollard::models::{Ipam, IpamConfig, NetworkCreateRequest};
use ipnet::Ipv4Net;
use uuid::Uuid;

use super::{claim::Group, names};
use crate::{ContainerError, Docker};

/// Docker's own pools run out after about thirty networks. The last is reserved for benchmarks.
const RANGES: [Ipv4Net; 4] = [
    Ipv4Net::new_assert(Ipv4Addr::new(10, 219, 0, 0), 16),
    Ipv4Net::new_assert(Ipv4Addr::new(172, 31, 128, 0), 17),
    Ipv4Net::new_assert(Ipv4Addr::new(192, 168, 208, 0), 20),
    Ipv4Net::new_assert(Ipv4Addr::new(198, 19, 0, 0), 16),
];
const TRIES_IN_A_RANGE: usize = 8;

/// An `internal` network cannot publish ports. Without masquerading, no answer from outside finds
/// its way back to a container.
const NO_WAY_OUT: (&str, &str) = ("com.docker.network.bridge.enable_ip_masquerade", "false");

impl Docker {
    pub(super) async fn create_network(
        &self,
        group: &Group,
        pack: &str,
        containers: usize,
    ) -> Result<Ipv4Net, ContainerError> {
        let name = names::network(pack, &group.id);
        group.objects.lock().networks.push(name.clone());
        let routes = std::fs::read_to_string("/proc/net/route").unwrap_or_default();
        for subnet in free_subnets(containers, &parse_routes(&routes)) {
            let range = IpamConfig { subnet: Some(subnet.to_string()), ..Default::default() };
            let request = NetworkCreateRequest {
                name: name.clone(),
                driver: Some("bridge".into()),
                ipam: Some(Ipam { config: Some(vec![range]), ..Default::default() }),
                enable_ipv6: Some(false),
                options: Some(HashMap::from([(NO_WAY_OUT.0.into(), NO_WAY_OUT.1.into())])),
                labels: Some(group.labels.clone()),
                ..Default::default()
            };
            let api = self.api.clone();
            match group.call(async move { api.create_network(request).await }).await? {
                Ok(_) => return Ok(subnet),
                Err(error) if error.to_string().contains("overlap") => {}
                Err(error) => return Err(self.failure("create a network", error)),
            }
        }
        Err(ContainerError::Failed(format!(
            "could not create a network for `{pack}`: routes of this machine or other Docker \
             networks cover all of {}; remove a network or a route that covers one of them",
            RANGES.map(|range| range.to_string()).join(", ")
        )))
    }
}

/// Drawn at random, so that processes need not agree on them.
fn free_subnets(containers: usize, routes: &[Ipv4Net]) -> Vec<Ipv4Net> {
    // The subnet's own address, the gateway and broadcast take three.
    let host_bits = (containers + 3).next_power_of_two().ilog2().max(3);
    let draw = |range: Ipv4Net| {
        let offset = Uuid::new_v4().as_u128() as u32 & u32::from(range.hostmask());
        let address = Ipv4Addr::from(u32::from(range.network()) | offset);
        Ipv4Net::new_assert(address, 32 - host_bits as u8).trunc()
    };
    let is_free = |subnet: &Ipv4Net| {
        !routes.iter().any(|route| route.contains(subnet) || subnet.contains(route))
    };
    let draws = RANGES.into_iter().flat_map(|range| [range; TRIES_IN_A_RANGE]);
    draws.map(draw).filter(is_free).collect()
}

/// Leaves out the default route, and the halves of it that a VPN sets.
fn parse_routes(table: &str) -> Vec<Ipv4Net> {
    let address =
        |hex: &str| Some(Ipv4Addr::from(u32::from_str_radix(hex, 16).ok()?.to_ne_bytes()));
    let routes = table.lines().filter_map(|line| {
        let cells: Vec<_> = line.split_whitespace().collect();
        Ipv4Net::with_netmask(address(cells.get(1)?)?, address(cells.get(7)?)?).ok()
    });
    routes.filter(|route| route.prefix_len() >= 8).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_endian = "little")]
    fn subnets_avoid_the_routes_of_the_machine() {
        let routes = parse_routes(
            "Iface\tDestination\tGateway\tFlags\tRefCnt\tUse\tMetric\tMask\n\
             eth0\t00000000\t010200C0\t0003\t0\t0\t0\t00000000\n\
             tun0\t00000080\t00000000\t0001\t0\t0\t0\t00000080\n\
             tun0\t0000000A\t00000000\t0001\t0\t0\t0\t000000FF\n",
        );
        assert_eq!(routes, ["10.0.0.0/8".parse().unwrap()]);
        let subnets = free_subnets(2, &routes);
        assert!(RANGES[1].contains(&subnets[0]), "{subnets:?}");
        assert!(subnets.iter().all(|subnet| !routes[0].contains(subnet)));
    }

    #[test]
    fn a_subnet_has_room_for_the_containers_and_its_gateway() {
        for (containers, prefix) in [(1, 29), (5, 29), (6, 28), (14, 27)] {
            assert_eq!(free_subnets(containers, &[])[0].prefix_len(), prefix);
        }
    }
}
