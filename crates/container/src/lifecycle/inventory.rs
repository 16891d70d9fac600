//! Reading what the engine holds of this scope.

use std::{
    collections::{BTreeMap, HashMap},
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};

use bollard::{
    models::{ContainerSummary, ContainerSummaryStateEnum, ImageSummary},
    query_parameters::{
        ListContainersOptions, ListImagesOptions, ListNetworksOptions, ListVolumesOptions,
    },
};
use serde::{Deserialize, Serialize};
use tiltyard_pack::Pack;

use super::{
    Part, Role, Snapshot,
    names::{self, Labels, label},
    observe::Member,
    removal::Objects,
    volumes::Place,
};
use crate::{ContainerError, Docker, docker::SCOPE_LABEL};

/// What the engine holds of this scope, read in a few calls whatever the number of packs.
#[derive(Debug, Clone, Default)]
pub struct Holdings {
    pub copies: Vec<CopyInfo>,
    /// Everything, the newest snapshots first.
    pub(super) groups: Vec<Held>,
}

/// A copy of any process's.
#[derive(Debug, Clone)]
pub struct CopyInfo {
    pub id: String,
    pub pack: String,
    pub role: Role,
    /// All its containers run.
    pub running: bool,
    pub(super) members: Vec<Member>,
    pub(super) address: Option<SocketAddr>,
}

/// The objects of one copy, snapshot or turn.
#[derive(Debug, Clone, Default)]
pub struct Held {
    /// Those of any of its objects.
    pub labels: Labels,
    pub objects: Objects,
    /// It is a standing copy that has passed its probe once.
    pub is_finished: bool,
    /// By the name of the container.
    pub records: BTreeMap<String, Record>,
    created: i64,
    containers: Vec<ContainerSummary>,
}

/// What each of a snapshot's images says about itself and the whole.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub revision: String,
    pub version: String,
    /// How many images and shared volumes the snapshot has.
    pub objects: usize,
    /// The id of the image that this one was made from.
    pub source: String,
    pub volumes: Vec<Place>,
}

impl Holdings {
    /// Whether a snapshot of the pack's present revision is there.
    pub fn is_prepared(&self, pack: &Pack) -> bool {
        self.snapshots_of(pack).next().is_some()
    }

    /// The complete ones of its present revision.
    pub(super) fn snapshots_of<'a>(&'a self, pack: &'a Pack) -> impl Iterator<Item = &'a Held> {
        self.groups.iter().filter(|held| {
            held.label(names::PACK) == pack.name
                && held.is_complete_snapshot()
                && held.records.values().all(|record| record.revision == pack.revision)
        })
    }
}

impl Held {
    pub fn label(&self, key: &str) -> &str {
        label(&self.labels, key)
    }

    pub fn is_snapshot(&self) -> bool {
        self.label(names::ROLE) == names::SNAPSHOT_ROLE
    }

    pub fn is_complete_snapshot(&self) -> bool {
        let present = self.objects.images.len() + self.objects.volumes.len();
        self.records.values().next().is_some_and(|record| record.objects == present)
    }

    pub fn is_standing(&self) -> bool {
        Role::of(&self.labels) == Some(Role::Standing)
    }

    pub fn snapshot(&self, pack: &Arc<Pack>) -> Option<Snapshot> {
        let id = self.label(names::GROUP);
        let parts = pack.containers.iter().map(|container| {
            let volumes = self.records.get(&container.name)?.volumes.clone();
            Some(Part { image: names::image(&pack.name, id, &container.name), volumes })
        });
        Some(Snapshot {
            pack: pack.clone(),
            version: self.records.values().next()?.version.clone(),
            id: id.to_owned(),
            parts: parts.collect::<Option<_>>()?,
        })
    }

    pub fn copy(&self) -> Option<CopyInfo> {
        let mut members = BTreeMap::new();
        let (mut running, mut expected) = (0, None::<usize>);
        for container in &self.containers {
            let labels = container.labels.as_ref()?;
            // A container that only carries files has no position.
            let Ok(position) = label(labels, names::POSITION).parse::<usize>() else { continue };
            let name = label(labels, names::CONTAINER).to_owned();
            members.insert(position, Member { name, id: container.id.clone()?, started: None });
            running += usize::from(container.state == Some(ContainerSummaryStateEnum::RUNNING));
            expected = label(labels, names::CONTAINERS).parse().ok();
        }
        let mut ports = self.containers.iter().flat_map(|one| one.ports.iter().flatten());
        Some(CopyInfo {
            id: self.label(names::GROUP).to_owned(),
            pack: self.label(names::PACK).to_owned(),
            role: Role::of(&self.labels)?,
            running: running == expected?,
            members: members.into_values().collect(),
            address: ports.find_map(|port| Some((Ipv4Addr::LOCALHOST, port.public_port?).into())),
        })
    }
}

impl Docker {
    pub async fn holdings(&self) -> Result<Holdings, ContainerError> {
        let wanted = vec![format!("{SCOPE_LABEL}={}", self.options.scope), names::GROUP.into()];
        let filters = || Some(HashMap::from([("label".to_owned(), wanted.clone())]));
        let containers =
            ListContainersOptions { all: true, filters: filters(), ..Default::default() };
        let images = ListImagesOptions { filters: filters(), ..Default::default() };
        let (containers, images, networks, volumes) = tokio::try_join!(
            self.api.list_containers(Some(containers)),
            self.api.list_images(Some(images)),
            self.api.list_networks(Some(ListNetworksOptions { filters: filters() })),
            self.api.list_volumes(Some(ListVolumesOptions { filters: filters() })),
        )
        .map_err(|error| self.failure("list the container sites", error))?;

        let mut sorter = Sorter::default();
        containers.into_iter().for_each(|container| sorter.add_container(container));
        images.into_iter().for_each(|image| sorter.add_image(image));
        for network in networks {
            let held = sorter.group(&network.labels.unwrap_or_default());
            held.objects.networks.extend(network.id);
        }
        for volume in volumes.volumes.unwrap_or_default() {
            sorter.group(&volume.labels).objects.volumes.push(volume.name);
        }
        let mut groups: Vec<_> = sorter.0.into_values().collect();
        groups.sort_by_key(|held| -held.created);
        Ok(Holdings { copies: groups.iter().filter_map(Held::copy).collect(), groups })
    }
}

#[derive(Default)]
struct Sorter(BTreeMap<String, Held>);

impl Sorter {
    fn group(&mut self, labels: &Labels) -> &mut Held {
        let new = || Held { labels: labels.clone(), ..Default::default() };
        self.0.entry(label(labels, names::GROUP).to_owned()).or_insert_with(new)
    }

    fn add_container(&mut self, container: ContainerSummary) {
        let labels = container.labels.clone().unwrap_or_default();
        let [pack, group, name] = identity(&labels);
        let expected = format!("/{}", names::container(pack, group, name));
        let is_named = |name: &str| container.names.iter().flatten().any(|one| one == name);
        let is_finished = is_named(&format!("{expected}{}", names::FINISHED_SUFFIX));
        if Role::of(&labels).is_some() && (is_finished || is_named(&expected)) {
            let held = self.group(&labels);
            held.is_finished |= is_finished;
            held.objects.containers.extend(container.id.clone());
            held.containers.push(container);
        }
    }

    fn add_image(&mut self, image: ImageSummary) {
        let [pack, group, container] = identity(&image.labels);
        let tag = names::image(pack, group, container);
        if image.repo_tags.contains(&tag) {
            let held = self.group(&image.labels);
            held.created = held.created.max(image.created);
            held.objects.images.push(tag);
            if let Ok(record) = serde_json::from_str(label(&image.labels, names::RECORD)) {
                held.records.insert(container.to_owned(), record);
            }
        }
    }
}

fn identity(labels: &Labels) -> [&str; 3] {
    [names::PACK, names::GROUP, names::CONTAINER].map(|key| label(labels, key))
}
